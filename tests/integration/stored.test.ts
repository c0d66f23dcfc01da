import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needShared } from '../support/needs.js';
import { reharm, scratch } from '../support/run.js';

test('a project of release 0.1.0 keeps its states, its pages and its grant under a newer method', async (context) => {
  const cwd = scratch();
  cpSync(needShared(context, 'stored/a3e4463'), cwd, { recursive: true });
  cpSync(needShared(context, 'corpus/drums/rock/stem.flac'), join(cwd, 'drums.flac'));
  const run = (args: string) => reharm(args.split(' '), { cwd });
  const json = async (args: string) => JSON.parse((await run(`${args} --json`)).stdout);
  const states = async () => Object.fromEntries((await json('queue list')).map(({ title, state }) => [title, state]));
  const STATES = { Right: 'complete', Tune: 'complete', Flawed: 'blocked' };

  expect(await states()).toEqual(STATES);
  const records = await json('evidence list');
  expect(records).toHaveLength(3);
  for (const { id } of records) {
    expect(await run(`report ${id} --out ${id}.html`)).toMatchObject({ code: 0 });
    expect(await run(`evidence show ${id}`)).toMatchObject({
      code: 0,
      stdout: expect.not.stringContaining('undefined'),
    });
  }
  expect(await run('import out/candidate-1.json')).toMatchObject({ code: 0 });
  await run('queue settle');
  expect(await states()).toEqual(STATES);
  expect(await run('gate verify')).toMatchObject({ code: 0, stdout: expect.stringContaining('COMPLETE-GRANTED') });
});
