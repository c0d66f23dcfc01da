// From a question's clues to a probability: the mean log-odds of a few small dense networks.
import { logistic } from '../../dsp/activations.js';
import { type Matrix, matrix, roundUp, rowOf } from '../../dsp/matrix.js';
import { denseShape, predict, type Shape, weightsBefore } from '../../dsp/network.js';
import { groupBy } from '../../stats.js';
import type { Question } from './judge.js';

/** Only the first output is used. The kernels take four at a time. */
export const judgeShape = (clues: number): Shape => denseShape(clues, 48, 24, 4);

export function cluesOf(questions: readonly Question[]): Matrix {
  const clues = matrix(questions.length, roundUp(questions[0]?.clues.length ?? 0));
  for (const [i, question] of questions.entries()) clues.data.set(question.clues, i * clues.columns);
  return clues;
}

/** Each question's clues, and beside them the mean clues of its group. */
export function habitCluesOf(questions: readonly Question[]): Matrix {
  const own = cluesOf(questions);
  const clues = matrix(own.rows, 2 * own.columns);
  for (const group of groupBy([...questions.keys()], (i) => questions[i].group).values()) {
    const means = new Float32Array(own.columns);
    for (const i of group)
      for (let k = 0; k < means.length; k++) means[k] += own.data[i * own.columns + k] / group.length;
    for (const i of group) {
      clues.data.set(rowOf(own, i), i * clues.columns);
      clues.data.set(means, i * clues.columns + own.columns);
    }
  }
  return clues;
}

/** `weights` hold one network after another. */
export function presencesOf(clues: Matrix, weights: Float32Array): number[] {
  if (!clues.rows) return [];
  const shape = judgeShape(clues.columns);
  const size = weightsBefore(shape);
  if (weights.length % size) throw new Error("The judge's weights do not match its clues. Fit them again.");
  const logits = new Array<number>(clues.rows).fill(0);
  for (let from = 0; from < weights.length; from += size) {
    const { columns, data } = predict({ shape, weights: weights.subarray(from, from + size) }, clues);
    for (let i = 0; i < logits.length; i++) logits[i] += (data[i * columns] * size) / weights.length;
  }
  return logits.map(logistic);
}
