import { expect, test } from 'vitest';
import { playInstrument } from '../../scripts/fit/instruments.js';
import { seeded } from '../../scripts/synth/random.js';
import { SAMPLE_RATE, wavFile } from '../../scripts/synth/render.js';
import type { Note, Score } from '../../src/score/ir.js';
import { wavOf } from '../support/audio-files.js';
import { barsOf, checked, drumBar, expectBarsAt, HAT, lineBar, songOf, takeOf } from '../support/takes.js';

const song = songOf({ Piano: barsOf(12, lineBar) });
const [{ notes }] = song.tracks;
const take = takeOf(song);
const changed = (change: (note: Note, index: number) => Partial<Note> | false): Score => ({
  ...song,
  tracks: [{ ...song.tracks[0], notes: notes.map((note, i) => ({ ...note, ...change(note, i) })) }],
});

test('a song with no drums is placed and supported', async () => {
  const record = await checked(song, { 'piano.wav': take.wav });
  expectBarsAt(record.bars, take.barSeconds, 0.1);
  expect(record).toMatchObject({ verdict: 'supported', totals: { judged: notes.length, disputed: 0 } });
});

test('a drumless intro is placed by its pitches', async () => {
  const drums = barsOf(12, drumBar).map((bar, i) => (i < 6 ? { ...bar, notes: [] } : bar));
  const band = songOf({ Drums: drums, Piano: barsOf(12, lineBar) });
  const { wav, barSeconds } = takeOf(band, { drift: 0.1 });
  expectBarsAt((await checked(band, { 'mix.wav': wav })).bars, barSeconds, 0.1);
});

test('the bars after a fermata are placed', async () => {
  const held = notes.find(({ bar, quarter }) => bar > 4 && quarter % 4 === 3)!;
  const slowed = [
    { quarter: held.quarter, bpm: 40 },
    { quarter: held.quarter + 1, bpm: 110 },
  ];
  const { wav, barSeconds } = takeOf({ ...song, tempos: [...song.tempos, ...slowed] });
  const record = await checked(
    changed((note) => note === held && { fermata: true }),
    { 'piano.wav': wav },
  );
  expectBarsAt(record.bars, barSeconds, 0.1);
  expect(record).toMatchObject({ verdict: 'supported', gaps: [] });
});

test('a wrong note is absent, and says what sounds in its place', async () => {
  const record = await checked(
    changed(({ pitch }, i) => i === 20 && { pitch: pitch + 3 }),
    { 'piano.wav': take.wav },
  );
  expect(record.lanes[0].notes.filter(({ status }) => status === 'absent')).toMatchObject([
    { quarter: notes[20].quarter, heardInstead: notes[20].pitch },
  ]);
  expect(record.totals.disputed).toBe(1);
});

test.for([
  [12, 'an octave lower'],
  [-12, 'an octave higher'],
  [2, '2 semitones lower'],
  [-2, '2 semitones higher'],
] as const)('a track written %i semitones off is named as that', async ([semitones, words]) => {
  const record = await checked(
    changed(({ pitch }) => ({ pitch: pitch + semitones })),
    { 'piano.wav': take.wav },
  );
  expect(record.verdict).toBe('refuted');
  expect(record.reasons).toContain(`Piano: The whole track sounds ${words} than it is written.`);
  expectBarsAt(record.bars, take.barSeconds, 0.1);
});

test.for([432, 450])('a take tuned to %i Hz is supported', async (hz) => {
  const record = await checked(song, { 'piano.wav': wavOf([take.samples], Math.round((SAMPLE_RATE * hz) / 440)) });
  expect(record).toMatchObject({ verdict: 'supported', totals: { disputed: 0 } });
});

const isOdd = (index: number) => index % 6 === 3;

test('a bend is heard where the score marks it', async () => {
  const played = take.tracks[0].notes.map((note, i) => ({ ...note, gridSeconds: note.seconds, glide: isOdd(i) }));
  const audio = { 'piano.wav': wavFile(playInstrument(played, 'plucked', take.endSeconds + 1, seeded(1))) };
  expect(
    await checked(
      changed((_, i) => isOdd(i) && { glide: true }),
      audio,
    ),
  ).toMatchObject({ verdict: 'supported', totals: { disputed: 0 } });
});

test('a bend excuses no note that is struck under it', async () => {
  const struck = notes.flatMap((note, i) =>
    isOdd(i)
      ? [
          { ...note, quarters: 0.5 },
          { ...note, quarter: note.quarter + 0.5, quarters: 0.5, pitch: note.pitch + 2 },
        ]
      : [note],
  );
  const record = await checked(
    changed(() => ({ glide: true })),
    { 'piano.wav': takeOf({ ...song, tracks: [{ ...song.tracks[0], notes: struck }] }).wav },
  );
  expect(record).toMatchObject({ verdict: 'inconclusive', reasons: [expect.stringMatching(/struck again/)] });
});

test.for(['glide', 'roll'])('a wrong pitch is absent though it is marked %s', async (mark) => {
  const record = await checked(
    changed(({ pitch }, i) => isOdd(i) && { pitch: pitch - 2, [mark]: true }),
    { 'piano.wav': take.wav },
  );
  expect(record.lanes[0].notes.map(({ status }) => status === 'absent')).toEqual(notes.map((_, i) => isOdd(i)));
  expect(record.verdict).toBe('refuted');
});

test.for([
  [0.5, /ring on through the rests/],
  [2, /stop well before their written ends/],
] as const)('a line whose notes are written %f times their length is in doubt', async ([times, reason]) => {
  const flute = (score: Score): Score => ({ ...score, tracks: [{ ...score.tracks[0], program: 73 }] });
  const record = await checked(flute(changed(({ quarters }) => ({ quarters: times * quarters }))), {
    'piano.wav': takeOf(flute(song)).wav,
  });
  expect(record).toMatchObject({ verdict: 'inconclusive', reasons: [expect.stringMatching(reason)] });
});

test('a dead note, which is only a click, is disputed only where the score does not mark it', async () => {
  const clicks = notes.filter((_, i) => isOdd(i)).map((note) => ({ ...note, pitch: HAT }));
  const tracks: Score['tracks'] = [
    { ...song.tracks[0], notes: notes.filter((_, i) => !isOdd(i)) },
    { name: 'Clicks', kind: 'drums', notes: clicks },
  ];
  const audio = { 'piano.wav': takeOf({ ...song, tracks }).wav };
  const marked = changed((_, i) => isOdd(i) && { dead: true });
  expect(await checked(marked, audio)).toMatchObject({ verdict: 'supported', totals: { disputed: 0 } });
  expect((await checked(song, audio)).totals).toMatchObject({
    heard: notes.length - clicks.length,
    absent: clicks.length,
  });
});
