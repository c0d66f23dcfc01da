import { expect, test } from 'vitest';
import { claimTo } from '../../src/check/judge/pitched/owners.js';
import { range } from '../../src/stats.js';

const placedAt = (seconds: number, pitch: number, length: number, probability = 0.95) =>
  ({ note: { pitch, seconds, endSeconds: seconds + length }, seconds, start: { probability } }) as never;
const strummed = range(8).flatMap((i) =>
  [52, 59, 64, 67].flatMap((pitch) => (i === 4 && pitch === 67 ? [] : placedAt(i, pitch, 1))),
);
const solo = (probability: number) =>
  range(8).map((i) => placedAt(i, i % 2 ? 69 : 66, 0.4, i === 4 ? probability : 0.95));

function ownerOf(pitch: number, seconds: number, lanes: Record<string, { seconds: number }[]>) {
  const claim = (placed) =>
    claimTo(
      { pitch, seconds } as never,
      placed,
      placed.map((own) => own.seconds),
    );
  return Object.keys(lanes).sort((a, b) => claim(lanes[b]) - claim(lanes[a]))[0];
}

test("a string that a chord lacks is the rhythm guitar's, though the solo plays nearer to it", () => {
  expect(ownerOf(67, 4, { solo: solo(0.95), strummed })).toBe('strummed');
});

test("a note beside an unheard one is that track's", () => {
  expect(ownerOf(67, 4, { strummed, solo: solo(0.02) })).toBe('solo');
});

test("a note between two strokes is the solo's, though the chords have its pitch", () => {
  expect(ownerOf(67, 4.6, { strummed: strummed.filter((_, i) => i > 11), solo: solo(0.95) })).toBe('solo');
});
