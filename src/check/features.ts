// All that the check keeps of one audio file. The samples stream through and are never held whole.
import { streamMono } from '../audio/stream.js';
import type { Matrix } from '../dsp/matrix.js';
import { bandLevels } from '../dsp/novelty.js';
import { type Band, Stft } from '../dsp/stft.js';
import { METHOD } from './method.js';
import { type Attacks, findAttacks, whiteningLevels } from './onsets.js';
import { type PianoRoll, PitchListener } from './pitched/piano-roll.js';

export interface Timbre {
  /** Frames × TIMBRE_BANDS of amplitude. */
  readonly spectra: Matrix;
  readonly levels: Float32Array;
}

export interface Features extends Attacks {
  readonly seconds: number;
  readonly timbre?: Timbre;
  readonly roll?: PianoRoll;
}

/** Which kinds of lane will be judged on a file. */
export interface Needs {
  readonly drums: boolean;
  readonly pitched: boolean;
}

/** Bands from 30 Hz up, `perOctave` to the octave but no closer than the window resolves, in whole SIMD vectors. */
function bandsFor(windowSeconds: number, perOctave: number): Band[] {
  const centres = [0, 30];
  while (centres[centres.length - 1] < METHOD.spectra.highestHz) {
    const last = centres[centres.length - 1];
    centres.push(Math.max(last * 2 ** (1 / perOctave), last + 1 / windowSeconds));
  }
  const bands = centres.slice(1, -1).map((hz, i) => ({ lowHz: centres[i], hz, highHz: centres[i + 2] }));
  return bands.slice(0, bands.length & ~3);
}

const { timingSeconds, timbreSeconds, framesPerSecond } = METHOD.spectra;
export const TIMING_BANDS: readonly Band[] = bandsFor(timingSeconds, 6.2);
export const TIMBRE_BANDS: readonly Band[] = bandsFor(timbreSeconds, 8);

class Listener {
  readonly #timing: Stft;
  readonly #timbre?: Stft;
  readonly #pitch?: PitchListener;
  #samples = 0;

  constructor(
    readonly sampleRate: number,
    needs: Needs,
  ) {
    this.#timing = new Stft({ windowSeconds: timingSeconds, framesPerSecond, bands: TIMING_BANDS }, sampleRate);
    if (needs.drums)
      this.#timbre = new Stft({ windowSeconds: timbreSeconds, framesPerSecond, bands: TIMBRE_BANDS }, sampleRate);
    if (needs.pitched) this.#pitch = new PitchListener(sampleRate);
  }

  push(samples: Float32Array): void {
    for (const stage of [this.#timing, this.#timbre, this.#pitch]) stage?.push(samples);
    this.#samples += samples.length;
  }

  finish(): Features {
    const spectra = this.#timbre?.finish();
    return {
      ...findAttacks(this.#timing.finish(), TIMING_BANDS),
      seconds: this.#samples / this.sampleRate,
      timbre: spectra && { spectra, levels: whiteningLevels(bandLevels(spectra)) },
      roll: this.#pitch?.finish(),
    };
  }
}

export async function analyse(path: string, needs: Needs): Promise<Features> {
  let listener: Listener | undefined;
  for await (const { sampleRate, samples } of streamMono(path)) {
    listener ??= new Listener(sampleRate, needs);
    listener.push(samples);
  }
  // The stream refuses a file that holds no samples.
  return (listener as Listener).finish();
}
