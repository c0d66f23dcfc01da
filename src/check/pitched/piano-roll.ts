// How strongly each pitch sounds in each frame, found with no knowledge of the score: NMF over harmonic templates.
import { Decimator } from '../../dsp/decimate.js';
import { type Matrix, matrix, rowOf, sharedMatrix, sliceRows } from '../../dsp/matrix.js';
import { fitActivations } from '../../dsp/nmf.js';
import { bandLevels } from '../../dsp/novelty.js';
import { Stft } from '../../dsp/stft.js';
import { range, sum } from '../../stats.js';
import { METHOD } from '../method.js';
import { foldToSemitones, hzOf, LOWEST_PITCH, PLANS, SEMITONES, tuningOf, windowSecondsAt } from './semitones.js';

/** From C1 to D#7. A note above that is not judged. */
export const PITCHES = 76;
const NOISE_TEMPLATES = 8;
const BLOCK_FRAMES = 256;

export interface PianoRoll {
  /** PITCHES × frames. About 1 for the loud notes of the file. */
  readonly strengths: Matrix;
  /** The strength of the strongest pitch in each frame. */
  readonly strongest: Float32Array;
  readonly tuningCents: number;
}

function harmonicTemplate(pitch: number): number[] {
  return range(SEMITONES).map((semitone) => {
    const at = LOWEST_PITCH + semitone;
    const partials = range(METHOD.pitch.partials).map((below) => {
      const partial = pitch + 12 * Math.log2(below + 1);
      // The window smears a low partial over several semitones.
      const smear = Math.hypot(0.42, 0.85 / (windowSecondsAt(at) * (hzOf(partial + 1) - hzOf(partial))));
      return ((below + 1) ** -METHOD.pitch.rollOff * Math.exp(-0.5 * ((at - partial) / smear) ** 2)) / Math.sqrt(smear);
    });
    return Math.hypot(...partials);
  });
}

function makeTemplates(): Matrix {
  const spacing = SEMITONES / (NOISE_TEMPLATES - 1);
  const noise = range(NOISE_TEMPLATES).map((i) =>
    range(SEMITONES).map((at) => Math.max(0, 1 - Math.abs(at / spacing - i))),
  );
  const shapes = [...range(PITCHES).map((i) => harmonicTemplate(LOWEST_PITCH + i)), ...noise];
  const data = Float32Array.from(
    shapes.flatMap((shape) => shape.map((value) => (value < 1e-4 ? 0 : value / sum(shape)))),
  );
  return { rows: shapes.length, columns: SEMITONES, data };
}

let templates: Matrix | undefined;

/** Evens out the long-term spectrum in part, so that a dull bass and a bright lead both show their partials. */
function whiten(semitones: Matrix): void {
  const levels = bandLevels(semitones);
  const loudest = Math.max(...levels) || 1;
  const gains = levels.map((_, semitone) => {
    const nearby = Math.max(...levels.map((level, other) => level * Math.exp(-0.5 * ((other - semitone) / 7) ** 2)));
    return (loudest / Math.max(nearby, loudest / 30)) ** METHOD.pitch.whitening / loudest;
  });
  const { rows, data } = semitones;
  for (let frame = 0, i = 0; frame < rows; frame++) for (let k = 0; k < SEMITONES; k++) data[i++] *= gains[k];
}

function transcribe(semitones: Matrix): Omit<PianoRoll, 'tuningCents'> {
  templates ??= makeTemplates();
  const frames = semitones.rows;
  const strengths = sharedMatrix(PITCHES, frames);
  const strongest = new Float32Array(frames);
  for (let from = 0; from < frames; from += BLOCK_FRAMES) {
    const block = sliceRows(semitones, from, from + BLOCK_FRAMES);
    const activations = matrix(block.rows, templates.rows);
    activations.data.fill(0.1);
    const { data, columns } = fitActivations(block, { activations, templates }, METHOD.pitch.rounds);
    for (let frame = 0; frame < block.rows; frame++) {
      let most = 0;
      for (let pitch = 0; pitch < PITCHES; pitch++) {
        const strength = data[frame * columns + pitch];
        strengths.data[pitch * frames + from + frame] = strength;
        if (strength > most) most = strength;
      }
      strongest[from + frame] = most;
    }
  }
  const scale = sum(strongest) / (sum(strongest.map((value) => value * value)) || 1);
  for (const values of [strengths.data, strongest]) for (let i = 0; i < values.length; i++) values[i] *= scale;
  return { strengths, strongest };
}

export const strengthsOf = (roll: PianoRoll, pitch: number): Float32Array | undefined =>
  pitch >= LOWEST_PITCH && pitch < LOWEST_PITCH + PITCHES ? rowOf(roll.strengths, pitch - LOWEST_PITCH) : undefined;

export class PitchListener {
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

  finish(): PianoRoll {
    const spectra = this.#stfts.map((stft) => stft.finish());
    const tuning = tuningOf(spectra);
    const semitones = foldToSemitones(spectra, tuning);
    whiten(semitones);
    return { ...transcribe(semitones), tuningCents: 100 * tuning };
  }
}
