// The one search that the take and every control go through.
import { align, type Path } from '../../dsp/align.js';
import { type Matrix, matrix, rowOf } from '../../dsp/matrix.js';
import type { FrameSpan } from '../../dsp/trellis.js';
import { bestOf, count, lessLocalMean, sum } from '../../stats.js';
import { METHOD } from '../method.js';
import { alignPinned, type Pin } from './anchors.js';
import { cropped, type Fit, Gauge, moved, type Placing } from './fit.js';
import { buildGuide, type Guide, type Voice } from './guide.js';
import { type Scramble, scrambled } from './scramble.js';
import { type ScoreStep, stepsOf, type Timeline } from './steps.js';

export interface Found {
  readonly steps: readonly ScoreStep[];
  readonly spans: Placing;
  /** The multiples of the written length that were tried. */
  readonly scales: readonly number[];
  /** What was found without the pins, if there are any. */
  readonly free?: Found;
}

interface Attempt extends Omit<Found, 'scales'> {
  readonly scale: number;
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

/** Whether a path fits so well, and takes up so much of both the score and the audio, that no other tempo could do better. */
function isConvincing({ steps, spans, worth }: Attempt, audioFrames: number): boolean {
  const { convincingCover, gainPerStep } = METHOD.clock;
  // A groove fits at other tempos too, where a line of pitches does not.
  const convincingLead = steps.some((step) => step.hasDrums) ? METHOD.clock.convincingLead : METHOD.clock.faintLead;
  const frames = sum(spans.map((span) => (span ? span.to - span.from : 0)));
  const pace = frames / sum(steps.map((step) => step.frames));
  return (
    Math.max(pace, 1 / pace) < METHOD.clock.convincingPace &&
    worth > convincingLead * gainPerStep &&
    frames > convincingCover * audioFrames &&
    count(spans, Boolean) > 0.95 * spans.length
  );
}

interface Limits {
  readonly pins?: readonly Pin[];
  /** A control made from the take tries the very scales that the take did. */
  readonly scales?: readonly number[];
}

/** A plain groove can fit a longer recording at half its true tempo, so with drums double tempo is always tried. */
export const usualScales = (hasDrums: boolean): readonly number[] => (hasDrums ? [1, 0.5] : [1]);

/** The written tempo, then if need be the others. */
function attempts(timeline: Timeline, { marks }: Guide, gains: Matrix, { pins = [], scales }: Limits): Attempt[] {
  function attempt(scale: number, windowFrames = windowSeconds * framesPerSecond): Attempt {
    const steps = stepsOf(
      timeline,
      marks,
      scale,
      pins.map(({ bar }) => bar),
    );
    const { value, spans }: Path = pins.length
      ? alignPinned(gains, steps, pins, windowFrames)
      : align(gains, steps, windowFrames);
    // Each scale cuts the score into its own number of steps, and a step's gain is fixed.
    const worth =
      ((1 - METHOD.clock.octaveCost * Math.log2(scale) ** 2) * value) / count(steps, (step) => step.cues.length);
    return { scale, steps, spans, worth };
  }
  if (scales) return scales.map((scale) => attempt(scale));
  const written = attempt(1);
  const hasDrums = marks.some((mark) => mark.isDrum);
  if (isConvincing(written, gains.columns))
    return usualScales(hasDrums).map((scale) => (scale === 1 ? written : attempt(scale)));
  // A slower tempo is not tried where even its fastest reading would not fit into the audio.
  const writtenFrames = sum(written.steps.map((step) => step.frames));
  // Without drums the search's reach is wide enough to need only half and double.
  const scalesLeft = hasDrums ? otherScales : otherScales.slice(0, 2);
  const others = scalesLeft.filter((scale) => scale < 1 || 0.7 * scale * writtenFrames < gains.columns);
  // Where a part is faint, the window may run off after a stronger passage. Chance alone does not make a wide one clearly better.
  const isFaint =
    written.worth < METHOD.clock.faintLead * METHOD.clock.gainPerStep &&
    gains.columns > windowSeconds * framesPerSecond;
  const wide = isFaint && attempt(1, METHOD.clock.wideWindowSeconds * framesPerSecond);
  return [
    wide && wide.worth > METHOD.clock.clearlyBetter * written.worth ? wide : written,
    ...others.map((scale) => attempt(scale)),
  ];
}

function searchCurves(timeline: Timeline, guide: Guide, curves: Matrix, limits: Limits): Found {
  const tried = attempts(timeline, guide, gainsOf(curves), limits);
  const { steps, spans } = bestOf(tried, ({ worth }) => worth);
  return { steps, spans, scales: tried.map(({ scale }) => scale) };
}

/** Finds the score within some frames of the guide. */
export function search(timeline: Timeline, guide: Guide, frames: FrameSpan, pins: readonly Pin[] = []): Found {
  const curves = cropped(guide.curves, frames);
  const inFile = (found: Found): Found => ({ ...found, spans: moved(found.spans, frames.from) });
  const free = searchCurves(timeline, guide, curves, {});
  if (!pins.length) return inFile(free);
  const inside = pins.map((pin) => ({
    ...pin,
    frame: pin.frame - frames.from,
    freeFrame: free.spans[free.steps.findIndex(({ bar }) => bar === pin.bar)]?.from,
  }));
  return { ...inFile(searchCurves(timeline, guide, curves, { pins: inside })), free: inFile(free) };
}

function bestFit(timeline: Timeline, guide: Guide, curves: Matrix, scales: readonly number[]): Fit {
  const { steps, spans } = searchCurves(timeline, guide, curves, { scales });
  return new Gauge(curves).fitOf(steps, spans);
}

/** The best that the score can do, as it is written, on other stems of the same song. */
export function rivalFit(timeline: Timeline, voices: readonly Voice[], scales: readonly number[]): Fit {
  const guide = buildGuide(voices);
  return bestFit(timeline, guide, guide.curves, scales);
}

/** The best that the score can do on a scrambled copy of some frames of the guide. */
export function controlFit(
  timeline: Timeline,
  guide: Guide,
  frames: FrameSpan,
  scramble: Scramble,
  scales: readonly number[],
): Fit {
  return bestFit(timeline, guide, scrambled(guide, frames, scramble), scales);
}
