import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { believedItems } from '../../src/completion/queue/quick.js';
import { readRulings } from '../../src/rulings/store.js';
import { buildModel } from '../../src/score/guitar-pro/build.js';
import { writeGp } from '../../src/score/guitar-pro/write.js';
import { readScore } from '../../src/score/read.js';
import { closeBrowser, open, serveIn } from '../support/browser.js';
import { needShared } from '../support/needs.js';
import { reharm, scratch } from '../support/run.js';
import { barsOf, folderWith, lineBar, songOf, takeOf } from '../support/takes.js';

afterAll(closeBrowser);

async function blockedItem(cwd: string, score: string, audio: string) {
  const json = async (...args: string[]) => JSON.parse((await reharm([...args, '--json'], { cwd })).stdout);
  const [item, record] = await Promise.all([
    json('queue', 'add', 'The song', '--score', score, '--audio', audio),
    json('check', score, audio),
  ]);
  await json('queue', 'submit', item.id, record.id);
  await json('queue', 'settle');
  expect(await believedItems(cwd)).toMatchObject([{ state: 'blocked' }]);
}

const READY = '#notes:not(.loading, .empty, [aria-busy=true]) #notation svg';
/** While it is busy, the page shows what it expects the server to say. */
const FINISHED = '#notes.empty:not([aria-busy=true])';

test("rulings alone take a blocked item on a real band's mix to complete", async (context) => {
  const [cwd, reggae] = [scratch(), needShared(context, 'corpus/drums/reggae')];
  copyFileSync(join(reggae, 'right.mid'), join(cwd, 'reggae.mid'));
  await blockedItem(cwd, 'reggae.mid', join(reggae, 'mix.flac'));
  const { page, errors, until } = await open(context, await serveIn(cwd));
  await page.getByText('Start the review').click();
  await page.locator(READY).first().waitFor();
  await page.selectOption('#kind', 'blocking');
  await page.waitForURL(/at=.*kind=blocking/);
  const keys = { keep: 'w', played: 'p', accept: 'y' };
  for (let answered = 1; ; answered++) {
    await page.locator(`${READY}, ${FINISHED}`).first().waitFor({ state: 'attached' });
    if (await page.isVisible('#finished')) break;
    const answer = await page
      .locator(
        Object.keys(keys)
          .map((one) => `[data-answer=${one}]`)
          .join(),
      )
      .getAttribute('data-answer');
    await page.keyboard.press(keys[answer]);
    await expect.poll(async () => (await readRulings(cwd)).length).toBe(answered);
    if (answered === 1) await until('loudest > 0.05');
  }
  await page.locator('#finished .supported').waitFor();
  const [item] = await believedItems(cwd);
  expect([item.state, item.rulings.length > 1]).toEqual(['complete', true]);
  expect(readFileSync(join(cwd, 'reggae.mid')).equals(readFileSync(join(reggae, 'right.mid')))).toBe(true);

  await page.keyboard.press('u');
  await page.locator(READY).first().waitFor();
  expect((await believedItems(cwd))[0].state).not.toBe('complete');
  await expect.poll(() => believedItems(cwd)).toMatchObject([{ state: 'blocked', blockedBy: 'settle' }]);
  expect(errors).toEqual([]);
});

test('a correction is applied to a .gp from the page, which keeps its place, and a bar line is dragged', async (context) => {
  const played = songOf({ Guitar: barsOf(12, lineBar) });
  played.tracks[0].program = 26;
  const written = structuredClone(played);
  for (const i of [9, 22]) written.tracks[0].notes[i].pitch += 3;
  const original = Buffer.from(writeGp(buildModel(written)));
  const cwd = folderWith({ 'tab.gp': original, 'guitar.wav': takeOf(played).wav });
  await blockedItem(cwd, 'tab.gp', 'guitar.wav');
  const { page, errors } = await open(context, `${await serveIn(cwd)}review?kind=correction`);
  await page.locator('.staff.tab .ring').waitFor();
  const [, from, to] = /string \d, fret (\d+) → .*?(\d+) ·/.exec(await page.textContent('#spot-finding'));
  expect(await page.textContent('.fret.chosen')).toBe(to);
  expect(await page.locator('.staff text[fill="var(--absent)"]').allTextContents()).toEqual([from]);

  // On a phone the list lies under the answers, so a tap on it has to bring them back.
  const wide = page.viewportSize();
  await page.setViewportSize({ width: 360, height: 640 });
  await page.click('#doubt-0');
  expect((await page.locator('#spot-title').boundingBox()).y).toBeGreaterThanOrEqual(0);
  await page.setViewportSize(wide);
  await page.locator(READY).first().waitFor();

  await page.evaluate('window.isSamePage = true');
  await page.keyboard.press('a');
  await page.getByText('1 thing to hear').waitFor();
  await page.locator(READY).first().waitFor();
  expect(await page.evaluate('[isSamePage, kind.value, play.ariaPressed]')).toEqual([true, 'correction', 'true']);
  await page.keyboard.press('u');
  await page.getByText('2 things to hear').waitFor();
  expect(readFileSync(join(cwd, 'tab.gp')).equals(original)).toBe(true);

  await page.locator(READY).first().waitFor();
  await page.keyboard.press('b');
  const line = await page.locator('#bar-line').boundingBox();
  await page.mouse.move(line.x + 1, line.y + 40);
  await page.mouse.down();
  await page.mouse.move(line.x + 4, line.y + 40);
  await page.mouse.up();
  expect(await page.textContent('#bar-line-words')).toMatch(/\d+ ms later/);
  await page.keyboard.press('Enter');
  await page.getByText('Bar line: bar').waitFor();

  for (const left of ['1 thing to hear', 'Nothing left to hear']) {
    await page.locator(READY).first().waitFor();
    await page.keyboard.press('a');
    await page.getByText(left).waitFor();
  }
  await page.locator('#finished .supported').waitFor();
  const pitches = ({ tracks }) => tracks[0].notes.map(({ pitch }) => pitch);
  expect(pitches(await readScore(join(cwd, 'tab.gp')))).toEqual(pitches(played));
  expect(readdirSync(cwd).filter((name) => name.endsWith('.bak'))).toEqual(['tab.gp.bak']);
  expect(readFileSync(join(cwd, 'tab.gp.bak')).equals(original)).toBe(true);
  const [item] = await believedItems(cwd);
  const { request } = JSON.parse(readFileSync(join(cwd, 'evidence', `${item.evidence[0]}.json`), 'utf8'));
  expect([item.state, request.anchors.length]).toEqual(['complete', 1]);
  expect(errors).toEqual([]);
});
