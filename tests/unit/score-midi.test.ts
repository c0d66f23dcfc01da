import { expect, test } from 'vitest';
import { writtenSeconds } from '../../src/score/time.js';
import { midiFile, notesOf, off, on, parse } from '../support/scores.js';

const tempo = (bpm: number) => ({ type: 'setTempo', microsecondsPerBeat: Math.round(6e7 / bpm) });
const meter = (numerator: number, denominator: number) => ({ type: 'timeSignature', numerator, denominator });
const name = (text: string) => ({ type: 'trackName', text });

test('type 0 gives a track for each channel, and channel 10 is drums', async () => {
  const events = [
    [0, { type: 'programChange', channel: 0, programNumber: 33 }],
    on(0, 40),
    on(0, 36, 9),
    off(50, 36, 9),
    off(100, 40),
  ];
  const score = await parse(midiFile([events], { format: 0, ticksPerBeat: 100 }));
  expect(score.tracks.map(({ name, kind, program }) => [name, kind, program])).toEqual([
    ['Bass', 'pitched', 33],
    ['Drums', 'drums', undefined],
  ]);
});

test('bars come from the time signatures, and tempos keep their round numbers', async () => {
  const score = await parse(
    midiFile([
      [
        [0, name('Song')],
        [0, meter(1, 4)],
        [0, tempo(56)],
        [100, meter(7, 8)],
      ],
      [on(0, 60), off(100, 60), on(500, 62), off(801, 62)],
    ]),
  );
  expect(score.bars.map(({ quarter, quarters }) => [quarter, quarters])).toEqual([
    [0, 1],
    [1, 3.5],
    [4.5, 3.5],
  ]);
  expect([score.title, score.tempos]).toEqual(['Song', [{ quarter: 0, bpm: 56 }]]);
});

test('no note is lost to a missing note-off, and notes on one key may overlap', async () => {
  expect(notesOf(await parse(midiFile([[on(0, 60), on(50, 60), off(300, 60), on(400, 62)]])), 0, true)).toBe(
    '0:60+0.5 0.5:60+2.5 4:62+1',
  );
  expect(notesOf(await parse(midiFile([[on(0, 60), on(50, 60), off(100, 60), off(300, 60)]])), 0, true)).toBe(
    '0:60+1 0.5:60+2.5',
  );
});

test('SMPTE time keeps its seconds through a change of tempo', async () => {
  const file = midiFile([[[0, tempo(60)], on(1000, 60), [2000, tempo(90)], on(3000, 62)]], {
    framesPerSecond: 25,
    ticksPerFrame: 40,
  });
  const { tempos, tracks } = await parse(file);
  expect(tracks[0].notes.map(({ quarter }) => +writtenSeconds(tempos)(quarter).toFixed(4))).toEqual([1, 3]);
  expect(tracks[0].notes[1].quarter).toBeCloseTo(3.5);
});

test('track names are unique whatever their letter case', async () => {
  const score = await parse(midiFile(['Gtr', 'gtr', 'Gtr 2'].map((text) => [[0, name(text)], on(0, 60)])));
  expect(score.tracks.map((track) => track.name)).toEqual(['Gtr', 'gtr 3', 'Gtr 2']);
});

test('a note under the pitch wheel glides, and its neighbours do not', async () => {
  const bend = (value: number) => ({ type: 'pitchBend', channel: 0, value });
  const events = [
    on(0, 60),
    off(100, 60),
    on(100, 62),
    [150, bend(8000)],
    off(200, 62),
    [200, bend(0)],
    on(200, 64),
    off(300, 64),
  ];
  expect((await parse(midiFile([events]))).tracks[0].notes.map(({ glide }) => glide)).toEqual([
    undefined,
    true,
    undefined,
  ]);
});

test('a file that is cut off anywhere is refused', async () => {
  const file = midiFile([[[0, tempo(100)]], [on(0, 60), off(100, 60)], [on(0, 40, 1), off(100, 40, 1)]]);
  for (let length = 4; length < file.length; length++)
    await expect(parse(file.subarray(0, length))).rejects.toThrow('cut off');
});
