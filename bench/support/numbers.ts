// Seeded input for the kernels.
import type { Random } from '../../scripts/synth/random.js';
import type { Matrix } from '../../src/dsp/matrix.js';
import type { Step } from '../../src/dsp/trellis.js';

export const noise = (random: Random, length: number): Float32Array =>
  new Float32Array(length).map(() => 2 * random() - 1);

/** Entries from 0 to 1. */
export const randomMatrix = (random: Random, rows: number, columns: number): Matrix => ({
  rows,
  columns,
  data: new Float32Array(rows * columns).map(random),
});

/** Bars of four steps, each with a cue on the beat and one after it, in any of `rows`. */
export const randomSteps = (random: Random, count: number, rows: number, frames = 24): Step[] =>
  Array.from({ length: count }, (_, i) => ({
    frames,
    cues: [0, Math.ceil(3 * random()) / 4].map((fraction) => ({
      fraction,
      row: Math.floor(rows * random()),
      weight: 0.75 + random() / 2,
    })),
    reach: 9,
    stiffness: 0.06,
    holdCost: 2,
    skipCost: i % 4 ? undefined : 2,
  }));
