// Bar lines that a person has fixed. The score is cut at each, and every part is aligned between its two ends.
import { align, type Path } from '../../dsp/align.js';
import { type Matrix, matrix, rowOf } from '../../dsp/matrix.js';
import type { FrameSpan, Step } from '../../dsp/trellis.js';
import { bestOf, range, sumOf } from '../../stats.js';
import { METHOD } from '../method.js';
import { cropped, moved } from './fit.js';
import type { ScoreStep } from './steps.js';

export interface Pin {
  readonly bar: number;
  readonly frame: number;
  /** Whether its time was given only to the second, so that the bar may start a little before or after. */
  readonly isRough: boolean;
  /** Where the bar starts when nothing is pinned. */
  readonly freeFrame?: number;
}

/** Reaching a pin earns more than any stretch of music could. */
const PIN_WEIGHT = 500;
const { framesPerSecond, rough } = METHOD.clock;

function alignPart(
  gains: Matrix,
  steps: readonly Step[],
  [start, end]: readonly (Pick<Pin, 'frame'> | undefined)[],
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

/** A rough pin goes where its bar starts unpinned, if that is near, or else where the steps either side fit best. */
function settled(gains: Matrix, steps: readonly ScoreStep[], pins: readonly Pin[], index: number): Pin {
  const [pin, cut] = [pins[index], steps.findIndex(({ bar }) => bar === pins[index].bar)];
  if (!pin.isRough) return pin;
  const [before, after] = [steps.slice(Math.max(0, cut - rough.steps), cut), steps.slice(cut, cut + rough.steps)];
  const [early, late] = [rough.earlySeconds, rough.lateSeconds].map((seconds) => seconds * framesPerSecond);
  // It stays clear of its neighbours.
  const [first, last] = [
    Math.max(0, pin.frame - early, Math.ceil(((pins[index - 1]?.frame ?? -Infinity) + pin.frame) / 2) + 1),
    Math.min(
      gains.columns - 1,
      pin.frame + late,
      Math.floor(((pins[index + 1]?.frame ?? Infinity) + pin.frame) / 2) - 1,
    ),
  ];
  const { freeFrame = -1 } = pin;
  if (freeFrame >= first && freeFrame <= last)
    return Math.abs(freeFrame - pin.frame) > 1 ? { ...pin, frame: freeFrame } : pin;
  const reach = (own: readonly Step[]): number => Math.ceil(2 * sumOf(own, ({ frames }) => frames));
  const from = Math.max(0, first - reach(before));
  const near = cropped(gains, { from, to: Math.min(gains.columns, last + reach(after) + 1) });
  const worthAt = (frame: number): number =>
    alignPart(near, before, [undefined, { frame: frame - from }], near.columns).value +
    alignPart(near, after, [{ frame: frame - from }, undefined], near.columns).value;
  const best = bestOf([pin.frame, ...range(Math.max(0, last - first + 1)).map((i) => first + i)], worthAt);
  return worthAt(best) > worthAt(pin.frame) + METHOD.clock.leastMoveGain ? { ...pin, frame: best } : pin;
}

/** As `align`, with each pinned bar starting at its frame. The pins are in order, and their bars are among the steps. */
export function alignPinned(
  gains: Matrix,
  steps: readonly ScoreStep[],
  given: readonly Pin[],
  windowFrames: number,
): Path {
  const pins = given.map((_, i) => settled(gains, steps, given, i));
  const cuts = [0, ...pins.map(({ bar }) => steps.findIndex((step) => step.bar === bar)), steps.length];
  const parts = cuts
    .slice(1)
    .map((to, i) => alignPart(gains, steps.slice(cuts[i], to), [pins[i - 1], pins[i]], windowFrames));
  return {
    value: sumOf(parts, ({ value }) => value),
    spans: parts.flatMap(({ spans }): readonly (FrameSpan | undefined)[] => spans),
  };
}
