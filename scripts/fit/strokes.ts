// Drums and cymbals that no one has built: decaying partials and bands of noise, drawn from the ranges of real ones.
import { drumFamily } from '../../src/score/drums.js';
import { range } from '../../src/stats.js';
import { bell, between, betweenRatios, type Random, seeded } from '../synth/random.js';
import { filter } from './effects.js';
import { rmsOf } from './sound.js';

export const KIT_RATE = 44_100;

/** Some takes of one drum, each with an RMS of 1 at its start. */
export type Strokes = readonly Float32Array[];

/** One ingredient of a stroke. With no `partials` it is noise. */
interface Layer {
  /** Where its spectrum peaks, and the decibels an octave by which it falls below and above that. */
  readonly shape: readonly [peakHz: number, below: number, above: number];
  readonly decibels: number;
  /** At the peak. Lower sounds last longer. */
  readonly decaySeconds: number;
  readonly swellSeconds?: number;
  readonly partials?: readonly [lowestHz: number, highestHz: number, count: number];
  /** How sharp its partials start, as a share of their frequency. */
  readonly sweep?: number;
}

function layersOf(pitch: number, random: Random): Layer[] {
  const some = (least: number, most: number): number => betweenRatios(random, least, most);
  const any = (least: number, most: number): number => between(random, least, most);
  const stick = (decibels: number): Layer => ({
    shape: [some(1000, 7000), any(0, 6), any(2, 12)],
    decibels,
    decaySeconds: some(0.003, 0.012),
  });
  const head = (hz: number, decaySeconds: number): Layer => ({
    shape: [hz, 0, any(6, 22)],
    decibels: 0,
    decaySeconds,
    partials: [hz, 3.5 * hz, 5],
    sweep: some(0.02, hz < 100 ? 1.2 : 0.3),
  });
  const thud = (hz: number, decibels: number): Layer => ({
    shape: [hz, any(3, 12), any(4, 10)],
    decibels,
    decaySeconds: some(0.015, 0.06),
  });
  const wires = (decibels: number): Layer => ({
    shape: [some(700, 6000), any(0, 5), any(2, 12)],
    decibels,
    decaySeconds: some(0.03, 0.11),
  });
  function cymbal(
    peakHz: number,
    below: number,
    decaySeconds: number,
    ringDecibels: number,
    swellSeconds = 0,
  ): Layer[] {
    const shape = [peakHz, below, any(1, 14)] as const;
    return [
      { shape, decibels: 0, decaySeconds, swellSeconds },
      {
        shape,
        decibels: ringDecibels,
        decaySeconds: some(1, 1.8) * decaySeconds,
        partials: [some(220, 600), 15_000, 28],
      },
    ];
  }
  switch (drumFamily(pitch)) {
    case 'kick':
      return [
        head(some(42, 90), some(0.025, 0.7)),
        thud(some(60, 140), any(-18, 0)),
        stick(any(-38, -5)),
        wires(any(-70, -28)),
      ];
    case 'snare':
      return pitch === 37
        ? [
            { ...head(some(350, 900), some(0.008, 0.04)), sweep: 0 },
            thud(some(500, 1800), any(-10, 3)),
            stick(any(-8, 6)),
            wires(any(-30, -12)),
          ]
        : [
            head(some(150, 330), some(0.02, 0.08)),
            {
              shape: [500, 3, 6],
              decibels: any(-32, -8),
              decaySeconds: some(0.06, 0.3),
              partials: [some(280, 700), 1800, 4],
            },
            wires(any(-14, 8)),
            stick(any(-15, 3)),
          ];
    case 'tom':
      return [
        head(some(70, 140) * 2 ** ((pitch - 41) / 8), some(0.06, 0.6)),
        thud(some(150, 700), any(-22, -4)),
        stick(any(-28, 0)),
        wires(any(-50, -16)),
      ];
    case 'hat':
      return pitch === 46
        ? [
            ...cymbal(some(4000, 11_000), any(3, 12), some(0.12, 0.7), any(-14, 0), some(0.0005, 0.015)),
            stick(any(-20, 2)),
          ]
        : [
            ...cymbal(
              some(4000, 12_000),
              any(2, 12),
              some(0.012, 0.075),
              any(-16, 0),
              pitch === 44 ? some(0.002, 0.01) : 0,
            ),
            pitch === 44 ? thud(some(80, 400), any(-25, -3)) : stick(any(-16, 4)),
          ];
    case 'ride': {
      const wash = cymbal(some(3000, 9000), any(0, 7), some(0.5, 1.8), any(-4, 12));
      return [...wash, { ...wash[0], decibels: any(0, 14), decaySeconds: some(0.015, 0.12) }, stick(any(-4, 14))];
    }
    case 'crash':
      return [
        ...cymbal(some(2200, 6500), any(0, 6), some(0.4, 1.3), any(-14, 0), some(0.002, 0.04)),
        stick(any(-20, 0)),
      ];
    default:
      return pitch === 56
        ? [{ ...head(some(420, 850), some(0.03, 0.15)), shape: [700, 0, any(0, 8)], sweep: 0 }, stick(any(-15, 0))]
        : cymbal(some(7000, 13_000), any(12, 24), some(0.04, 0.13), any(0, 10), some(0.001, 0.012));
  }
}

const LONGEST_SECONDS = 2.5;
const NOISE_HZ = range(10).map((band) => 50 * 1.88 ** band);
let noiseBands: Float32Array[] | undefined;

function noiseAround(hz: number): Float32Array {
  const random = seeded(Math.round(hz));
  const samples = Float32Array.from({ length: 2 * LONGEST_SECONDS * KIT_RATE }, () => random() - 0.5);
  for (const kind of ['high', 'low', 'high', 'low'] as const)
    filter({ samples, sampleRate: KIT_RATE }, kind, kind === 'high' ? hz / 1.37 : hz * 1.37);
  const level = rmsOf(samples);
  return samples.map((sample) => sample / level);
}

/** Where a sound has fallen by 70 dB. */
const lengthOf = (decaySeconds: number): number => Math.round(Math.min(LONGEST_SECONDS, 8 * decaySeconds) * KIT_RATE);

function addPartial(samples: Float32Array, hz: number, gain: number, decaySeconds: number, sweep: number): void {
  const [turn, keep] = [(2 * Math.PI * hz) / KIT_RATE, Math.exp(-1 / (decaySeconds * KIT_RATE))];
  const length = Math.min(samples.length, lengthOf(decaySeconds));
  for (let i = 0, size = gain, x = 1, y = 0, sharp = sweep, step = 0; i < length; i++, size *= keep) {
    if (!i || sharp > 1e-4) step = 2 * Math.sin((turn * (1 + sharp)) / 2);
    if (sharp > 1e-4) sharp *= 0.9985;
    x -= step * y;
    y += step * x;
    samples[i] += size * y;
  }
}

function addDecaying(samples: Float32Array, sound: Float32Array, gain: number, decaySeconds = Infinity): void {
  const keep = Math.exp(-1 / (decaySeconds * KIT_RATE));
  const length = Math.min(samples.length, sound.length, lengthOf(decaySeconds));
  for (let i = 0, size = gain; i < length; i++, size *= keep) samples[i] += size * sound[i];
}

/** Scales a stroke, in place, to an RMS of 1 at its start. */
export function levelled(stroke: Float32Array): Float32Array {
  const gain = 1 / rmsOf(stroke.subarray(0, 1500));
  for (let i = 0; i < stroke.length; i++) stroke[i] *= gain;
  return stroke;
}

function soundOf({ shape, decaySeconds, swellSeconds = 0, partials, sweep = 0 }: Layer, random: Random): Float32Array {
  const [peakHz, below, above] = shape;
  const [samples, damping] = [new Float32Array(lengthOf(2 * decaySeconds)), between(random, 0, 0.45)];
  const gainAt = (hz: number, spreadDecibels: number): number =>
    10 ** (((hz < peakHz ? below : -above) * Math.log2(hz / peakHz) + spreadDecibels * bell(random)) / 20);
  const decayAt = (hz: number): number => decaySeconds * Math.min(2, (peakHz / hz) ** damping);
  noiseBands ??= NOISE_HZ.map(noiseAround);
  if (partials) {
    const [lowestHz, highestHz, count] = partials;
    for (const partial of range(count)) {
      const hz = partial ? betweenRatios(random, 1.3 * lowestHz, highestHz) : lowestHz;
      addPartial(
        samples,
        hz,
        gainAt(hz, partial ? 5 : 0),
        decayAt(hz) * (partial ? between(random, 0.4, 1.2) : 1),
        sweep,
      );
    }
  } else {
    for (const [band, hz] of NOISE_HZ.entries())
      addDecaying(
        samples,
        noiseBands[band].subarray(random() * LONGEST_SECONDS * KIT_RATE),
        gainAt(hz, 2.5),
        decayAt(hz),
      );
  }
  levelled(samples);
  for (let i = 0, swell = swellSeconds * KIT_RATE; i < swell; i++) samples[i] *= i / swell;
  for (let i = 0, fall = samples.length / 3; i < fall; i++) samples[samples.length - 1 - i] *= i / fall;
  return samples;
}

const TAKES = 3;

/** No two takes have their ingredients in quite the same balance. */
export function madeStrokes(pitch: number, random: Random): Strokes {
  const own = layersOf(pitch, random);
  const { shape, decibels } = own[own.length - 1];
  const room = {
    shape,
    decibels: decibels - between(random, 14, 40),
    decaySeconds: between(random, 0.04, 0.16),
    swellSeconds: 0.01,
  };
  const layers = [...own, room];
  const sounds = layers.map((layer) => soundOf(layer, random));
  return range(TAKES).map(() => {
    const stroke = new Float32Array(Math.max(...sounds.map(({ length }) => length)));
    for (const [i, sound] of sounds.entries())
      addDecaying(stroke, sound, 10 ** ((layers[i].decibels + 2 * bell(random)) / 20));
    return levelled(stroke);
  });
}
