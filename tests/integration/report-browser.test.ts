import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { needProgram } from '../support/needs.js';
import { MARKUP, pageRecord } from '../support/page-record.js';
import { BIN, ROOT, reharm, scratch } from '../support/run.js';

let browser: Browser | undefined;
afterAll(() => browser?.close());

/** Runs in the page. It keeps each sound that starts, and measures what reaches the speaker. */
function listenIn() {
  const { start } = AudioBufferSourceNode.prototype;
  Object.assign(window, { sounds: [], loudest: 0 });
  AudioBufferSourceNode.prototype.start = function (...args) {
    const analyser = new AnalyserNode(this.context, { fftSize: 32_768 });
    const samples = new Float32Array(analyser.fftSize);
    this.connect(analyser);
    const timer = setInterval(() => {
      analyser.getFloatTimeDomainData(samples);
      window.loudest = Math.max(window.loudest, ...samples);
    }, 200);
    this.addEventListener('ended', () => clearInterval(timer));
    window.sounds.push(this.buffer);
    start.apply(this, args);
  };
}

async function open(context, url: string, options = {}) {
  browser ??= await chromium.launch({ executablePath: needProgram(context, 'chromium') });
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  const errors: string[] = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.message));
  await page.addInitScript(listenIn);
  const response = await page.goto(url);
  const until = (condition: string) => expect.poll(() => page.evaluate(condition), { timeout: 60_000 }).toBe(true);
  /** Does something, and gives the times in ms at which the sound that it starts rises out of silence. */
  const onsetsAfter = async (action) => {
    await page.evaluate('sounds.length = 0');
    await action();
    await until('sounds.length > 0');
    return page.evaluate(() => {
      const samples = window.sounds.at(-1).getChannelData(0);
      const onsets = [];
      for (let i = 0, last = -Infinity; i < samples.length; i++) {
        if (Math.abs(samples[i]) < 0.04) continue;
        if (i - last > 4800) onsets.push(i / 48);
        last = i;
      }
      return onsets;
    });
  };
  return { page, errors, response, until, onsetsAfter };
}

async function serveIn(cwd: string) {
  const server = spawn(process.execPath, [BIN, 'serve', '--port', '0', '--json'], { cwd, env: { HOME: cwd } });
  onTestFinished(() => void server.kill());
  return JSON.parse((await once(server.stdout, 'data'))[0]).url;
}

/** A loop starts 80 ms before its bar, and a beat is 500 ms. */
const onBeats = (beats: number[], withinMs = 2) =>
  beats.map((beat) => expect.toSatisfy((ms) => Math.abs(ms - 80 - 500 * (beat - 1)) < withinMs));

test('the live page shows a chosen note and plays its bar in three ways, on the clock', async (context) => {
  const cwd = scratch();
  const { id } = await pageRecord(cwd);
  const { page, errors, response, until, onsetsAfter } = await open(context, `${await serveIn(cwd)}${id}`);
  expect(response!.status()).toBe(200);
  expect(await page.textContent('h1')).toBe(`Song ${MARKUP}`);
  const rows = page.locator('#doubts [role=option]');
  expect(await rows.allTextContents()).toEqual([
    '✕SnareBar 3, beat 2Written, not played',
    '+SnareBar 2, beat 3.5Played, not written',
  ]);

  expect(await onsetsAfter(() => rows.nth(1).click())).toEqual(onBeats([2, 3.5, 4]));
  await until('loudest > 0.3');
  expect(await page.locator('#notation .ring.unwritten').count()).toBe(1);
  expect(await page.locator('#overlay .pin.written').count()).toBe(2);
  expect(await page.locator('#overlay .pin.played').count()).toBe(3);
  const inkAt = (ms: number) =>
    page.evaluate(`spectrogram.getContext('2d').getImageData(${Math.round(ms / 2)}, 115, 1, 1).data[3]`);
  expect([await inkAt(1336), await inkAt(1100)]).toEqual([expect.toSatisfy((ink) => ink > 150), 0]);

  const press = (key: string) => onsetsAfter(() => page.keyboard.press(key));
  expect(await press('ArrowUp')).toEqual(onBeats([4]));
  expect(await press('2')).toEqual(onBeats([2, 4]));
  expect(await press('3')).toEqual(onBeats([2, 4], 6));
  await press('1');
  expect(await press('s')).toEqual(onBeats([1, 4]));
  await page.keyboard.press('Space');
  expect(await page.getAttribute('#play', 'aria-pressed')).toBe('false');

  appendFileSync(join(cwd, 'tab.json'), ' ');
  await page.locator('.answer.stale').waitFor();
  await page.getByText('The score has changed since it was judged').waitFor();
  expect(errors).toEqual([]);
});

test('the file works offline, from the keyboard and at the width of a phone', async (context) => {
  const cwd = scratch();
  const { id } = await pageRecord(cwd);
  await reharm(['report', id, '--out', 'page.html'], { cwd });
  const phone = { viewport: { width: 360, height: 740 }, colorScheme: 'dark', offline: true };
  const { page, errors, onsetsAfter } = await open(context, `${pathToFileURL(join(cwd, 'page.html'))}`, phone);
  await page.focus('.map');
  for (const key of ['ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
  expect(await onsetsAfter(() => page.keyboard.press('Enter'))).toEqual(onBeats([1]));
  expect(await page.textContent('#spot-title')).toBe(`Bass ${MARKUP} E2 Bar 4, beat 1`);
  expect(await page.evaluate('[document.documentElement.scrollWidth, document.images.length]')).toEqual([360, 0]);
  expect(errors).toEqual([]);
});

test("a reharmonisation's page marks the changes, proves the melody, and plays each candidate", async (context) => {
  const cwd = scratch();
  const song = join(ROOT, 'scores/midi_only/score.mid');
  await reharm(['generate', song, '--out', '.', '--count', '1'], { cwd });
  await reharm(['write-midi', 'candidate-1.json', '--out', 'new.mid'], { cwd });
  const record = JSON.parse((await reharm(['verify', song, 'new.mid', '--json'], { cwd })).stdout);
  const { page, errors, until } = await open(context, `${await serveIn(cwd)}${record.id}`);
  expect(await page.locator('td[data-input="1"] .changed').count()).toBeGreaterThan(0);
  expect(await page.locator('td[data-input="0"] .changed').count()).toBe(0);
  const bars = page.locator('.by-bar').first().locator('li:has(.supported)');
  expect(await bars.count()).toBe(record.exports[0].proofs[0].bars.length);

  await page.click('#bar-3 td[data-input="1"]');
  await until('loudest > 0.05');
  await page.keyboard.press('0');
  await page.locator('td[data-input="0"][aria-current]').waitFor();
  expect(errors).toEqual([]);
});
