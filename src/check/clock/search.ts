// The one search that the take and every control go through.
import { align } from '../../dsp/align.js';
import { type Matrix, matrix, rowOf } from '../../dsp/matrix.js';
import type { Span } from '../../dsp/trellis.js';
import { writtenSeconds } from '../../score/time.js';
import { bestOf, lessLocalMean, mean, median, range } from '../../stats.js';
import { METHOD } from '../method.js';
import type { Guide } from './guide.js';
import { type Scramble, scrambled } from './scramble.js';
import { type Beat, type ScoreStep, stepsOf, type Timeline } from './steps.js';

export interface Fit {
  /** The mean of the curves under the score's marks, and what any placing of them would get. */
  readonly match: number;
  readonly chance: number;
}

export interface FoundBeat extends Beat {
  readonly hasDrums: boolean;
  readonly followsFermata?: boolean;
  /** How far its own marks match above chance. None for a beat with no marks. */
  readonly lead?: number;
  /** Seconds. None for a beat that the audio does not hold. */
  readonly span?: Span;
}

export interface Found {
  readonly beats: readonly FoundBeat[];
  readonly fit: Fit;
  /** The same clock, moved by a bar or a part of a beat. */
  readonly shifts: readonly { readonly label: string; readonly fit: Fit }[];
}

interface Attempt {
  readonly scale: number;
  readonly steps: readonly ScoreStep[];
  readonly spans: readonly (Span | undefined)[];
  readonly worth: number;
}

const { framesPerSecond, windowSeconds, tempoScales } = METHOD.clock;

/** Agreement is rewarded over the local mean. A cost for distance would prefer silence, and a plain reward loud passages. */
function gainsOf(curves: Matrix): Matrix {
  const gains = matrix(curves.rows, curves.columns);
  for (let row = 0; row < curves.rows; row++)
    lessLocalMean(rowOf(curves, row), 3 * framesPerSecond, 1, rowOf(gains, row));
  return gains;
}

function fitOf(
  curves: Matrix,
  means: readonly number[],
  steps: readonly ScoreStep[],
  spans: readonly (Span | undefined)[],
): Fit {
  let [match, chance, total] = [0, 0, 0];
  for (const [index, { cues }] of steps.entries()) {
    const span = spans[index];
    for (const { fraction, row, weight } of cues) {
      const frame = span ? span.from + Math.round(fraction * (span.to - span.from)) : -1;
      match += weight * (frame >= 0 && frame < curves.columns ? curves.data[row * curves.columns + frame] : means[row]);
      chance += weight * means[row];
      total += weight;
    }
  }
  return { match: match / total, chance: chance / total };
}

function bestPath(timeline: Timeline, guide: Guide, gains: Matrix): Attempt {
  function attempt(scale: number, keeps: number): Attempt {
    const steps = stepsOf(timeline, guide, scale);
    const { value, spans } = align(gains, steps, windowSeconds * framesPerSecond);
    // Each scale cuts the score into its own number of steps, and a step's gain is fixed.
    return { scale, steps, spans, worth: (keeps * value) / steps.filter((step) => step.cues.length).length };
  }
  // Half tempo is not tried where even its fastest reading would not fit into the audio.
  const secondsAt = writtenSeconds(timeline.tempos);
  const quarters = Float64Array.from(guide.marks, (mark) => mark.quarter).sort();
  const scoreFrames = framesPerSecond * (secondsAt(quarters[quarters.length - 1]) - secondsAt(quarters[0]));
  const possible = tempoScales.filter(([scale]) => scale <= 1 || 0.65 * scale * scoreFrames < gains.columns);
  const best = bestOf(
    possible.map(([scale, keeps]) => attempt(scale, keeps)),
    (tried) => tried.worth,
  );
  // A tempo near the edge of the search's reach has no room to drift, so the search is centred on it and run again.
  const pace = median(best.spans.flatMap((span, i) => (span ? [(span.to - span.from) / best.steps[i].frames] : [])));
  const isNearEdge = Math.max(pace, 1 / pace) > METHOD.clock.recentredPace;
  return isNearEdge
    ? bestOf([best, attempt(best.scale * pace, best.scale === 1 ? 1 : 0.9)], (tried) => tried.worth)
    : best;
}

export function search(timeline: Timeline, guide: Guide, scramble?: Scramble): Found {
  const curves = scramble ? scrambled(guide, scramble) : guide.curves;
  const { steps, spans } = bestPath(timeline, guide, gainsOf(curves));
  const means = range(curves.rows).map((row) => mean(rowOf(curves, row)));

  const quarterFrames = median(
    steps.flatMap((step, i) => (spans[i] ? [(spans[i].to - spans[i].from) / step.quarters] : [])),
  );
  const barQuarters = median(timeline.bars.map((bar) => bar.quarters));
  const moves = { 'a bar': barQuarters, 'a beat': 1, 'half a beat': 0.5 };
  const shifts = Object.entries(moves).flatMap(([size, quarters]) =>
    [-1, 1].map((sign) => {
      const by = sign * Math.round(quarters * quarterFrames);
      const moved = spans.map((span) => span && { from: span.from + by, to: span.to + by });
      return { label: `the clock ${size} ${sign < 0 ? 'earlier' : 'later'}`, fit: fitOf(curves, means, steps, moved) };
    }),
  );
  const beats = steps.map(({ bar, quarter, quarters, writtenSeconds, hasDrums, followsFermata }, i) => {
    const span = spans[i] && { from: spans[i].from / framesPerSecond, to: spans[i].to / framesPerSecond };
    const { match, chance } = fitOf(curves, means, [steps[i]], [spans[i]]);
    return {
      bar,
      quarter,
      quarters,
      writtenSeconds,
      hasDrums,
      followsFermata,
      span,
      lead: steps[i].cues.length ? match - chance : undefined,
    };
  });
  return { beats, fit: fitOf(curves, means, steps, spans), shifts };
}
