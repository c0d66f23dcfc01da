import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkClaims } from '../../src/gate/claims.js';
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

test('a claim does not pass on a record that never judged what it names', async () => {
  const { project } = agentHome();
  const density = { written: 0, detected: 0, matched: 0, chance: 0, guards: [] };
  const lane = (track, midi?) => ({
    track,
    midi,
    audio: [],
    reasons: [],
    residualMs: null,
    density,
    notes: [],
    unwritten: [],
  });
  const record = (more) => sealedRecord(project, 'supported', 'Ride On.json', more);
  const only = (name, judged) => record({ request: { lanes: [name], stems: [] }, lanes: [judged] });
  const kick = await only('kick', lane('Drums', 36));
  const guitar = await only('Lead Guitar', lane('Lead Guitar'));
  const noBass = await record({ lanes: [lane('Drums', 38)], notJudged: [{ track: 'Bass', reason: 'No stem.' }] });
  const band = await record({ lanes: [lane('Drums', 38), lane('Roger')] });
  const faults = async (text) =>
    (await checkClaims(text, `${project}/evidence`)).map((claim) => claim.faults.map(({ kind }) => kind).join());

  for (const text of [
    `The snare is corrected (${kick}).`,
    `The drums are complete (${kick}).`,
    `The bass is complete (${guitar}).`,
    `The drums are done.\n\nEvidence: ${guitar}`,
    `I finished the bass: ${noBass}`,
    `The whole tab is verified (${kick}).`,
    `All tracks are supported (${noBass}).`,
  ]) {
    expect(await faults(text), text).toEqual(['other-lane']);
  }
  for (const text of [
    `The bass drum is corrected (${kick}).`,
    `The drums are complete (${await only('drums', lane('Kit', 36))}).`,
    `Ride On is done (${kick}).`,
    `The guitar is complete (${guitar}).`,
    `Done (${noBass}), but the bass has no stem.`,
    `The toms are fixed (${noBass}).`,
    `The bass is complete (${band}).`,
    `The whole tab is verified (${band}).`,
  ]) {
    expect(await faults(text), text).toEqual(['']);
  }
  expect(await faults('Queue item closed.')).toEqual(['uncited']);
});
