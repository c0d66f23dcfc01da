import { describe, expect, test } from 'vitest';
import * as reference from '../../bench/references.js';
import { noise, randomMatrix } from '../../bench/support/numbers.js';
import { seeded } from '../../scripts/synth/random.js';
import { TIMING_BANDS } from '../../src/check/listen/drum-spectra.js';
import { activate, INPUT_PER_BYTE, logitOf, logLevels, sharedBytes } from '../../src/dsp/activations.js';
import { Decimator } from '../../src/dsp/decimate.js';
import { LearningGrid } from '../../src/dsp/gradient.js';
import { matrix, rowOf } from '../../src/dsp/matrix.js';
import { contextOf, denseShape, predict, type Shape, weightsBefore } from '../../src/dsp/network.js';
import { fitActivations, learnFactors } from '../../src/dsp/nmf.js';
import { bandLevels, novelty } from '../../src/dsp/novelty.js';
import { leaveOneOut } from '../../src/dsp/ridge.js';
import { hannWindow, Stft, type StftPlan } from '../../src/dsp/stft.js';

/** `tolerance` is a share of the largest expected value. A NaN fails. */
function expectNear(found: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number) {
  expect(found.length).toBe(expected.length);
  const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const errors = Array.from(found, (value, i) => value - expected[i]);
  expect(largest(errors)).toBeLessThanOrEqual(tolerance * largest(Array.from(expected)));
}

const sine = (hz: number, sampleRate: number, length: number) =>
  new Float32Array(length).map((_, i) => Math.sin((2 * Math.PI * hz * i) / sampleRate));

/** Uneven pieces: some empty, some shorter than a hop, some longer than a window. */
function chunksOf(samples: Float32Array, seed: number) {
  const [random, chunks] = [seeded(seed), [] as Float32Array[]];
  for (let from = 0; from < samples.length; from += chunks.at(-1)!.length)
    chunks.push(samples.subarray(from, from + Math.floor(3000 * random() ** 4)));
  return chunks;
}

describe('STFT', () => {
  const planOf = (windowSeconds: number) => ({ windowSeconds, framesPerSecond: 200, bands: TIMING_BANDS });
  function spectraOf(chunks: Float32Array[], plan: StftPlan, sampleRate: number) {
    const stft = new Stft(plan, sampleRate);
    for (const chunk of chunks) stft.push(chunk);
    return stft.finish();
  }

  test.for([
    [8000, 256],
    [11_025, 256],
    [22_050, 512],
    [44_100, 1024],
    [48_000, 1024],
    [96_000, 2048],
    [192_000, 4096],
  ])('at %i Hz, with %i points and twice as many, is that of fft.js', ([sampleRate, points]) => {
    const samples = noise(seeded(sampleRate), Math.round(0.131 * sampleRate));
    for (const times of [1, 2]) {
      const plan = planOf((times * 1024) / 44_100);
      expect(hannWindow(plan.windowSeconds, sampleRate)).toHaveLength(times * points);
      expectNear(
        spectraOf([samples], plan, sampleRate).data,
        reference.stft(samples, plan, sampleRate).to1DArray(),
        1e-5,
      );
    }
  });

  test.for([1, 2, 3])('is the same to the bit in any chunks (%i)', (seed) => {
    const [samples, plan] = [noise(seeded(seed), 20_000), planOf(0.023)];
    expectNear(spectraOf(chunksOf(samples, seed), plan, 44_100).data, spectraOf([samples], plan, 44_100).data, 0);
  });

  test.for([1, 220, 221, 1023])('of only %i samples is that of fft.js', (length) => {
    const [samples, plan] = [noise(seeded(1), length), planOf(0.023)];
    expectNear(spectraOf([samples], plan, 44_100).data, reference.stft(samples, plan, 44_100).to1DArray(), 1e-5);
  });

  test.for([8000, 44_100, 192_000])('at %i Hz puts a tone in its band and a click in its frame', (sampleRate) => {
    const plan = planOf(0.023);
    const band = TIMING_BANDS.findIndex(({ hz }) => hz > 2000);
    const tone = rowOf(spectraOf([sine(TIMING_BANDS[band].hz, sampleRate, sampleRate / 5)], plan, sampleRate), 20);
    expect(tone.indexOf(Math.max(...tone))).toBe(band);

    const click = new Float32Array(sampleRate / 5).with(sampleRate / 10, 1);
    const { data, columns } = spectraOf([click], plan, sampleRate);
    expect(Math.floor(data.indexOf(Math.max(...data)) / columns)).toBe(20);
  });
});

describe('decimation', () => {
  test.for([1, 2, 3, 4, 18])('by %i is the plain filter, in any chunks', (factor) => {
    const samples = noise(seeded(factor), 10_001);
    const decimator = new Decimator(factor);
    const chunked = chunksOf(samples, factor).flatMap((chunk) => [...decimator.push(chunk)]);
    expectNear(chunked, reference.decimate(samples, factor), 1e-5);
    expectNear(chunked, new Decimator(factor).push(samples), 0);
  });

  test('keeps a low tone with no delay, and takes 40 dB off one that would alias', () => {
    const settled = (hz: number) => new Decimator(4).push(sine(hz, 44_100, 4400)).subarray(10, 1000);
    expectNear(settled(1000), sine(1000, 11_025, 1000).subarray(10), 0.01);
    expect(Math.max(...settled(7000))).toBeLessThan(0.01);
  });
});

describe('band levels and novelty', () => {
  test.for([
    [1, 4],
    [3, 8],
    [1024, 12],
    [1025, 44],
    [2500, 20],
  ])('of %i frames × %i bands are those of ml-matrix', ([frames, bands]) => {
    const random = seeded(frames);
    const spectra = randomMatrix(random, frames, bands);
    const [gains, weights] = [new Float32Array(bands).map(() => 30 * random()), randomMatrix(random, 3, bands)];
    expectNear(bandLevels(spectra), reference.bandLevels(spectra), 1e-5);
    for (const lag of [1, 3])
      expectNear(
        novelty(spectra, gains, lag, weights).data,
        reference.novelty(spectra, gains, lag, weights).to1DArray(),
        1e-4,
      );
  });

  test('silence has no level, and added silence changes none', () => {
    const [spectra, padded] = [randomMatrix(seeded(1), 50, 8), matrix(3000, 8)];
    expect([...bandLevels(padded)]).toEqual(Array(8).fill(0));
    padded.data.set(spectra.data, 8 * 1000);
    expectNear(bandLevels(padded), bandLevels(spectra), 1e-5);
  });
});

describe('NMF', () => {
  function problem(rows: number, parts: number, columns: number) {
    const random = seeded(rows);
    const start = { activations: randomMatrix(random, rows, parts), templates: randomMatrix(random, parts, columns) };
    return { data: randomMatrix(random, rows, columns), start };
  }

  test.for([
    [1, 1, 1],
    [16, 8, 24],
    [37, 5, 19],
    [10, 11, 3],
  ])('of %i × %i × %i is that of ml-matrix', ([rows, parts, columns]) => {
    const { data, start } = problem(rows, parts, columns);
    const [learnt, expected] = [learnFactors(data, start, 12), reference.nmf(data, start, 12, true)];
    expectNear(learnt.activations.data, expected.activations.to1DArray(), 1e-4);
    expectNear(learnt.templates.data, expected.templates.to1DArray(), 1e-4);
    expectNear(
      fitActivations(data, start, 12).data,
      reference.nmf(data, start, 12, false).activations.to1DArray(),
      1e-4,
    );
  });

  test('keeps a masked activation at zero, and explains silence with none', () => {
    const { data, start } = problem(9, 3, 10);
    start.activations.data[4] = 0;
    expect(learnFactors(data, start, 20).activations.data[4]).toBe(0);
    const silent = learnFactors(matrix(9, 10), start, 20);
    expect(new Set([...silent.activations.data, ...silent.templates.data])).toEqual(new Set([0]));
  });
});

describe('leave-one-out ridge', () => {
  function problem(count: number) {
    const random = seeded(count);
    const views = [
      { points: randomMatrix(random, count, 13), linear: 0.5, radial: 0.5, falloff: 1.2 },
      {
        points: randomMatrix(random, count, 5),
        columnWeights: [1, 0.35, 0, 2, 1],
        linear: 0,
        radial: 0.5,
        falloff: 1.2,
      },
    ];
    const labels = new Float32Array(count).map((_, i) => Number(i % 3 === 0));
    return { views, labels, penalties: [...labels].map((_, i) => (i % 7 === 6 ? 1000 : 0.06)) };
  }

  test.for([2, 8, 21, 50])('of %i points is what leaving each one out gives', (count) => {
    const { views, penalties, labels } = problem(count);
    const { values, variances } = leaveOneOut(views, penalties)(labels);
    const expected = reference.ridgeWithoutEach(views, penalties, labels);
    const expectedValues = expected.map(({ value }) => value);
    expectNear(values, expectedValues, 1e-3);
    expectNear(
      variances,
      expected.map(({ variance }) => variance),
      2e-3,
    );
    expectNear(reference.ridgeByInverse(views, penalties, labels), expectedValues, 1e-8);
  });

  test('shows no point its own label, even after another job has used the memory', () => {
    const { views, penalties, labels } = problem(21);
    const predict = leaveOneOut(views, penalties);
    const before = predict(labels).values;
    bandLevels(randomMatrix(seeded(1), 1000, 16));
    const after = predict(labels.with(4, 1)).values;
    expect(after[4]).toBeCloseTo(before[4], 4);
    expect(after[5]).not.toBeCloseTo(before[5], 4);
  });
});

describe('a network', () => {
  const GRID: Shape = {
    input: { rows: 12, channels: 8 },
    layers: [
      {
        taps: [
          [-1, 0],
          [0, 0],
          [2, -1],
        ],
        channels: 16,
        rows: 12,
      },
      {
        taps: [
          [0, -5],
          [0, 0],
          [1, 7],
        ],
        channels: 8,
        rows: 8,
      },
      {
        taps: [
          [-2, 0],
          [0, 0],
        ],
        channels: 8,
        rows: 8,
      },
    ],
  };
  const networkOf = (shape: Shape) => ({
    shape,
    weights: noise(seeded(3), weightsBefore(shape)).map((weight) => weight / 5),
  });
  function levelsOf(frames: number) {
    const [levels, random] = [sharedBytes(frames, 96), seeded(4)];
    levels.data.set(levels.data.map(() => 256 * random()));
    return levels;
  }

  test('that is dense gives what the plain sums do, over several blocks', () => {
    const [network, examples] = [networkOf(denseShape(20, 12, 4)), randomMatrix(seeded(1), 601, 20)];
    expectNear(predict(network, examples).data, reference.network(network, examples), 1e-5);
  });

  test('over a grid gives what the plain sums do, however the frames are split up', () => {
    const [network, levels, context] = [networkOf(GRID), levelsOf(900), contextOf(GRID)];
    const [whole, split] = [sharedBytes(900, 64), sharedBytes(900, 64)];
    activate(network, levels, whole, 0, 900);
    for (const [from, to] of [
      [0, 1],
      [1, 433],
      [433, 900],
    ])
      activate(network, levels, split, from, to);
    expect(split).toEqual(whole);

    const padded = matrix(900 + 2 * context, 96);
    padded.data.set(
      Float32Array.from(levels.data, (byte) => byte * INPUT_PER_BYTE),
      96 * context,
    );
    const expected = reference.network(network, padded).slice(64 * context, -64 * context);
    // Half a byte's step, and a little for the fixed point.
    const errors = expected.map((logit, i) => Math.abs(logitOf(whole.data[i]) - logit));
    expect(Math.max(...errors)).toBeLessThan(0.75 * (logitOf(1) - logitOf(0)));
  });

  test('has the gradient that nudging each weight shows', () => {
    const [network, input] = [networkOf(GRID), randomMatrix(seeded(5), 6, 96)];
    const grid = new LearningGrid(network, input.rows);
    for (let frame = 0; frame < input.rows; frame++) {
      grid.arena.floats(grid.addressOf(0, frame), 96).set(rowOf(input, frame));
      grid.arena.floats(grid.slopes[2] + 4 * frame * grid.stride * 8, 64).fill(1);
    }
    grid.forward();
    grid.backward();
    const totalWith = (index: number, by: number) => {
      const weights = Array.from(network.weights, (weight, i) => weight + (i === index ? by : 0));
      return reference.network({ shape: GRID, weights }, input).reduce((total, value) => total + value);
    };
    expectNear(
      grid.gradient,
      Array.from(network.weights, (_, i) => (totalWith(i, 1e-6) - totalWith(i, -1e-6)) / 2e-6),
      1e-3,
    );
  });
});

test('log levels are the logarithm of each frame times its gain, held to a byte', () => {
  const spectra = randomMatrix(seeded(1), 900, 8);
  const gains = Float32Array.from({ length: 900 }, (_, frame) => 1.02 ** frame);
  const expected = Array.from(spectra.data, (amplitude, i) =>
    Math.min(255, 24 * Math.log(1 + gains[i >> 3] * amplitude)),
  );
  expectNear(logLevels(spectra, gains), expected, 0.002);
});
