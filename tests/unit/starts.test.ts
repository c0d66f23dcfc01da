import { expect, test } from 'vitest';
import { placeNotes } from '../../src/check/judge/pitched/starts.js';
import { range } from '../../src/stats.js';

const [GUITAR, VIOLIN] = [27, 40];

/** Whether the fifth of eight quarter notes takes a start that comes late. */
function takesLateStart(bpm: number, lateSeconds: number, program: number) {
  const beat = 60 / bpm;
  const notes = range(8).map((i) => ({ pitch: 60 + i, quarters: 1, seconds: i * beat, endSeconds: (i + 1) * beat }));
  const all = notes.map(({ pitch, seconds }, i) => ({
    pitch,
    seconds: seconds + (i === 4 ? lateSeconds : 0),
    probability: 0.9,
    isSharp: true,
  }));
  const asked = notes.map((note, index) => ({ index, note }) as never);
  const { placed } = placeNotes(asked, { all, times: all.map(({ seconds }) => seconds) }, 'any', program);
  return placed[4].start === all[4];
}

test.for([
  ['takes a start that is under a sixteenth late', 56, 0.17, GUITAR, true],
  ['takes none that is a sixteenth late', 88, 0.17, GUITAR, false],
  ['that is bowed takes one that is a sixteenth late', 88, 0.17, VIOLIN, true],
  ['that is bowed takes none that is an eighth late', 160, 0.19, VIOLIN, false],
] as const)('a note %s', ([, bpm, lateSeconds, program, expected]) => {
  expect(takesLateStart(bpm, lateSeconds, program)).toBe(expected);
});
