// Drum kits that no one has built: decaying partials and filtered noise, with random tunings.
import { type DrumFamily, drumFamily } from '../../src/score/drums.js';
import { range } from '../../src/stats.js';
import { bell, between, betweenRatios, pick, type Random } from '../synth/random.js';
import { filter } from './effects.js';
import { type PlayedNote, rmsOf } from './sound.js';

export const KIT_RATE = 44_100;

interface Recipe {
  /** The partials' range, count and decay, and how far they fall in pitch at the stroke. */
  readonly tone: readonly [lowHz: number, highHz: number, count: number, decaySeconds: number, sweep: number];
  readonly noise: readonly [lowHz: number, highHz: number, decaySeconds: number, level: number];
}

function recipeOf(pitch: number, some: (least: number, most: number) => number): Recipe {
  const cymbal = (lowHz: number, decaySeconds: number, noise: number): Recipe => ({
    tone: [lowHz, 14_000, 40, decaySeconds, 0],
    noise: [1.3 * lowHz, some(9000, 18_000), decaySeconds, noise],
  });
  const hz = { kick: some(40, 95), snare: some(150, 340), tom: some(75, 115) * 2 ** ((pitch - 41) / 8) };
  switch (drumFamily(pitch)) {
    case 'kick':
      return {
        tone: [hz.kick, hz.kick, 1, some(0.02, 0.35), some(0.1, 2)],
        noise: [500, some(1500, 7000), 0.006, some(0.01, 0.5)],
      };
    case 'snare':
      return {
        tone: [hz.snare, 2 * hz.snare, 3, some(0.02, 0.07), 0.2],
        noise: [some(100, 1200), some(5000, 20_000), some(0.03, 0.1), some(0.5, 5)],
      };
    case 'tom':
      return {
        tone: [hz.tom, 1.7 * hz.tom, 3, some(0.06, 0.35), 0.25],
        noise: [some(200, 800), some(2500, 9000), some(0.008, 0.05), some(0.03, 0.6)],
      };
    case 'hat':
      return cymbal(some(3000, 7000), pitch === 46 ? some(0.15, 0.4) : some(0.012, 0.05), some(0.7, 4));
    case 'ride':
      return cymbal(some(1800, 4000), some(0.35, 0.9), some(0.1, 0.6));
    case 'crash':
      return cymbal(some(500, 2000), some(0.5, 1), some(1, 3));
    default:
      return pitch === 56
        ? { tone: [some(450, 850), 2600, 4, some(0.03, 0.1), 0], noise: [1000, 8000, 0.004, 0.2] }
        : { tone: [some(5000, 7000), 13_000, 10, some(0.05, 0.12), 0], noise: [6000, 15_000, 0.05, 0.3] };
  }
}

function strokeOf({ tone: [lowHz, highHz, count, toneSeconds, sweep], noise }: Recipe, random: Random): Float32Array {
  const length = Math.round(Math.min(2, 6 * Math.max(toneSeconds, noise[2])) * KIT_RATE);
  const [tone, hiss] = [new Float32Array(length), new Float32Array(length)];
  for (const partial of range(count)) {
    const turn = (2 * Math.PI * (partial ? betweenRatios(random, lowHz, highHz) : lowHz)) / KIT_RATE;
    const keep = Math.exp(-1 / (toneSeconds * between(random, 0.6, 1.3) * KIT_RATE));
    for (
      let i = 0, size = partial ? random() : 1, x = 1, y = 0, sharp = sweep, step = 0;
      i < length;
      i++, size *= keep
    ) {
      if (!i || sharp > 1e-4) step = 2 * Math.sin((turn * (1 + sharp)) / 2);
      if (sharp > 1e-4) sharp *= 0.9985;
      x -= step * y;
      y += step * x;
      tone[i] += size * y;
    }
  }
  // A stick's click rides on the wash.
  for (let i = 0; i < length; i++)
    hiss[i] = (random() - 0.5) * (Math.exp(-i / (noise[2] * KIT_RATE)) + Math.exp(-i / 300));
  filter({ samples: hiss, sampleRate: KIT_RATE }, 'high', noise[0]);
  filter({ samples: hiss, sampleRate: KIT_RATE }, 'low', noise[1]);
  const [toneGain, hissGain] = [tone, hiss].map((own) => 1 / rmsOf(own.subarray(0, 1500)) / Math.hypot(1, noise[3]));
  return tone.map(
    (sample, i) => (toneGain * sample + noise[3] * hissGain * hiss[i]) * Math.min(1, (length - i) / (length / 3)),
  );
}

/** Some takes of one drum, each with an RMS of 1 at its start. */
export type Strokes = readonly Float32Array[];

const LEVELS: Record<DrumFamily, number> = {
  kick: 1,
  snare: 0.8,
  tom: 0.8,
  hat: 0.12,
  ride: 0.1,
  crash: 0.25,
  percussion: 0.25,
};

/** `sampled` may give real strokes for a drum. */
export function playKit(
  notes: readonly PlayedNote[],
  seconds: number,
  random: Random,
  sampled?: (pitch: number) => Strokes | undefined,
): Float32Array {
  const samples = new Float32Array(Math.round(seconds * KIT_RATE));
  const cymbals = betweenRatios(random, 0.08, 2.5);
  const drums = new Map(
    [...new Set(notes.map((note) => note.pitch))].map((pitch) => {
      const strokes = sampled?.(pitch) ?? [
        strokeOf(
          recipeOf(pitch, (least, most) => betweenRatios(random, least, most)),
          random,
        ),
      ];
      const level = LEVELS[drumFamily(pitch)];
      return [pitch, { strokes, level: level * (level < 0.5 ? cymbals : 1) * Math.exp(0.5 * bell(random)) }];
    }),
  );
  for (const [index, { pitch, seconds: at, ghost }] of notes.entries()) {
    const { strokes, level } = drums.get(pitch) as { strokes: Strokes; level: number };
    const [first, stroke] = [Math.round(at * KIT_RATE), pick(random, strokes)];
    const gain = level * Math.exp(0.3 * bell(random)) * (ghost ? betweenRatios(random, 0.06, 0.45) : 1);
    const closing = pitch === 46 ? notes.slice(index + 1).find((next) => drumFamily(next.pitch) === 'hat') : undefined;
    const length = Math.min(stroke.length, samples.length - first, ((closing?.seconds ?? Infinity) - at) * KIT_RATE);
    for (let i = 0; i < length; i++) samples[first + i] += gain * stroke[i];
  }
  return samples;
}

/** Hands at random times, from a few to a crowd. */
export function applause(seconds: number, random: Random): Float32Array {
  const samples = new Float32Array(Math.round(seconds * KIT_RATE));
  for (let claps = betweenRatios(random, 12, 300) * seconds; claps > 0; claps--) {
    const [first, gain] = [Math.floor(random() * (samples.length - 1500)), random() ** 2];
    for (let i = 0, size = gain; i < 1500; i++, size *= 0.996) samples[first + i] += size * (random() - 0.5);
  }
  filter({ samples, sampleRate: KIT_RATE }, 'high', between(random, 200, 900));
  filter({ samples, sampleRate: KIT_RATE }, 'low', between(random, 2500, 12_000));
  return samples;
}
