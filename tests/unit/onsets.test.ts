import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../scripts/synth/random.js';
import { TIMING_BANDS } from '../../src/check/listen/drum-spectra.js';
import { findAttacks, matchOnsets } from '../../src/check/listen/onsets.js';
import { METHOD } from '../../src/check/method.js';
import { Stft } from '../../src/dsp/stft.js';
import { mean } from '../../src/stats.js';

function onsetsIn(samples: Float32Array, sampleRate: number) {
  const { timingSeconds: windowSeconds, framesPerSecond } = METHOD.spectra;
  const stft = new Stft({ windowSeconds, framesPerSecond, bands: TIMING_BANDS }, sampleRate);
  stft.push(samples);
  return [...findAttacks(stft.finish(), TIMING_BANDS).onsets.seconds];
}

/** They fall at every phase of the 5 ms frames. */
const CLICKS = Array.from({ length: 20 }, (_, i) => 0.2 + 0.20025 * i);

test.for([
  [44_100, 0.1],
  [44_100, 2],
  [44_100, 10],
  [8000, 2],
  [48_000, 2],
  [96_000, 2],
])('at %i Hz, clicks that die in %f ms are found within 2 ms of their time', ([sampleRate, decayMs]) => {
  const [samples, random] = [new Float32Array(4.5 * sampleRate), seeded(1)];
  for (const seconds of CLICKS) {
    for (let i = 0, from = Math.round(seconds * sampleRate); i < 0.15 * sampleRate; i++)
      samples[from + i] = (i ? 2 * random() - 1 : 1) * Math.exp((-1000 * i) / sampleRate / decayMs);
  }
  const found = onsetsIn(samples, sampleRate);
  expect(found).toHaveLength(CLICKS.length);
  const lateSeconds = mean(found.map((seconds, i) => seconds - CLICKS[i]));
  const centred = METHOD.onsets.latencySeconds + lateSeconds;
  expect(Math.abs(lateSeconds), `a latencySeconds of ${centred.toFixed(4)} would centre them`).toBeLessThan(0.002);
});

test('silence has no onsets', () => {
  expect(onsetsIn(new Float32Array(44_100), 44_100)).toEqual([]);
});

const onsetsAt = (seconds: number[], strengths = seconds.map(() => 1)) => ({
  seconds: Float64Array.from(seconds),
  strengths: Float32Array.from(strengths),
});

test('an onset goes to the nearest of the notes that want it, and a note to the stronger of two onsets', () => {
  expect(matchOnsets([0.97, 1.01, 1.02, 2], onsetsAt([1, 2.06]), 0.055)).toEqual([-1, 0, -1, -1]);
  expect(matchOnsets([1], onsetsAt([0.99, 1.02], [0.1, 1]), 0.055)).toEqual([1]);
  expect(matchOnsets([1], onsetsAt([]), 0.055)).toEqual([-1]);
});

test('matches are one to one and within the tolerance, and leave no note beside a free onset', () => {
  const times = fc.array(fc.nat(1000), { maxLength: 40, size: 'max' }).map((all) => all.map((ms) => ms / 1000));
  fc.assert(
    fc.property(times, times, (notes, heard) => {
      const onsets = heard.toSorted((a, b) => a - b);
      const matches = matchOnsets(notes, onsetsAt(onsets), 0.0555);
      const taken = matches.filter((onset) => onset >= 0);
      expect(new Set(taken).size).toBe(taken.length);
      for (const [i, note] of notes.entries()) {
        const near = [...onsets.keys()].filter((onset) => Math.abs(onsets[onset] - note) < 0.0555);
        if (matches[i] >= 0) expect(near).toContain(matches[i]);
        else expect(taken).toEqual(expect.arrayContaining(near));
      }
    }),
    { seed: 1 },
  );
});
