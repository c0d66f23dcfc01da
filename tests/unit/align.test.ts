import { expect, test } from 'vitest';
import * as reference from '../../bench/references.js';
import { randomMatrix, randomSteps } from '../../bench/support/numbers.js';
import { seeded } from '../../scripts/synth/random.js';
import { align } from '../../src/dsp/align.js';
import { matrix } from '../../src/dsp/matrix.js';
import type { Step } from '../../src/dsp/trellis.js';

const ROWS = 12;
const WHOLE = 100_000;

test.for([
  [1, 24, 700],
  [2, 24, 400],
  [3, 8, 900],
  [4, 40, 150],
  [5, 1, 61],
])(
  'on noise, the best path has the value that the plain search finds (%i: %i steps, %i frames)',
  ([seed, count, frames]) => {
    const random = seeded(seed);
    const [gains, steps] = [randomMatrix(random, 3, frames), randomSteps(random, count, 3)];
    gains.data.set(gains.data.map((gain) => 3 * gain ** 4 - 0.6));
    const [found, expected] = [align(gains, steps, WHOLE), reference.align(gains, steps)];
    expect(found.value).toBeCloseTo(expected.value, 3);
    // Beyond the ends nothing is gained, and many paths tie.
    const inside = ({ spans }: typeof found) =>
      spans.map((span) => (span && span.from > 0 && span.to < frames ? span.from : undefined));
    expect(inside(found)).toEqual(inside(expected));
  },
);

interface Playing {
  start?: number;
  after?: number;
  lengthOf?: (step: number) => number;
  waits?: Record<number, number>;
  isSkipped?: (step: number) => boolean;
}

/** Gains that peak where the steps' cues are played, and the frame at which each step starts. */
function planted(steps: Step[], { start = 40, after = 40, lengthOf = () => 24, waits = {}, isSkipped }: Playing) {
  let frame = start;
  const starts = steps.map((_, i) => {
    if (isSkipped?.(i)) return undefined;
    frame += (waits[i] ?? 0) + lengthOf(i);
    return frame - lengthOf(i);
  });
  const gains = matrix(ROWS, frame + after);
  gains.data.fill(-0.05);
  for (const [i, from] of starts.entries()) {
    for (const { fraction, row } of from === undefined ? [] : steps[i].cues) {
      const at = from! + Math.round(fraction * lengthOf(i));
      for (const off of [-1, 0, 1])
        if (at + off >= 0 && at + off < gains.columns) gains.data[row * gains.columns + at + off] = off ? 0.5 : 1;
    }
  }
  return { gains, starts };
}

function misplaced(count: number, playing: Playing, windowFrames = WHOLE) {
  const steps = randomSteps(seeded(count), count, ROWS);
  const { gains, starts } = planted(steps, playing);
  const { spans } = align(gains, steps, windowFrames);
  return starts.flatMap((from, i) => {
    if (from !== undefined && (from < 0 || from + 24 > gains.columns)) return [];
    const isRight = from === undefined ? !spans[i] : Math.abs((spans[i]?.from ?? Infinity) - from) <= 1;
    return isRight ? [] : [{ step: i, played: from, found: spans[i]?.from }];
  });
}

test.for<[string, Playing]>([
  ['a late start and an early end', { start: 2000, after: 1500 }],
  ['a tempo that drifts', { lengthOf: (i) => Math.round(24 + 4 * Math.sin(i / 8)) }],
  ['a wait', { waits: { 21: 137 } }],
  ['a skipped bar', { isSkipped: (i) => i >> 2 === 5 }],
  ['three skipped bars and a wait', { isSkipped: (i) => i >= 12 && i < 24, waits: { 36: 96 } }],
  ['audio that starts in the middle of the score', { start: -300 }],
  ['audio that ends in the middle of the score', { after: -300 }],
])('finds %s', ([, playing]) => {
  expect(misplaced(48, playing)).toEqual([]);
});

test('follows a song of many windows, through a long intro, a wait and a skip', () => {
  const playing = {
    start: 3000,
    lengthOf: (i: number) => Math.round(24 + 3 * Math.sin(i / 30)),
    waits: { 700: 200 },
    isSkipped: (i: number) => i >> 2 === 220,
  };
  expect(misplaced(1000, playing, 1200)).toEqual([]);
});

test('keeps its window moving through a rest that is longer than the window', () => {
  const steps = randomSteps(seeded(2), 600, ROWS).map((step, i) =>
    i >= 100 && i < 400 ? { ...step, cues: [] } : step,
  );
  const { gains, starts } = planted(steps, {});
  const { spans } = align(gains, steps, 4500);
  expect(spans.slice(400).map((span) => span?.from)).toEqual(starts.slice(400));
});

test('never takes a step longer or shorter than its reach allows', () => {
  const steps = randomSteps(seeded(1), 32, ROWS).map((step) => ({ ...step, reach: 2 }));
  const { spans } = align(planted(steps, { lengthOf: () => 30 }).gains, steps, WHOLE);
  const lengths = spans.flatMap((span) => (span ? span.to - span.from : []));
  expect(lengths.length).toBeGreaterThan(0);
  expect(lengths.filter((length) => length < 23 || length > 26)).toEqual([]);
});

test.for([
  [5000, 1],
  [2400, 0.5],
  [1500, 0.3],
])('keeps the path in its window for %i steps whose cues earn %f each', ([count, earned]) => {
  const steps = randomSteps(seeded(count), count, ROWS);
  const { gains, starts } = planted(steps, {});
  gains.data.set(gains.data.map((gain) => gain * earned));
  const { spans } = align(gains, steps, 4500);
  expect(starts.findIndex((from, i) => spans[i]?.from !== from)).toBe(-1);
});
