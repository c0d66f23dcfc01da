import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf, noteAt } from '../../src/report/excerpt.js';
import { buildModel } from '../../src/score/guitar-pro/build.js';

const METERS = [
  [4, 4, 4],
  [5, 4, 5],
  [7, 8, 3.5],
  [13, 16, 3.25],
  [4, 4, 1],
  [4, 4, 0.25],
  [4, 4, 1 / 3],
];

test('any bar can be notated, however loosely it was played, with a note head for each of its notes', () => {
  const division = fc.constantFrom(1, 3, 4, 5, 7, 8, 12, 480);
  const note = fc.record({
    share: fc.nat(999),
    division,
    length: fc.nat(3000),
    pitch: fc.integer({ min: 35, max: 59 }),
  });
  const property = fc.property(
    fc.constantFrom(...METERS),
    fc.constantFrom('drums', 'pitched'),
    fc.array(note, { maxLength: 12 }),
    fc.array(note, { maxLength: 3 }),
    ([beats, unit, quarters], kind, written, unwritten) => {
      const placed = ({ share, division, length, pitch }) => {
        const quarter = 8 + Math.floor((share / 1000) * quarters * division) / division;
        return { bar: 1, quarter, quarters: length / 480, pitch, velocity: 80 };
      };
      const track = { name: 'Part', kind, program: 33, notes: written.map(placed) };
      const score = { bars: [{ number: 1, written: 1, quarter: 8, quarters, meter: [beats, unit] }] };
      const excerpt = excerptOf(score, track, 1, unwritten.map(placed));
      const built = buildModel(excerpt.score);
      for (const each of [...written, ...unwritten].map(placed))
        expect(noteAt(built, excerpt.place(each))).toBeDefined();
    },
  );
  fc.assert(property, { seed: 6, numRuns: 400 });
});
