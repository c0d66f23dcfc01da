import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { correlation, readMono, sound, wavOf } from '../support/audio-files.js';
import { scratch } from '../support/run.js';

const RATE = 8000;
const opposite = (channel: Float32Array) => channel.map((sample) => -sample);
const silence = (channel: Float32Array) => channel.map(() => 0);

async function folded(...channels: Float32Array[]) {
  const path = join(scratch(), 'take.wav');
  writeFileSync(path, wavOf(channels, RATE));
  return (await readMono(path)).samples;
}

// It starts at full level on the first sample of a block, where a fade would show.
const late = sound(4.3, RATE).fill(0, 0, 2 * RATE);

test.for([
  ['left only', [late, silence(late)]],
  ['right only', [silence(late), late]],
  ['opposite phase', [late, opposite(late)]],
  ['opposite phase at unequal levels', [late.map((sample) => sample * 0.9), opposite(late)]],
  ['one opposed pair of five channels', [silence(late), late, silence(late), opposite(late), silence(late)]],
] as const)('%s folds to the clean signal', async ([, channels]) => {
  expect(Math.abs(correlation(late, await folded(...channels)))).toBeCloseTo(1, 7);
});

test('a wide mix folds to its mean, with or without an inverted channel', async () => {
  const centre = sound(4, RATE);
  const side = centre.map((_, i) => 0.2 * Math.sin(i * 0.11));
  const [left, right] = [1, -1].map((sign) => centre.map((sample, i) => sample + sign * side[i]));
  expect(correlation(centre, await folded(left, right))).toBeCloseTo(1, 7);
  expect(correlation(centre, await folded(left, opposite(right)))).toBeCloseTo(1, 7);
});

test('an intro in opposite phase neither cancels the song nor clicks', async () => {
  const hum = (hz: number) =>
    Float32Array.from({ length: 6 * RATE }, (_, i) => Math.cos((2 * Math.PI * hz * i) / RATE));
  const [pad, song] = [hum(40), hum(30)];
  // At 4 s a quieter centre swells while the pad dies away, so the sign changes with both channels far from zero.
  const swell = (i: number) => Math.min(1, Math.max(0, (i / RATE - 4) * 5));
  const [left, right] = [1, -1].map((sign) =>
    pad.map((sample, i) => sign * sample * (1 - swell(i)) + 0.5 * song[i] * swell(i)),
  );
  const mono = await folded(left, right);
  expect(correlation(pad.subarray(0, 4 * RATE), mono.subarray(0, 4 * RATE))).toBeCloseTo(1, 5);
  expect(correlation(song.subarray(5 * RATE), mono.subarray(5 * RATE))).toBeCloseTo(1, 5);
  expect(mono.subarray(1).reduce((most, sample, i) => Math.max(most, Math.abs(sample - mono[i])), 0)).toBeLessThan(
    0.05,
  );
});
