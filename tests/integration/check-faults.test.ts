import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { render, wavFile } from '../../scripts/synth/render.js';
import { check } from '../../src/check/check.js';
import type { Note, Score } from '../../src/score/ir.js';
import { barsOf, checked, drumBar, folderWith, HAT, KICK, lineBar, SNARE, songOf, takeOf } from '../support/takes.js';

const bars = barsOf(14, drumBar);
const drums = songOf({ Drums: bars });
const line = songOf({ Piano: barsOf(12, lineBar) });
const REST = { quarters: 4, notes: [] };

function withNotes(change: (note: Note, index: number) => Note[]): Score {
  const notes = line.tracks[0].notes.flatMap(change).sort((a, b) => a.quarter - b.quarter || a.pitch - b.pitch);
  return { ...line, tracks: [{ ...line.tracks[0], notes }] };
}
const eighths = withNotes((note) =>
  [0, 0.5].map((later) => ({ ...note, quarter: note.quarter + later, quarters: 0.5 })),
);
const twoPlayers = { ...line, tracks: [line.tracks[0], { ...line.tracks[0], name: 'Flute', program: 73 }] };

test.for<[string, Score, Score, string, RegExp]>([
  ['each quarter written as two eighths', eighths, line, 'piano.wav', /repeated notes are not struck again/],
  ['each two eighths written as a quarter', line, eighths, 'piano.wav', /\b[1-9]\d played notes are not written/],
  [
    'a high voice left out',
    line,
    withNotes((note, i) => [note, { ...note, pitch: 84 + ((5 * i) % 7) }]),
    'piano.wav',
    /holds \d+ notes that no track has/,
  ],
  ['every note written twice', withNotes((note) => [note, note]), line, 'piano.wav', /the same sound written twice/],
  [
    'a copy of the line for an instrument that does not play',
    twoPlayers,
    line,
    'mix.wav',
    /Flute: It plays the same notes as Piano/,
  ],
  [
    'a bar of rests that is not played',
    songOf({ Drums: bars.toSpliced(6, 0, REST) }),
    drums,
    'drums.wav',
    /score has about 4 beats more than the recording at bar 7/,
  ],
  [
    'two silent bars left out',
    drums,
    songOf({ Drums: bars.toSpliced(6, 0, REST, REST) }),
    'drums.wav',
    /recording has about 8 beats more than the score at bar 7/,
  ],
  [
    'a 5/4 bar written in 4/4',
    drums,
    songOf({ Drums: bars.with(6, { ...bars[6], quarters: 5 }) }),
    'drums.wav',
    /recording has about 1 beat more than the score at bar 8/,
  ],
])('a score with %s is not supported, and is told why', async ([, written, played, file, reason]) => {
  const { verdict, reasons } = await checked(written, { [file]: takeOf(played).wav });
  expect(verdict).not.toBe('supported');
  expect(reasons).toContainEqual(expect.stringMatching(reason));
});

test('an invented track that doubles part of another is in doubt, though it is listed first', async () => {
  const trumpet = { ...line.tracks[0], name: 'Trumpet', program: 56, notes: line.tracks[0].notes.slice(0, 24) };
  const record = await checked({ ...line, tracks: [trumpet, ...line.tracks] }, { 'mix.wav': takeOf(line).wav });
  expect(record.reasons).toEqual([expect.stringMatching(/^Trumpet: It plays the same notes as Piano/)]);
});

describe('what the score lacks is found', () => {
  const played = takeOf(drums);
  const only = (...pitches: number[]) =>
    wavFile(
      render(
        [{ ...played.tracks[0], notes: played.tracks[0].notes.filter(({ pitch }) => pitches.includes(pitch)) }],
        played.endSeconds + 1,
      ),
    );
  const written = (change: (note: Note) => Note[]) => ({
    ...drums,
    tracks: [{ ...drums.tracks[0], notes: drums.tracks[0].notes.flatMap(change) }],
  });

  test('in the whole kit, when its pieces have stems too', async () => {
    const record = await checked(
      written((note) => (note.pitch === KICK ? [] : [note])),
      { 'drums.wav': played.wav, 'snare.wav': only(SNARE), 'hat.wav': only(HAT) },
    );
    expect(record.reasons).toContainEqual(expect.stringMatching(/^Drums:kick: .*the score never uses/));
  });

  test('in a stem that a track could have been paired with, and was not', async () => {
    const guitar = { ...line, tracks: [{ ...line.tracks[0], name: 'Guitar' }] };
    const record = await checked(guitar, {
      'lead.wav': takeOf(line).wav,
      'rhythm.wav': takeOf(songOf({ Piano: barsOf(12, lineBar, 40) })).wav,
    });
    expect(record.reasons).toContainEqual(expect.stringMatching(/^The score has no track for the rhythm stem/));
  });

  test('in the first bars of one lane, which are no count-in', async () => {
    const record = await checked(
      written((note) => (note.pitch === HAT && note.bar < 3 ? [] : [note])),
      { 'drums.wav': played.wav },
      { lanes: ['hat'] },
    );
    expect(record.totals.unwritten).toBe(
      drums.tracks[0].notes.filter(({ pitch, bar }) => pitch === HAT && bar < 3).length,
    );
  });

  test('under a roll that is really single strokes', async () => {
    const rolls = written((note) =>
      note.pitch !== KICK ? [note] : note.quarter % 4 ? [] : [{ ...note, quarters: 4, roll: true }],
    );
    const { reasons } = await checked(rolls, { 'drums.wav': played.wav });
    expect(reasons).toContainEqual(expect.stringMatching(/^Drums:kick: .* on \d\d strokes where it is not written/));
  });
});

test('a small lane whose own stem is silent is not supported', async () => {
  const band = songOf({ Drums: barsOf(12, drumBar), Piano: barsOf(12, lineBar) });
  const { tracks, endSeconds, samples } = takeOf(band);
  const [kit, piano] = tracks.map((track) => wavFile(render([track], endSeconds + 1)));
  const notes = Array.from({ length: 11 }, (_, i) => ({
    bar: i + 1,
    quarter: 4 * i,
    quarters: 1,
    pitch: 40,
    velocity: 90,
  }));
  const score: Score = { ...band, tracks: [...band.tracks, { name: 'Bass', kind: 'pitched', program: 33, notes }] };
  const audio = { 'drums.wav': kit, 'piano.wav': piano, 'bass.wav': wavFile(new Float32Array(samples.length)) };
  expect(await checked(score, audio)).toMatchObject({
    verdict: 'inconclusive',
    reasons: [expect.stringContaining('Bass: Its audio is silent')],
  });
});

test.for(['tab.json', 'drums.wav'])('%s changing during a check gives no record', async (name) => {
  const folder = folderWith({ 'tab.json': drums, 'drums.wav': takeOf(drums).wav });
  const onProgress = (done: number) => done === 0 && setImmediate(() => appendFileSync(join(folder, name), '  '));
  const checking = check({ score: join(folder, 'tab.json'), audio: [join(folder, 'drums.wav')] }, { onProgress });
  await expect(checking).rejects.toThrow(`${name}: the file changed while it was being checked`);
});
