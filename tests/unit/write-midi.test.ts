import { parseMidi } from 'midi-file';
import { expect, test } from 'vitest';
import { generateFrom } from '../../src/harmony/generate.js';
import { exportMidi } from '../../src/harmony/midi.js';
import { parseScore, readScore } from '../../src/score/read.js';
import { writeMidi } from '../../src/score/write-midi.js';
import { FIXTURES, TUNE } from '../support/songs.js';

const reopen = (bytes) => parseScore(bytes, 'export.mid');

test('writes what a DAW needs', () => {
  const [{ score }] = generateFrom(TUNE).candidates;
  const { header, tracks } = parseMidi(exportMidi(score));
  const all = (type) => tracks.flat().filter((event) => event.type === type);
  expect(header.format).toBe(1);
  expect(all('trackName')).toMatchObject(['Test', 'Melody', 'Harmony', 'Bass'].map((text) => ({ text })));
  expect(all('programChange')).toMatchObject([73, 0, 32].map((programNumber, channel) => ({ programNumber, channel })));
  expect(all('marker')).toMatchObject(score.chords.map(({ symbol }) => ({ text: symbol })));
  expect([...all('setTempo'), ...all('timeSignature'), ...all('keySignature')]).toMatchObject([
    { microsecondsPerBeat: 600_000 },
    { numerator: 4, denominator: 4 },
    { key: 0, scale: 0 },
  ]);
});

test('keeps a pickup, a tempo map, a flat key and text in any script', async () => {
  const bars = [1.5, 4, 3].map((quarters, i) => ({
    number: i + 1,
    written: i,
    quarter: [0, 1.5, 5.5][i],
    quarters,
    meter: [i < 2 ? 4 : 3, 4] as [number, number],
  }));
  const tempos = [
    { quarter: 0, bpm: 56 },
    { quarter: 2.25, bpm: 58.4 },
  ];
  const keySignatures = [{ quarter: 0, fifths: -3, mode: 'minor' as const }];
  const tracks = [{ ...TUNE.tracks[0], name: 'Flûte 笛', notes: TUNE.tracks[0].notes.slice(0, 6) }];
  const score = await reopen(writeMidi({ ...TUNE, title: 'Très 🎵', bars, tempos, keySignatures, chords: [], tracks }));
  expect(score).toMatchObject({ title: 'Très 🎵', tempos, keySignatures, tracks: [{ name: 'Flûte 笛' }] });
  expect(score.bars.map((bar) => bar.quarters)).toEqual([1.5, 4, 3]);
});

test("gives a piano's melody and bass a track each, and loses no note", async () => {
  const { tracks } = await reopen(exportMidi(await readScore(FIXTURES.piano)));
  expect(tracks.map(({ name, notes }) => [name, notes.length])).toEqual([
    ['Melody', 53],
    ['Bass', 32],
    ['Piano', 96],
  ]);
});

test('keeps pitched tracks off the drum channel, however many there are', async () => {
  const tracks = Array.from({ length: 20 }, (_, i) => ({ ...TUNE.tracks[0], name: `T${i}`, program: i % 12 }));
  expect((await reopen(writeMidi({ ...TUNE, tracks }))).tracks).toMatchObject(
    tracks.map(({ name, kind, program }) => ({ name, kind, program })),
  );
});

test('refuses a tempo that MIDI cannot hold', () => {
  expect(() => writeMidi({ ...TUNE, tempos: [{ quarter: 0, bpm: 2 }] })).toThrow(/cannot hold a tempo of 2 bpm/);
});
