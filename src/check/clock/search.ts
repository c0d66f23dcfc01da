// The one search that the take and every control go through.
import { align } from '../../dsp/align.js';
import { type Matrix, matrix, rowOf } from '../../dsp/matrix.js';
import type { Span } from '../../dsp/trellis.js';
import { bestOf, count, lessLocalMean, mean, median, range, sum } from '../../stats.js';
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
  /** The multiples of the written length that were tried. */
  readonly scales: readonly number[];
  /** The same clock, moved by a bar or a part of a beat. */
  readonly shifts: readonly { readonly label: string; readonly fit: Fit }[];
}

interface Attempt {
  readonly scale: number;
  readonly steps: readonly ScoreStep[];
  readonly spans: readonly (Span | undefined)[];
  readonly worth: number;
}

const { framesPerSecond, windowSeconds, otherScales } = METHOD.clock;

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

/** Whether a path fits so well, and takes up so much of both the score and the audio, that no other tempo could do better. */
function isConvincing({ steps, spans, worth }: Attempt, audioFrames: number): boolean {
  const { convincingLead, convincingCover, gainPerStep } = METHOD.clock;
  const frames = sum(spans.map((span) => (span ? span.to - span.from : 0)));
  const pace = frames / sum(steps.map((step) => step.frames));
  return (
    Math.max(pace, 1 / pace) < METHOD.clock.convincingPace &&
    worth > convincingLead * gainPerStep &&
    frames > convincingCover * audioFrames &&
    count(spans, Boolean) > 0.95 * spans.length
  );
}

/** The written tempo, then if need be the others. A control made from the take tries the very `scales` that the take did. */
function attempts(timeline: Timeline, guide: Guide, gains: Matrix, scales?: readonly number[]): Attempt[] {
  function attempt(scale: number): Attempt {
    const steps = stepsOf(timeline, guide, scale);
    const { value, spans } = align(gains, steps, windowSeconds * framesPerSecond);
    // Each scale cuts the score into its own number of steps, and a step's gain is fixed.
    const worth =
      ((1 - METHOD.clock.octaveCost * Math.log2(scale) ** 2) * value) / count(steps, (step) => step.cues.length);
    return { scale, steps, spans, worth };
  }
  if (scales) return scales.map(attempt);
  const written = attempt(1);
  // A plain groove can fit a longer recording at half its true tempo, so double tempo is always tried.
  if (isConvincing(written, gains.columns)) return [written, attempt(0.5)];
  // A slower tempo is not tried where even its fastest reading would not fit into the audio.
  const writtenFrames = sum(written.steps.map((step) => step.frames));
  // Without drums the search's reach is wide enough to need only half and double.
  const scalesLeft = guide.marks.some((mark) => mark.isDrum) ? otherScales : otherScales.slice(0, 2);
  return [
    written,
    ...scalesLeft.filter((scale) => scale < 1 || 0.7 * scale * writtenFrames < gains.columns).map(attempt),
  ];
}

export function search(
  timeline: Timeline,
  guide: Guide,
  control?: { scramble: Scramble; scales: readonly number[] },
): Found {
  const curves = control ? scrambled(guide, control.scramble) : guide.curves;
  const tried = attempts(timeline, guide, gainsOf(curves), control?.scales);
  const { steps, spans } = bestOf(tried, ({ worth }) => worth);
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
  return { beats, fit: fitOf(curves, means, steps, spans), shifts, scales: tried.map(({ scale }) => scale) };
}
