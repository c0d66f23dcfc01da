// Each kernel, through its wrapper and on one thread, beside its plain reference.
import { seeded } from '../scripts/synth/random.js';
import { TIMBRE_BANDS, TIMING_BANDS } from '../src/check/listen/drum-spectra.js';
import { PITCH_NETWORK, PITCH_OUTPUTS, PITCHES } from '../src/check/listen/networks.js';
import { CHANNEL, SEMITONES } from '../src/check/listen/pitch-spectra.js';
import { METHOD } from '../src/check/method.js';
import { print, table } from '../src/cli/output.js';
import { activate, sharedBytes } from '../src/dsp/activations.js';
import { align } from '../src/dsp/align.js';
import { Decimator } from '../src/dsp/decimate.js';
import { matrix } from '../src/dsp/matrix.js';
import { weightsBefore } from '../src/dsp/network.js';
import { learnFactors } from '../src/dsp/nmf.js';
import { bandLevels, novelty } from '../src/dsp/novelty.js';
import { leaveOneOut } from '../src/dsp/ridge.js';
import { Stft, type StftPlan } from '../src/dsp/stft.js';
import * as reference from './references.js';
import { noise, randomMatrix, randomSteps } from './support/numbers.js';

type Case = [job: string, peer: string, kernel: () => unknown, reference: () => unknown];

const RUNS = 5;
const SAMPLE_RATE = 44_100;
const { framesPerSecond, timingSeconds, timbreSeconds } = METHOD.spectra;

const random = seeded(1);
const samples = noise(random, 10 * SAMPLE_RATE);
const spectra = randomMatrix(random, 60 * framesPerSecond, TIMING_BANDS.length);
const [gains, weights] = [new Float32Array(spectra.columns).fill(20), randomMatrix(random, 4, spectra.columns)];
const [curves, steps] = [randomMatrix(random, 4, 3000), randomSteps(random, 120, 4)];
const data = randomMatrix(random, 256, 96);
const factors = { activations: randomMatrix(random, 256, 84), templates: randomMatrix(random, 84, 96) };
const views = [{ points: randomMatrix(random, 320, 160), linear: 0.5, radial: 0.5, falloff: 1.2 }];
const [penalties, labels] = [Array<number>(320).fill(0.06), noise(random, 320)];

const listener = { shape: PITCH_NETWORK, weights: noise(random, weightsBefore(PITCH_NETWORK)) };
const [levels, activations] = [SEMITONES * CHANNEL.count, PITCHES * PITCH_OUTPUTS].map((columns) =>
  sharedBytes(200, columns),
);

function stftCase(job: string, plan: StftPlan): Case {
  const kernel = (): unknown => {
    const stft = new Stft(plan, SAMPLE_RATE);
    stft.push(samples);
    return stft.finish();
  };
  return [job, 'fft.js', kernel, () => reference.stft(samples, plan, SAMPLE_RATE)];
}

const CASES: Case[] = [
  stftCase('STFT, 1,024 points, 10 s', { windowSeconds: timingSeconds, framesPerSecond, bands: TIMING_BANDS }),
  stftCase('STFT, 2,048 points, 10 s', { windowSeconds: timbreSeconds, framesPerSecond, bands: TIMBRE_BANDS }),
  ['Decimation by 4, 10 s', 'scalar', () => new Decimator(4).push(samples), () => reference.decimate(samples, 4)],
  ['Band levels, 60 s', 'ml-matrix', () => bandLevels(spectra), () => reference.bandLevels(spectra)],
  [
    'Novelty, 60 s',
    'ml-matrix',
    () => novelty(spectra, gains, 3, weights),
    () => reference.novelty(spectra, gains, 3, weights),
  ],
  ['Alignment, 120 beats in 60 s', 'scalar', () => align(curves, steps, 4500), () => reference.align(curves, steps)],
  [
    'NMF, 256 × 84 × 96, 12 rounds',
    'ml-matrix',
    () => learnFactors(data, factors, 12),
    () => reference.nmf(data, factors, 12, true),
  ],
  [
    'Leave-one-out ridge, 320 points',
    'ml-matrix',
    () => leaveOneOut(views, penalties)(labels),
    () => reference.ridgeByInverse(views, penalties, labels),
  ],
  [
    'The pitch network, 4 s',
    'scalar',
    () => activate(listener, levels, activations, 0, levels.rows),
    () => reference.network(listener, matrix(levels.rows, levels.columns)),
  ],
];

function bestMs(job: () => unknown): number {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    job();
    return performance.now() - start;
  });
  return Math.min(...times);
}

const rows = CASES.map(([job, peer, ...runs]) => {
  const [kernelMs, referenceMs] = runs.map(bestMs);
  return [job, kernelMs.toFixed(2), peer, referenceMs.toFixed(1), `${(referenceMs / kernelMs).toFixed(1)}×`];
});
print(table([[`Kernel, best of ${RUNS}`, 'ms', 'Reference', 'ms', 'Faster'], ...rows]));
