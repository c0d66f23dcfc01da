import { expect, test } from 'vitest';
import { generate, generateFrom } from '../../src/harmony/generate.js';
import { scoreSchema } from '../../src/score/ir.js';
import { readScore } from '../../src/score/read.js';
import { clashes, FIXTURES, leadSheet, TUNE, track } from '../support/songs.js';

const { candidates } = generateFrom(TUNE, { count: 4 });
const chordAt = (score, quarter) => score.chords.findLast((chord) => chord.quarter <= quarter);
const chart = (score, first, last) =>
  Array.from({ length: 4 * (last - first + 1) }, (_, i) => chordAt(score, 4 * (first - 1) + i).symbol);
const reasons = (score) => score.chords.flatMap((chord) => chord.reason ?? []).join('\n');

test('each candidate has an idea of its own', () => {
  expect(candidates.map(({ style }) => style)).toEqual(['diatonic', 'mixture', 'dominants', 'passing']);
  const [diatonic, mixture, dominants, passing] = candidates.map(({ score }) => score);
  expect(
    diatonic.chords.flatMap((chord) => chord.pitchClasses).filter((tone) => [1, 3, 6, 8, 10].includes(tone)),
  ).toEqual([]);
  expect(reasons(mixture)).toMatch(/borrowed from C minor/);
  expect(reasons(dominants)).toMatch(/secondary dominant|tritone/);
  expect(reasons(passing)).toMatch(/diminished/);
});

test.each(candidates)('$style keeps the cadences, and treats the repeat alike', ({ score }) => {
  expect(scoreSchema.parse(score)).toEqual(score);
  expect(chart(score, 9, 16)).toEqual(chart(score, 1, 8));
  expect([0, 12, 28].map((quarter) => chordAt(score, quarter).root)).toEqual([0, 7, 0]);
  expect([7, 1]).toContain(chordAt(score, 27).root);
});

test.each(candidates)('$style resolves its approach chords', ({ score }) => {
  const rises = { secondary: [5, 1], tritone: [11], passing: [1, 9, 6] };
  score.chords.forEach(({ reason, root }, i) => {
    const allowed = rises[reason?.split(' ')[0] ?? ''];
    if (allowed) expect(allowed).toContain((score.chords[i + 1].root - root + 12) % 12);
  });
});

test.each(candidates)('$style gives a lead sheet a bass, and a part for one hand above it', ({ score }) => {
  for (const bass of track(score, 'Bass').notes) {
    const chord = chordAt(score, bass.quarter);
    const hand = track(score, 'Harmony')
      .notes.filter((note) => note.quarter === bass.quarter)
      .map((note) => note.pitch);
    expect(bass.pitch % 12).toBe(chord.bass ?? chord.root);
    expect(new Set([bass.pitch, ...hand].map((pitch) => pitch % 12))).toEqual(new Set(chord.pitchClasses));
    expect(Math.max(...hand) - Math.min(...hand)).toBeLessThan(12);
    expect(Math.min(...hand)).toBeGreaterThan(bass.pitch);
  }
  expect(track(score, 'Bass').notes.length).toBeGreaterThanOrEqual(16);
});

test("clears the original's own clash, even at a cadence", () => {
  const bars = [
    'C: E4 G4 E4 D4',
    'F: A4 G4 F4 A4',
    'C: E4 G4 C5 G4',
    'Am: A4 E4 C4 E4',
    'F: A4 F4 D4 F4',
    'C: G4 E4 C4 E4',
    'G: D4 B3 D4 G4',
    'C: F4:2 E4:2',
  ];
  const found = generateFrom(leadSheet(bars)).candidates;
  expect(found).toHaveLength(3);
  for (const { score } of found) {
    expect(clashes(score)).toEqual([]);
    expect(chordAt(score, 28).symbol).toBe('Csus4');
  }
});

test('the seed decides the result', () => {
  const charts = (seed) => JSON.stringify(generateFrom(TUNE, { seed }).candidates);
  expect(charts(7)).toBe(charts(7));
  expect(new Set([1, 2, 3, 4].map(charts)).size).toBeGreaterThan(1);
});

test('--style gives variations on one idea', () => {
  expect(generateFrom(TUNE, { style: 'Jazz', count: 2 }).candidates.map(({ style }) => style)).toEqual([
    'dominants',
    'dominants',
  ]);
});

test('--bars leaves the other bars, and their players, alone', async () => {
  const original = await readScore(FIXTURES.band);
  const { candidates: found } = await generate(FIXTURES.band, { bars: { first: 9, last: 16 } });
  expect(found).toHaveLength(3);
  for (const { score } of found) {
    expect(chart(score, 1, 8)).toEqual(chart(original, 1, 8));
    expect(track(score, 'Rhythm').notes).toEqual(track(original, 'Rhythm').notes.filter((note) => note.bar < 9));
    expect(track(score, 'Harmony').notes[0].bar).toBe(9);
    expect(track(score, 'Drums')).toEqual(track(original, 'Drums'));
  }
});

test('does not pad', () => {
  const { candidates: found, shortfall } = generateFrom(leadSheet(['G7: D4:4', 'C: C4:4']), { count: 12 });
  expect(found.length).toBeLessThan(3);
  expect(shortfall).toEqual([expect.stringMatching(/^Found \d of the 12/)]);
});

test.each([
  [{ count: 0 }, /from 1 to 12/],
  [{ style: 'polka' }, /No style "polka". The styles are diatonic/],
  [{ bars: { first: 9, last: 99 } }, /no bars 9-99. Its bars are 1-16/],
])('refuses %j', (options, message) => {
  expect(() => generateFrom(TUNE, options)).toThrow(message);
});
