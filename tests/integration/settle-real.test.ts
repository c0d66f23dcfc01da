// The controller on a real recording, through the real commands.
import { copyFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seal } from '../../src/evidence/id.js';
import { gateProject } from '../support/gate.js';
import { needShared } from '../support/needs.js';
import { reharm, scratch } from '../support/run.js';

test('a lane that was never played blocks its item, even under a forged record, until it is deleted', async (context) => {
  const song = needShared(context, 'corpus/drums/rock');
  const cwd = scratch();
  const run = (...args: string[]) => reharm(args, { cwd });
  const json = async (...args: string[]) => JSON.parse((await run(...args, '--json')).stdout);
  copyFileSync(join(song, 'stem.flac'), join(cwd, 'drums.flac'));
  writeFileSync(join(cwd, 'tab.mid'), readFileSync(join(song, 'phantom.mid')));
  const { id, command } = await json('queue', 'add', 'Fix the drums', '--score', 'tab.mid', '--audio', 'drums.flac');
  const check = () => json(...command.split(' ').slice(1));

  const { id: _, ...faulty } = await check();
  expect(faulty.verdict).toBe('refuted');
  const forged = seal({
    ...faulty,
    verdict: 'supported',
    lanes: faulty.lanes.filter((lane) => lane.verdict === 'supported'),
  });
  writeFileSync(join(cwd, `evidence/${forged.id}.json`), JSON.stringify(forged));
  await run('queue', 'submit', id, forged.id);
  expect(await json('queue', 'settle')).toMatchObject([
    { state: 'blocked', reasons: [expect.stringContaining('not what the analysis gives')] },
  ]);

  writeFileSync(join(cwd, 'tab.mid'), readFileSync(join(song, 'right.mid')));
  const record = await check();
  await run('queue', 'submit', id, record.id);
  const unplug = () => renameSync(join(cwd, 'drums.flac'), join(cwd, 'away'));
  const plugIn = () => renameSync(join(cwd, 'away'), join(cwd, 'drums.flac'));
  const complete = [{ state: 'complete', evidence: [record.id], disputed: record.totals.disputed }];
  unplug();
  expect(await json('queue', 'settle')).toMatchObject([{ state: 'blocked' }]);
  plugIn();
  expect(await json('queue', 'settle')).toMatchObject(complete);

  unplug();
  expect(await json('queue', 'settle')).toMatchObject([{ state: 'queued', evidence: [record.id] }]);
  const lines = readFileSync(join(cwd, 'queue.jsonl'), 'utf8');
  expect(await run('queue', 'settle')).toMatchObject({ code: 1, stdout: expect.stringContaining('cannot be read') });
  expect(await run('queue', 'claim', id)).toMatchObject({ code: 2, stderr: expect.stringContaining('needs no work') });
  expect(readFileSync(join(cwd, 'queue.jsonl'), 'utf8')).toBe(lines);
  plugIn();
  expect(await json('queue', 'list')).toMatchObject(complete);
  expect(await json('queue', 'settle')).toMatchObject(complete);

  const project = gateProject([{ type: 'evidence', score: 'tab.mid', audio: 'drums.flac', lanes: ['kick'] }], cwd);
  await project.approve();
  expect(await project.gate('verify')).toMatchObject({ code: 0, stdout: expect.stringContaining(record.id) });
  if (process.platform !== 'linux') return;
  const starved = await reharm(['gate', 'verify'], { cwd, shell: 'ulimit -v 6000000; "$@"' });
  expect(starved).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('not enough memory') });
});
