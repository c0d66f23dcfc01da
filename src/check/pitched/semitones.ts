// Amplitude by semitone, in the recording's own tuning.
import { type Matrix, matrix } from '../../dsp/matrix.js';
import type { Band, StftPlan } from '../../dsp/stft.js';
import { range } from '../../stats.js';
import { METHOD } from '../method.js';

export const LOWEST_PITCH = 24;
export const SEMITONES = 84;
/** Below this G#4 a semitone is too narrow for the short window. */
const CROSSOVER_PITCH = 68;

export const hzOf = (pitch: number): number => 440 * 2 ** ((pitch - 69) / 12);
export const windowSecondsAt = (pitch: number): number => (pitch < CROSSOVER_PITCH ? 2048 : 1024) / 11_025;

/** Three bands to the semitone, with two to spare at each end for the tuning. */
function planFor(fromPitch: number, toPitch: number): StftPlan {
  const bands = range(3 * (toPitch - fromPitch) + 3).map((third): Band => {
    const pitch = fromPitch + (third - 2) / 3;
    return { lowHz: hzOf(pitch - 1 / 3), hz: hzOf(pitch), highHz: hzOf(pitch + 1 / 3) };
  });
  return { windowSeconds: windowSecondsAt(fromPitch), framesPerSecond: METHOD.pitch.framesPerSecond, bands };
}

export const PLANS: readonly StftPlan[] = [
  planFor(LOWEST_PITCH, CROSSOVER_PITCH),
  planFor(CROSSOVER_PITCH, LOWEST_PITCH + SEMITONES),
];

/** Semitones above 440 Hz tuning, from -0.5 to 0.5: where in the semitone the resolved partials gather. */
export function tuningOf([low, high]: readonly Matrix[]): number {
  const thirds = [0, 0, 0];
  for (const [{ rows, columns, data }, first] of [[low, low.columns - 36] as const, [high, 1] as const]) {
    for (let frame = 0; frame < rows; frame++) {
      for (let band = first, i = frame * columns + first; band < columns - 1; band++, i++) {
        if (data[i] > data[i - 1] && data[i] > data[i + 1])
          for (let k = -1; k <= 1; k++) thirds[(band + k + 1) % 3] += data[i + k];
      }
    }
  }
  const [inTune, sharp, flat] = thirds;
  return Math.atan2((Math.sqrt(3) / 2) * (sharp - flat), inTune - (sharp + flat) / 2) / (2 * Math.PI);
}

/** Frames × SEMITONES from the spectra of PLANS. */
export function foldToSemitones(spectra: readonly Matrix[], tuning: number): Matrix {
  const frames = Math.min(...spectra.map((part) => part.rows));
  const folded = matrix(frames, SEMITONES);
  const first = Math.floor(3 * tuning) - 1;
  const weights = range(4).map((k) => Math.max(0, Math.min(1, 2 - Math.abs(first + k - 3 * tuning))));
  for (let semitone = 0; semitone < SEMITONES; semitone++) {
    const pitch = LOWEST_PITCH + semitone;
    const [{ columns, data }, base] =
      pitch < CROSSOVER_PITCH ? [spectra[0], LOWEST_PITCH] : [spectra[1], CROSSOVER_PITCH];
    // Bands narrower than a bin overlap, and would count its power several times.
    const overlap = Math.min(1, (hzOf(pitch + 1 / 3) - hzOf(pitch)) * windowSecondsAt(pitch));
    const from = Math.max(0, Math.min(columns - 4, 3 * (pitch - base) + 2 + first));
    for (let frame = 0, i = from; frame < frames; frame++, i += columns) {
      let power = 0;
      for (let k = 0; k < 4; k++) power += weights[k] * data[i + k] * data[i + k];
      folded.data[frame * SEMITONES + semitone] = Math.sqrt(overlap * power);
    }
  }
  return folded;
}
