// Bar lines that a person has fixed. The score is cut at each, and every part is aligned between its two ends.
import { align, type Path } from '../../dsp/align.js';
import { type Matrix, matrix, rowOf } from '../../dsp/matrix.js';
import type { FrameSpan, Step } from '../../dsp/trellis.js';
import { sumOf } from '../../stats.js';
import { cropped, moved } from './fit.js';
import type { ScoreStep } from './steps.js';

export interface Pin {
  readonly bar: number;
  readonly frame: number;
}

/** Reaching a pin earns more than any stretch of music could. */
const PIN_WEIGHT = 500;

function alignPart(
  gains: Matrix,
  steps: readonly Step[],
  [start, end]: readonly (Pin | undefined)[],
  windowFrames: number,
): Path {
  if (!steps.length) return { value: 0, spans: [] };
  const frames = { from: start?.frame ?? 0, to: Math.min(gains.columns, (end?.frame ?? Infinity) + 1) };
  const part = matrix(gains.rows + 2, frames.to - frames.from);
  part.data.set(cropped(gains, frames).data);
  rowOf(part, gains.rows)[0] = 1;
  rowOf(part, gains.rows + 1)[part.columns - 1] = 1;
  const pinned = steps.map((step, i) => ({
    ...step,
    cues: [
      ...(start && i === 0 ? [{ fraction: 0, row: gains.rows, weight: PIN_WEIGHT }] : []),
      ...step.cues,
      ...(end && i === steps.length - 1 ? [{ fraction: 1, row: gains.rows + 1, weight: PIN_WEIGHT }] : []),
    ],
  }));
  const { value, spans } = align(part, pinned, windowFrames);
  return { value: value - PIN_WEIGHT * [start, end].filter(Boolean).length, spans: moved(spans, frames.from) };
}

/** As `align`, with each pinned bar starting at its frame. The pins are in order, and their bars are among the steps. */
export function alignPinned(
  gains: Matrix,
  steps: readonly ScoreStep[],
  pins: readonly Pin[],
  windowFrames: number,
): Path {
  const cuts = [0, ...pins.map(({ bar }) => steps.findIndex((step) => step.bar === bar)), steps.length];
  const parts = cuts
    .slice(1)
    .map((to, i) => alignPart(gains, steps.slice(cuts[i], to), [pins[i - 1], pins[i]], windowFrames));
  return {
    value: sumOf(parts, ({ value }) => value),
    spans: parts.flatMap(({ spans }): readonly (FrameSpan | undefined)[] => spans),
  };
}
