// Plays notes on a kit of real or made-up drums, and the sounds of a crowd that might be taken for them.
import { type DrumFamily, drumFamily } from '../../src/score/drums.js';
import { bell, between, betweenRatios, pick, type Random } from '../synth/random.js';
import { filter } from './effects.js';
import type { PlayedNote } from './sound.js';
import { KIT_RATE, madeStrokes, type Strokes } from './strokes.js';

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
  const cymbals = betweenRatios(random, 0.06, 2.5);
  const drums = new Map(
    [...new Set(notes.map((note) => note.pitch))].map((pitch) => {
      const strokes = sampled?.(pitch) ?? madeStrokes(pitch, random);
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

/** The hisses of speech. They are as bright as a hat, but swell where it is struck. */
export function sibilants(seconds: number, random: Random): Float32Array {
  const samples = new Float32Array(Math.round(seconds * KIT_RATE));
  for (let from = 0; from < samples.length; from += Math.round(between(random, 0.17, 0.7) * KIT_RATE)) {
    const [length, gain] = [betweenRatios(random, 0.04, 0.17) * KIT_RATE, betweenRatios(random, 0.3, 1)];
    for (let i = 0; i < length && from + i < samples.length; i++)
      samples[from + i] = gain * Math.sin((Math.PI * i) / length) * (random() - 0.5);
  }
  filter({ samples, sampleRate: KIT_RATE }, 'high', betweenRatios(random, 200, 5000));
  filter({ samples, sampleRate: KIT_RATE }, 'low', betweenRatios(random, 6000, 16_000));
  return samples;
}
