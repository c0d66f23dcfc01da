// The spectra that drums are timed and told apart by.
import { type Bytes, logLevels, sharedBytes } from '../../dsp/activations.js';
import { rowOf } from '../../dsp/matrix.js';
import { bandLevels } from '../../dsp/novelty.js';
import { type Band, Stft } from '../../dsp/stft.js';
import { clamp } from '../../stats.js';
import { METHOD } from '../method.js';
import { fadeGains, type Loudness } from './loudness.js';
import { type Attacks, findAttacks, whiteningLevels } from './onsets.js';

export interface Timbre {
  /** Frames × TIMBRE_BANDS of log levels. */
  readonly spectra: Bytes;
  /** Each band's own level, on the scale of AMPLITUDE. */
  readonly levels: Float32Array;
}

export interface DrumSpectra extends Attacks {
  readonly timbre: Timbre;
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
/**
 * A frame of the drum network's input: the level of each band of both windows, how far each short one rose, and how each
 * long one stands to its own level in the whole recording. The last lets it hear quiet cymbals as well as loud ones.
 */
export const DRUM_INPUTS: number = 2 * (TIMBRE_BANDS.length + TIMING_BANDS.length);
/** The byte of a band that is at its own level. */
export const OWN_LEVEL_BYTE = 140;

const FINE_FRAMES = framesPerSecond / METHOD.drums.framesPerSecond;
/** A rise is smaller than a level, and is scaled up to match. */
const RISE_GAIN = 3;

function networkInput(timing: Bytes, { spectra: timbre, levels }: Timbre): Bytes {
  const [short, long] = [timing.data, timbre.data];
  const input = sharedBytes(Math.floor(Math.min(timing.rows, timbre.rows) / FINE_FRAMES), DRUM_INPUTS);
  const bands = timing.columns;
  const own = logLevels({ rows: 1, columns: levels.length, data: levels }, Float32Array.of(1));
  for (let frame = 0, fine = 0; frame < input.rows; frame++, fine += FINE_FRAMES) {
    input.data.set(long.subarray(fine * timbre.columns, (fine + 1) * timbre.columns), frame * DRUM_INPUTS);
    for (let i = fine * bands, at = frame * DRUM_INPUTS + timbre.columns; i < (fine + 1) * bands; i++, at++) {
      const now = Math.max(short[i], short[i + bands]);
      const before = fine < 4 ? 0 : Math.max(short[i - 3 * bands], short[i - 4 * bands]);
      input.data[at] = now;
      input.data[at + bands] = Math.min(255, RISE_GAIN * Math.max(0, now - before));
    }
    for (let band = 0, at = (frame + 1) * DRUM_INPUTS - own.length; band < own.length; band++, at++)
      input.data[at] = clamp(long[fine * own.length + band] - own[band] + OWN_LEVEL_BYTE, 0, 255);
  }
  return input;
}

export class DrumAnalyser {
  readonly #stfts: readonly Stft[];

  constructor(sampleRate: number) {
    this.#stfts = [
      new Stft({ windowSeconds: timingSeconds, framesPerSecond, bands: TIMING_BANDS }, sampleRate),
      new Stft({ windowSeconds: timbreSeconds, framesPerSecond, bands: TIMBRE_BANDS }, sampleRate),
    ];
  }

  push(samples: Float32Array): void {
    for (const stft of this.#stfts) stft.push(samples);
  }

  finish(loudness: Loudness): DrumSpectra & { readonly levels: Bytes } {
    const [timing, spectra] = this.#stfts.map((stft) => stft.finish());
    for (const own of [timing, spectra]) {
      fadeGains(loudness, own.rows, framesPerSecond).forEach((gain, frame) => {
        if (gain !== 1) rowOf(own, frame).set(rowOf(own, frame).map((amplitude) => gain * amplitude));
      });
    }
    const levels = bandLevels(spectra);
    const gain = 10 ** (METHOD.drums.rangeDecibels / 20) / (Math.max(...levels) || 1);
    const gains = new Float32Array(timing.rows + 1).fill(gain);
    const [short, long] = [{ ...timing, data: logLevels(timing, gains) }, sharedBytes(spectra.rows, spectra.columns)];
    long.data.set(logLevels(spectra, gains));
    const timbre = { spectra: long, levels: whiteningLevels(levels.map((level) => gain * level)) };
    return { ...findAttacks(timing, TIMING_BANDS), timbre, levels: networkInput(short, timbre) };
  }
}
