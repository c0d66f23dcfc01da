// When something is struck, from the short-window spectra. Times are seconds.
import { type Matrix, matrix, rowOf } from '../../dsp/matrix.js';
import { bandLevels, novelty } from '../../dsp/novelty.js';
import type { Band } from '../../dsp/stft.js';
import { lessLocalMean, sum, within } from '../../stats.js';
import { METHOD } from '../method.js';

/** The rows of a novelty matrix. */
export const REGISTER = { low: 0, body: 1, middle: 2, high: 3 } as const;

export interface Onsets {
  readonly seconds: Float64Array;
  readonly strengths: Float32Array;
}

export interface Attacks {
  /** Registers × frames. */
  readonly sharp: Matrix;
  readonly onsets: Onsets;
  /** The highest frequency that holds sound. */
  readonly topHz: number;
}

const { framesPerSecond, deadBand } = METHOD.spectra;
export const frameAt = (seconds: number): number =>
  Math.round((seconds + METHOD.onsets.latencySeconds) * framesPerSecond);

/** Each band's own level, but never so low that a dead band would be raised to full scale. */
export function whiteningLevels(levels: Float32Array): Float32Array {
  const floor = deadBand * Math.max(...levels) || 1;
  return levels.map((level) => Math.max(level, floor));
}

export function findAttacks(spectra: Matrix, bands: readonly Band[]): Attacks {
  const levels = bandLevels(spectra);
  const level = Math.max(...levels);
  const topHz = bands.findLast((_, band) => levels[band] > deadBand * level)?.hz ?? 0;
  const weights = registerWeights(bands, topHz);
  const gains = whiteningLevels(levels).map((own) => METHOD.onsets.sharpGain / own);
  const sharp = novelty(spectra, gains, METHOD.onsets.lagFrames, weights);
  return { sharp, onsets: pickPeaks(sharp), topHz };
}

/** In dull audio the high register moves down to the top octave that there is. */
function registerWeights(bands: readonly Band[], topHz: number): Matrix {
  const highHz = Math.max(1500, Math.min(5000, topHz / 2));
  const edgesHz = [0, 140, 1000, highHz, Math.max(2 * highHz, topHz + 1)];
  const weights = matrix(edgesHz.length - 1, bands.length);
  for (let register = 0; register < weights.rows; register++) {
    const inside = bands.map(({ hz }) => Number(hz >= edgesHz[register] && hz < edgesHz[register + 1]));
    rowOf(weights, register).set(inside.map((weight) => weight / sum(inside)));
  }
  return weights;
}

function pickPeaks(sharp: Matrix): Onsets {
  const frames = sharp.columns;
  const [low, body, middle, high] = [0, 1, 2, 3].map((register) => rowOf(sharp, register));
  const summed = new Float32Array(frames + 2);
  for (let i = 0; i < frames; i++) summed[i + 1] = 0.15 * low[i] + 0.25 * body[i] + 0.3 * (middle[i] + high[i]);
  const smooth = new Float32Array(frames);
  for (let i = 0; i < frames; i++) smooth[i] = (summed[i] + 2 * summed[i + 1] + summed[i + 2]) / 4;
  const curve = new Float32Array(frames);
  lessLocalMean(smooth, framesPerSecond / 10, 0.5, curve);

  const gap = Math.round(METHOD.onsets.leastGapSeconds * framesPerSecond);
  const [seconds, strengths]: number[][] = [[], []];
  for (let i = 0; i < frames; i++) {
    let isPeak = curve[i] > METHOD.onsets.leastStrength;
    for (let k = 1; isPeak && k <= gap; k++) isPeak = !(curve[i - k] >= curve[i] || curve[i + k] > curve[i]);
    if (!isPeak) continue;
    const [before, after] = [curve[i - 1] ?? curve[i], curve[i + 1] ?? curve[i]];
    const between = (after - before) / (2 * (2 * curve[i] - before - after) || 1);
    seconds.push(Math.max(0, (i + between) / framesPerSecond - METHOD.onsets.latencySeconds));
    strengths.push(curve[i]);
  }
  return { seconds: Float64Array.from(seconds), strengths: Float32Array.from(strengths) };
}

/** For each time, the index of its onset or -1. One to one: strong, near onsets are given out first. */
export function matchOnsets(
  times: readonly number[],
  { seconds, strengths }: Onsets,
  toleranceSeconds: number,
): number[] {
  const pairs = times.flatMap((time, index) =>
    within(seconds, time, toleranceSeconds).map((onset) => {
      const distance = (seconds[onset] - time) / toleranceSeconds;
      return { index, onset, appeal: Math.sqrt(strengths[onset]) * Math.exp(-1.25 * distance * distance) };
    }),
  );
  const [matches, taken] = [times.map(() => -1), new Set<number>()];
  for (const { index, onset } of pairs.sort((a, b) => b.appeal - a.appeal)) {
    if (matches[index] >= 0 || taken.has(onset)) continue;
    matches[index] = onset;
    taken.add(onset);
  }
  return matches;
}
