import { type Matrix, roundUp } from './matrix.js';
import { Arena } from './wasm.js';

/** One description of the points, a row each, and its parts in the kernel. Both are scaled by the points' spread. */
export interface View {
  readonly points: Matrix;
  readonly columnWeights?: readonly number[];
  readonly linear: number;
  readonly radial: number;
  readonly falloff: number;
}

export interface Prediction {
  readonly values: Float32Array;
  /** Large for a point that is unlike all the others. */
  readonly variances: Float32Array;
}

/**
 * Kernel ridge regression with a constant term. A point with a large penalty is predicted but teaches next to nothing.
 * Returns a function that predicts each point's label from the labels of all the others.
 */
export function leaveOneOut(
  views: readonly View[],
  penalties: readonly number[],
): (labels: Float32Array) => Prediction {
  const arena = new Arena();
  const [count, size] = [penalties.length, roundUp(penalties.length)];
  const [kernel, inverse] = [arena.zeros(size * size), arena.zeros(size * size)];
  arena.floats(kernel, size * size).fill(1);
  for (const { points, columnWeights = [], linear, radial, falloff } of views) {
    const columns = roundUp(points.columns);
    const [input, work] = [arena.putMatrix(points), arena.zeros(size * (size + columns + 1))];
    const scales = arena.zeros(columns);
    arena.floats(scales, columns).fill(1).set(columnWeights);
    const spread = arena.kernels.centrePoints(input, count, columns, scales) || 1;
    arena.kernels.addRadialKernel(input, size, columns, linear / spread, radial, falloff / spread, work, kernel);
  }
  const entries = arena.floats(kernel, size * size);
  for (let i = 0; i < size; i++) entries[i * size + i] += penalties[i] ?? 1e6;
  arena.kernels.ridgeFactor(kernel, size, inverse);
  const factor = arena.floats(inverse, size * size).slice();

  return (labels) => {
    const solving = new Arena();
    const [known, work, out] = [solving.zeros(size), solving.zeros(2 * size), solving.zeros(size)];
    solving.floats(known, count).set(labels);
    solving.kernels.ridgeSolve(solving.put(factor), size, known, work, out);
    const variances = solving
      .floats(work + 4 * size, count)
      .map((precision, i) => Math.max(0, 1 / precision - penalties[i]));
    return { values: solving.floats(out, count).slice(), variances };
  };
}
