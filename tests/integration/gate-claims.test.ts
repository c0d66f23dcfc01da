import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agentHome } from '../support/agent-home.js';
import { sealedRecord, writeTab } from '../support/sealed-record.js';

test('a claim passes only on a known, whole, fresh and supported record of its own score', async () => {
  const home = agentHome();
  const good = await sealedRecord(home.project, 'supported');
  const refuted = await sealedRecord(home.project, 'refuted');
  const stale = await sealedRecord(home.project, 'supported', 'old.json');
  writeTab(home.project, 'old.json', 81);
  const edited = await sealedRecord(home.project, 'inconclusive');
  const file = `project/evidence/${edited}.json`;
  home.write(file, home.read(file).replace('"inconclusive"', '"supported"'));

  const reports = {
    good: `The tab is complete (${good}).`,
    honest: `${refuted} is refuted, so the tab is not done. Shall I go on?`,
    pointer: `The findings are in ${refuted}.`,
    uncited: 'The tab is complete.',
    missing: 'The tab is complete (ev-000000000000).',
    invented: 'See ev-0123456789ab.',
    unsupported: `The tab is complete (${good}, ${refuted}).`,
    stale: `Done.\n\nEvidence: ${stale}`,
    edited: `Verified: ${edited}`,
    other: `creep.gp5 is complete (${good}).`,
  };
  for (const [name, text] of Object.entries(reports)) home.write(`project/${name}`, text);
  const { code, claims } = await home.json('gate', 'claims', ...Object.keys(reports));
  expect(code).toBe(1);
  expect(claims.map(({ file, faults }) => [file, ...faults.map(({ kind }) => kind)].join(' '))).toEqual([
    'good',
    'uncited uncited',
    'missing missing',
    'invented missing',
    'unsupported unsupported',
    'stale stale',
    'edited edited',
    'other other-score',
  ]);
  expect((await home.run(['gate', 'claims', 'good', 'honest', 'pointer'])).code).toBe(0);
  expect(await home.run(['gate', 'claims', '-'], { stdin: 'Notes.\n\nAll done!' })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('FAIL -:3: All done!'),
  });
});

test('a report that cannot be read as text does not pass', async () => {
  const home = agentHome();
  writeFileSync(home.path('project/wide.txt'), Buffer.from('\uFEFFDone.', 'utf16le'));
  for (const file of ['wide.txt', 'absent.txt']) {
    expect(await home.run(['gate', 'claims', file])).toMatchObject({ code: 2, stderr: expect.stringContaining(file) });
  }
});
