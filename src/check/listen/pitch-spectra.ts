// The spectrum by semitone, in the recording's own tuning, through a long, a medium and a short window.
import { type Bytes, logLevels, sharedBytes } from '../../dsp/activations.js';
import { Decimator } from '../../dsp/decimate.js';
import type { Matrix } from '../../dsp/matrix.js';
import { bandLevels } from '../../dsp/novelty.js';
import { type Band, Stft, type StftPlan } from '../../dsp/stft.js';
import { clamp, range, sumOf } from '../../stats.js';
import { METHOD } from '../method.js';
import { fadeGains, type Loudness } from './loudness.js';

export const LOWEST_PITCH = 24;
export const SEMITONES = 88;
/** A semitone's channels: the long and the medium window at its flat side, centre and sharp side; the short one; its height. */
export const CHANNEL = { long: 1, medium: 4, short: 6, height: 7, count: 8 } as const;

export interface PitchSpectra {
  /** Frames × SEMITONES × CHANNEL.count, in log levels. */
  readonly levels: Bytes;
  /** How far the recording is from A = 440 Hz. The semitones follow it, to the nearest third. */
  readonly tuningCents: number;
}

export const hzOf = (pitch: number): number => 440 * 2 ** ((pitch - 69) / 12);

const { framesPerSecond, windowsSeconds, rangeDecibels } = METHOD.pitch;
/** Thirds of a semitone below the lowest one's centre, which leave room for the tuning. */
const SPARE_THIRDS = 2;

const bandAt = (pitch: number, width: number): Band => ({
  lowHz: hzOf(pitch - width),
  hz: hzOf(pitch),
  highHz: hzOf(pitch + width),
});
const THIRDS = range(3 * SEMITONES + 4).map((third) => bandAt(LOWEST_PITCH + (third - SPARE_THIRDS) / 3, 1 / 3));
const WHOLES = range(SEMITONES).map((semitone) => bandAt(LOWEST_PITCH + semitone, 1));
const PLANS: readonly StftPlan[] = windowsSeconds.map((windowSeconds, i) => ({
  windowSeconds,
  framesPerSecond,
  bands: i < 2 ? THIRDS : WHOLES,
}));

/** From G#3 up the long window resolves a third of a semitone. */
const FIRST_RESOLVED_THIRD = 96;
/** The partials of a singer with no fixed tuning gather less than this, and those of an instrument more. */
const LEAST_GATHERING = 0.06;

/** Semitones from -0.5 to 0.5: where in the semitone the resolved partials gather, or 0 when they do not. */
function tuningOf(blocks: readonly Matrix[]): number {
  const thirds = new Float64Array(3);
  let skipped = 0;
  for (const { rows, columns, data } of blocks) {
    let frame = skipped;
    for (; frame < rows; frame += 4) {
      for (let band = FIRST_RESOLVED_THIRD, i = frame * columns + band; band < columns - 1; band++, i++) {
        if (data[i] > data[i - 1] && data[i] > data[i + 1])
          for (let k = -1; k <= 1; k++) thirds[(band + k - SPARE_THIRDS) % 3] += data[i + k];
      }
    }
    skipped = frame - rows;
  }
  const [inTune, sharp, flat] = thirds;
  const [x, y] = [inTune - (sharp + flat) / 2, (Math.sqrt(3) / 2) * (sharp - flat)];
  return Math.hypot(x, y) > LEAST_GATHERING * (inTune + sharp + flat) ? Math.atan2(y, x) / (2 * Math.PI) : 0;
}

/** Writes one window's levels into their channels, from frame `first` on. `window` is its index in PLANS. */
function interleave(from: Uint8Array, window: number, movedThirds: number, { rows, data }: Bytes, first: number): void {
  const [bands, channel] = [PLANS[window].bands.length, [CHANNEL.long, CHANNEL.medium, CHANNEL.short][window]];
  for (let frame = 0; frame < from.length / bands && first + frame < rows; frame++) {
    let cell = (first + frame) * SEMITONES * CHANNEL.count;
    for (let semitone = 0; semitone < SEMITONES; semitone++, cell += CHANNEL.count) {
      if (channel === CHANNEL.short) {
        data[cell + channel] = from[frame * bands + semitone];
        data[cell + CHANNEL.height] = 2 * semitone;
      } else {
        const third = frame * bands + SPARE_THIRDS + movedThirds + 3 * semitone;
        for (let side = -1; side <= 1; side++) data[cell + channel + side] = from[third + side];
      }
    }
  }
}

export class PitchAnalyser {
  readonly #decimator: Decimator;
  readonly #stfts: readonly Stft[];

  constructor(sampleRate: number) {
    this.#decimator = new Decimator(Math.max(1, Math.floor(sampleRate / 10_600)));
    this.#stfts = PLANS.map((plan) => new Stft(plan, sampleRate / this.#decimator.factor));
  }

  push(samples: Float32Array): void {
    const decimated = this.#decimator.push(samples);
    for (const stft of this.#stfts) stft.push(decimated);
  }

  finish(loudness: Loudness): PitchSpectra {
    const spectra = this.#stfts.map((stft) => stft.finishInBlocks());
    const tuning = tuningOf(spectra[0]);
    const movedThirds = clamp(Math.round(3 * tuning), -1, 1);
    const levels = sharedBytes(
      Math.min(...spectra.map((blocks) => sumOf(blocks, ({ rows }) => rows))),
      SEMITONES * CHANNEL.count,
    );
    const scale = 10 ** (rangeDecibels / 20) / (Math.max(...bandLevels(spectra[0])) || 1);
    const gains = fadeGains(loudness, levels.rows, framesPerSecond, scale);
    for (const [window, blocks] of spectra.entries()) {
      let first = 0;
      for (const block of blocks) {
        interleave(logLevels(block, gains.subarray(first)), window, movedThirds, levels, first);
        first += block.rows;
      }
    }
    return { levels, tuningCents: 100 * tuning };
  }
}
