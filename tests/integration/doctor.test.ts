import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
// The built code, since the pool's workers are built files.
import { doctor, STEPS } from '../../dist/src/doctor/doctor.js';
import { reharm, scratch } from '../support/run.js';

test('passes from any folder, and leaves nothing there', async () => {
  const cwd = scratch();
  const { code, stdout } = await reharm(['doctor', '--json'], { cwd });
  const { ok, findings } = JSON.parse(stdout);
  expect([code, ok], stdout).toEqual([0, true]);
  expect(new Set(findings.map(({ step }) => step))).toEqual(new Set(Object.keys(STEPS)));
  expect(readdirSync(cwd)).toEqual([]);
});

const spoil =
  (step, change) =>
  async (...args) =>
    change(await STEPS[step](...args));
const lessOneTrack = (score) => ({ ...score, tracks: score.tracks.slice(0, -1) });

test.each([
  ['import', 'loses a track', spoil('import', lessOneTrack)],
  ['map', 'finds other chords', spoil('map', (song) => ({ ...song, chords: song.chords.toReversed() }))],
  ['map', 'guesses', spoil('map', (song) => ({ ...song, missing: [] }))],
  ['generate', 'gives too few', spoil('generate', (found) => ({ ...found, candidates: found.candidates.slice(1) }))],
  ['write-midi', 'writes half a file', (score) => STEPS['write-midi'](score).subarray(0, 400)],
  ['verify', 'supports anything', spoil('verify', (record) => ({ ...record, verdict: 'supported' }))],
  ['check', 'supports anything', spoil('check', (record) => ({ ...record, verdict: 'supported' }))],
])('fails when %s %s', async (step, _, broken) => {
  const { ok, findings } = await doctor({ ...STEPS, [step]: broken });
  expect(ok).toBe(false);
  expect(new Set(findings.filter((finding) => !finding.ok).map((finding) => finding.step))).toEqual(new Set([step]));
});
