import fc from 'fast-check';
import { expect, test } from 'vitest';
import { generateFrom } from '../../src/harmony/generate.js';
import { verify } from '../../src/harmony/verify.js';
import type { Score } from '../../src/score/ir.js';
import { scratch } from '../support/run.js';
import { clashes, saveIr, saveMidi, track } from '../support/songs.js';

const SCALE = [0, 2, 4, 5, 7, 9, 11];
const RHYTHMS = [[1], [0.5, 0.5], [1 / 3, 1 / 3, 1 / 3], [0.75, 0.25], [2 / 7, 5 / 7], [2.5]];

/** Songs with pickups, tuplets, overlapping and chromatic notes, and with or without a bass and drums. */
const songs = fc
  .record({
    tonic: fc.nat(11),
    meter: fc.constantFrom<[number, number]>([4, 4], [3, 4], [6, 8], [5, 4], [2, 2]),
    pickup: fc.boolean(),
    band: fc.boolean(),
    roots: fc.array(fc.nat(5), { minLength: 6, maxLength: 12 }),
    dice: fc.array(fc.nat(999), { minLength: 50, maxLength: 50 }),
  })
  .map(({ tonic, meter, pickup, band, roots, dice }): Score => {
    let throws = 0;
    const roll = (sides) => (dice[throws++ % dice.length] + throws) % sides;
    const pitchOf = (degree) => tonic + SCALE[degree % 7] + 12 * Math.floor(degree / 7);
    const whole = (4 * meter[0]) / meter[1];
    const bars = roots.map((_, i) => ({
      number: i + 1,
      written: i + 1,
      meter,
      quarter: pickup && i ? 1 + (i - 1) * whole : i * whole,
      quarters: pickup && !i ? 1 : whole,
    }));
    const line = (pitchAt, rhythmAt) =>
      bars.flatMap((bar, i) =>
        Array.from({ length: bar.quarters }).flatMap((_, beat) => {
          let end = bar.quarter + beat;
          return rhythmAt().map((quarters) => {
            end += quarters;
            return {
              bar: i + 1,
              quarter: Math.max(0, end - quarters),
              quarters,
              pitch: pitchAt(roots[i]),
              velocity: 90,
            };
          });
        }),
      );
    const melody = line(
      (root) => 60 + pitchOf(root + [0, 2, 4, 0, 2, 4, 1, 3][roll(8)]) + Number(roll(25) === 0),
      () => RHYTHMS[roll(RHYTHMS.length)],
    );
    const chords = bars.map(({ number, quarter, quarters }, i) => {
      const tones = [0, 2, 4].map((third) => pitchOf(roots[i] + third) % 12);
      return { bar: number, quarter, quarters, symbol: 'C', root: tones[0], pitchClasses: tones };
    });
    const rhythmSection: Score['tracks'] = [
      {
        name: 'Bass',
        kind: 'pitched',
        notes: line(
          (root) => 28 + pitchOf(root + (roll(6) ? 0 : 4)),
          () => [1],
        ),
      },
      {
        name: 'Kit',
        kind: 'drums',
        notes: line(
          () => 36 + 2 * roll(2),
          () => [0.5, 0.5],
        ),
      },
    ];
    return {
      format: 'reharm-ir/1',
      title: '',
      bars,
      tempos: [{ quarter: 0, bpm: 90 }],
      chords,
      tracks: [{ name: 'Melody', kind: 'pitched', notes: melody }, ...(band ? rhythmSection : [])],
    };
  });

test('any song keeps its melody and bass through export and reopening, with no clash', async () => {
  const folder = scratch();
  let verified = 0;
  await fc.assert(
    fc.asyncProperty(songs, async (song) => {
      const { candidates } = generateFrom(song);
      fc.pre(candidates.length > 0);
      const record = await verify(
        saveIr(folder, song),
        candidates.map(({ score }, i) => saveMidi(folder, score, `${i}.mid`)),
      );
      expect(record.verdict, record.reasons.join()).toBe('supported');
      expect(record.exports[0].proofs.map(({ kept }) => kept)).toEqual(song.tracks.map(({ notes }) => notes.length));
      expect(candidates.flatMap(({ score }) => clashes(score))).toEqual([]);
      verified += candidates.length;
    }),
    { seed: 5, numRuns: 30 },
  );
  expect(verified).toBeGreaterThan(60);
});

const EDITS = {
  higher: (notes, i) => notes[i].pitch++,
  octave: (notes, i) => Object.assign(notes[i], { pitch: notes[i].pitch - 12 }),
  late: (notes, i) => Object.assign(notes[i], { quarter: notes[i].quarter + 1 / 960 }),
  shorter: (notes, i) => Object.assign(notes[i], { quarters: notes[i].quarters - 1 / 960 }),
  removed: (notes, i) => notes.splice(i, 1),
  doubled: (notes, i) => notes.splice(i, 0, notes[i]),
};

test('any one changed note is caught', async () => {
  const folder = scratch();
  await fc.assert(
    fc.asyncProperty(
      songs,
      fc.nat(),
      fc.constantFrom(...Object.keys(EDITS)),
      fc.boolean(),
      async (song, where, edit, inBass) => {
        const [candidate] = generateFrom(song, { count: 1 }).candidates;
        fc.pre(candidate !== undefined);
        const score = structuredClone(candidate.score);
        const part = inBass && song.tracks.length > 1 ? 'Bass' : 'Melody';
        const { notes } = track(score, part);
        EDITS[edit](notes, where % notes.length);
        const record = await verify(saveIr(folder, song), [saveMidi(folder, score, 'export.mid', true)]);
        expect(record.verdict).toBe('refuted');
        expect(record.reasons[0]).toContain(`The ${part.toLowerCase()} has`);
      },
    ),
    { seed: 6, numRuns: 48 },
  );
});
