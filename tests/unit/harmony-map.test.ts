import { describe, expect, test } from 'vitest';
import { differs } from '../../src/harmony/difference.js';
import { map, mapScore, partsOf } from '../../src/harmony/map.js';
import { romanOf, sonority, symbolOf } from '../../src/harmony/names.js';
import { countTones } from '../../src/harmony/tones.js';
import { readChordSymbol } from '../../src/score/chord-symbol.js';
import { readScore } from '../../src/score/read.js';
import { FIXTURES, leadSheet, TUNE } from '../support/songs.js';

const PIANO_CHORDS = 'G Em C D G C Am D G C G Am D G C Am D G';
const symbols = (song) => song.chords.map((chord) => chord.symbol).join(' ');

describe('names', () => {
  const [c, eFlat, aMinor] = [
    { tonic: 0, mode: 'major', fifths: 0 },
    { tonic: 3, mode: 'major', fifths: -3 },
    { tonic: 9, mode: 'minor', fifths: 0 },
  ] as const;

  test.each([
    [sonority(1, 'dim7'), c, undefined, 'C#dim7 #i°7'],
    [sonority(1, '7'), c, undefined, 'Db7 bII7'],
    [sonority(6, 'm7b5'), c, undefined, 'F#m7b5 #ivø7'],
    [sonority(6, '7'), c, undefined, 'Gb7 bV7'],
    [sonority(4, '7'), c, 8, 'E7/G# III7'],
    [sonority(11, ''), eFlat, undefined, 'B bVI'],
    [sonority(8, 'dim7'), aMinor, undefined, 'G#dim7 vii°7'],
    [{ root: 0, tones: 0b10110001 }, c, undefined, 'C(add11) I(add11)'],
  ])('%j is spelt for its key', (chord, key, bass, text) => {
    expect(`${symbolOf(chord, key, bass)} ${romanOf(chord, key)}`).toBe(text);
  });

  test('every symbol reads back with its root', () => {
    for (let others = 0; others < 2048; others++) {
      if (countTones(others) > 5) continue;
      const symbol = symbolOf({ root: 0, tones: 1 + 2 * others }, c);
      expect(readChordSymbol(symbol)?.root, symbol).toBe(0);
    }
  });

  test('colour is not a new chord', () => {
    const fromC = (root, quality) => differs(sonority(0, ''), sonority(root, quality));
    expect([fromC(0, 'maj7'), fromC(0, '7'), fromC(0, 'sus4'), fromC(9, 'm7')]).toEqual([false, false, false, false]);
    expect([fromC(9, 'm'), fromC(0, 'm'), fromC(4, '7')]).toEqual([true, true, true]);
  });
});

describe('map', () => {
  test('takes a one-track piano song apart', async () => {
    const song = await map(FIXTURES.piano);
    const { melody, bass } = partsOf(song, song.roles);
    expect(symbols(song)).toBe(PIANO_CHORDS);
    expect(song.chords[1]).toMatchObject({ roman: 'vi', source: 'inferred' });
    expect(song.keys.map((key) => key.name)).toEqual(['G major']);
    expect(song.sections.map((section) => section.name)).toEqual(['A', 'B', 'C', 'B']);
    expect(melody).toEqual(song.tracks[0].notes.filter((note) => note.pitch >= 66));
    expect(bass).toEqual(song.tracks[0].notes.filter((note) => note.pitch < 48));
  });

  test("finds the chords of a performance that is off the file's grid", async () => {
    const score = await readScore(FIXTURES.piano);
    for (const note of score.tracks[0].notes) note.quarter += 1 / 3;
    const song = mapScore(score);
    expect(symbols(song)).toBe(PIANO_CHORDS);
    expect(song.chords[1].quarter).toBeCloseTo(4 + 1 / 3);
  });

  test("believes a tab's symbols, and hears the same chords without them", async () => {
    const score = await readScore(FIXTURES.band);
    const [written, heard] = [mapScore(score), mapScore({ ...score, chords: [] })];
    expect(new Set(written.chords.map((chord) => chord.source))).toEqual(new Set(['written']));
    expect(symbols(heard)).toBe(symbols(written).replace('Am Am', 'Am'));
    expect([written.roles.melody!.parts[0].track, written.roles.bass!.parts[0].track]).toEqual(['Lead', 'Bass']);
  });

  test('a lone symbol in a tab does not speak for the whole song', async () => {
    const score = await readScore(FIXTURES.band);
    const song = mapScore({ ...score, chords: [{ ...score.chords[0], quarters: 64 }] });
    expect(song.chords.slice(0, 2)).toMatchObject([
      { symbol: 'Am', source: 'written' },
      { symbol: 'F', source: 'inferred' },
    ]);
  });

  test('follows a change of key', () => {
    const inC = ['C: E4 G4 E4 D4', 'F: A4 G4 F4 A4', 'G7: D4 B3 F4 D4', 'C: C4:4'];
    const inE = ['E: G#4 B4 G#4 F#4', 'A: C#5 B4 A4 C#5', 'B7: F#4 D#4 A4 F#4', 'E: E4:4'];
    expect(mapScore(leadSheet([...inC, ...inC, ...inE, ...inE])).keys).toMatchObject([
      { name: 'C major', bar: 1 },
      { name: 'E major', bar: 9, fifths: 4 },
    ]);
  });

  test('says what is missing', async () => {
    expect((await map(FIXTURES.noMelody)).missing).toEqual([expect.stringMatching(/^No melody/)]);
    expect(mapScore({ ...TUNE, chords: [] })).toMatchObject({
      chords: [],
      missing: [expect.stringMatching(/no harmony/)],
    });
    const drums = { ...TUNE, chords: [], tracks: [{ ...TUNE.tracks[0], kind: 'drums' as const }] };
    expect(mapScore(drums).missing).toEqual([expect.stringMatching(/no pitched notes/)]);
  });

  test.each([
    [
      'strummed two to a bar',
      (beat) =>
        [
          [55, 60, 64],
          [57, 60, 65],
          [59, 62, 67],
          [57, 60, 65],
        ][(beat >> 1) % 4],
    ],
    ['picked as arpeggios', (beat) => [[48, 55, 64, 55, 45, 52, 60, 52, 43, 50, 59, 50][beat % 12]]],
  ])('hears no melody in chords %s', (_, pitchesAt) => {
    const notes = [...Array(64).keys()].flatMap((quarter) =>
      pitchesAt(quarter).map((pitch) => ({ bar: (quarter >> 2) + 1, quarter, quarters: 1, pitch, velocity: 80 })),
    );
    expect(
      mapScore({ ...TUNE, chords: [], tracks: [{ name: 'Guitar', kind: 'pitched', notes }] }).roles.melody,
    ).toBeUndefined();
  });

  test('--melody overrules, and names the tracks when it is wrong', async () => {
    expect((await map(FIXTURES.band, { melody: 'rhythm' })).roles.melody).toMatchObject({
      source: 'chosen',
      parts: [{ track: 'Rhythm' }],
    });
    await expect(map(FIXTURES.band, { bass: 'Tuba' })).rejects.toThrow(
      /no pitched track "Tuba". Its pitched tracks are Lead, Rhythm, Bass/,
    );
  });

  test('refuses roles that point at no note', () => {
    const roles = { melody: { source: 'chosen' as const, confidence: 1, parts: [{ track: 'Flute', notes: [9999] }] } };
    expect(() => mapScore({ ...TUNE, roles })).toThrow(/roles.melody must list notes/);
  });
});
