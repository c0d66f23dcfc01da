import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asPlayed, plantedFaults, STAND_IN_STYLE, standIn } from '../../scripts/demo/pieces.js';
import { perform } from '../../scripts/synth/perform.js';
import { lowPassed, render, SAMPLE_RATE } from '../../scripts/synth/render.js';
import { compare } from '../../src/diff/compare.js';
import { readScore } from '../../src/score/read.js';
import { ROOT } from '../support/run.js';
import { parse } from '../support/scores.js';

const tab = standIn();

test('the committed tab is what its source writes (npm run demo:tab)', async () => {
  const { bars, tempos, chords, tracks } = await readScore(join(ROOT, 'scores/s35881-standin/s35881-standin.gp'));
  expect(tab).toMatchObject({ bars, tempos, chords, tracks });
});

test('the stand-in has the shape of the reference job, and its playing differs only by the planted faults', () => {
  const faults = plantedFaults(tab);
  const played = asPlayed(tab, faults);
  const { barSeconds, endSeconds } = perform(played, STAND_IN_STYLE);
  expect([tab.tracks.length, tab.bars.length, barSeconds[0], Math.round(endSeconds / 60)]).toEqual([9, 105, 36.9, 9]);
  expect(compare(tab, played).totals).toMatchObject({ added: 4, removed: faults.length - 8, moved: 0, changed: 4 });
});

test('rendered notes sound at the times that the performance states', async () => {
  const score = await parse('\\instrument percussion \\articulation defaults (38).2 (38).2 | (38).2 (38).2');
  const { tracks, endSeconds } = perform(score, { seed: 1, introSeconds: 1, drift: 0.05, timingMs: 20 });
  const samples = render(tracks, endSeconds);
  for (const { seconds } of tracks[0].notes) {
    const onset = samples.findIndex((sample, i) => i > (seconds - 0.1) * SAMPLE_RATE && Math.abs(sample) > 0.02);
    expect(Math.abs(onset / SAMPLE_RATE - seconds)).toBeLessThan(0.005);
  }
});

test.for(tab.tracks.filter(({ kind }) => kind === 'pitched'))(
  'the synthetic $name sounds its written pitch',
  (track) => {
    const note = { ...track.notes[0], seconds: 0, endSeconds: 0.5 };
    const samples = render([{ ...track, notes: [note] }], 0.5);
    const strengthAt = (pitch: number) => {
      const step = (2 * Math.PI * 440 * 2 ** ((pitch - 69) / 12)) / SAMPLE_RATE;
      return Math.hypot(
        ...[Math.sin, Math.cos].map((wave) => samples.reduce((sum, x, i) => sum + x * wave(step * i), 0)),
      );
    };
    expect(strengthAt(note.pitch)).toBeGreaterThan(
      3 * Math.max(strengthAt(note.pitch - 2), strengthAt(note.pitch + 2)),
    );
  },
);

test('the low-pass filter keeps 2 kHz and takes 40 dB off 7 kHz', () => {
  const gainAt = (hz: number) => {
    const tone = Float32Array.from({ length: 4000 }, (_, i) => Math.sin((2 * Math.PI * hz * i) / SAMPLE_RATE));
    return Math.max(...lowPassed(tone, 4000).subarray(2000));
  };
  expect(gainAt(2000)).toBeCloseTo(1);
  expect(gainAt(7000)).toBeLessThan(0.01);
});
