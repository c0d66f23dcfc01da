// What studios, amplifiers and rooms do to a sound. Each works in place.
import { between, betweenRatios, type Random } from '../synth/random.js';
import { rmsOf, type Sound } from './sound.js';

type Signal = Pick<Sound, 'samples' | 'sampleRate'>;

/** A biquad from Bristow-Johnson's cookbook. `decibels` is a peak's height. */
export function filter(
  { samples, sampleRate }: Signal,
  kind: 'low' | 'high' | 'peak',
  hz: number,
  q = 0.7,
  decibels = 0,
): void {
  const angle = 2 * Math.PI * Math.min(0.47, hz / sampleRate);
  const [cos, alpha, gain] = [Math.cos(angle), Math.sin(angle) / (2 * q), 10 ** (decibels / 40)];
  const top = {
    low: [(1 - cos) / 2, 1 - cos, (1 - cos) / 2],
    high: [(1 + cos) / 2, -1 - cos, (1 + cos) / 2],
    peak: [1 + alpha * gain, -2 * cos, 1 - alpha * gain],
  }[kind];
  const [b0, b1, b2, a1, a2] = [...top, -2 * cos, 1 - alpha / gain].map((term) => term / (1 + alpha / gain));
  for (let i = 0, z1 = 0, z2 = 0; i < samples.length; i++) {
    // The small constant keeps a filter that rings into silence out of the slow, denormal numbers.
    const x = samples[i] + 1e-18;
    const y = b0 * x + z1;
    z1 = b1 * x - a1 * y + z2;
    z2 = b2 * x - a2 * y;
    samples[i] = y;
  }
}

export function equalise(signal: Signal, random: Random, mostDecibels: number): void {
  for (let band = 0; band < 3; band++) {
    const hz = betweenRatios(random, 60, 0.3 * signal.sampleRate);
    filter(signal, 'peak', hz, between(random, 0.4, 1.6), between(random, -mostDecibels, mostDecibels));
  }
}

export function overdrive(signal: Signal, random: Random): void {
  filter(signal, 'high', betweenRatios(random, 60, 400));
  const { samples } = signal;
  const [gain, bias] = [betweenRatios(random, 0.7, 15) / rmsOf(samples), between(random, 0, 0.4)];
  for (let i = 0; i < samples.length; i++) {
    const x = gain * samples[i] + bias;
    samples[i] = x / Math.sqrt(1 + x * x);
  }
  filter(signal, 'high', 70);
  filter(signal, 'low', between(random, 3000, 6000));
}

/** Parallel damped combs, after Schroeder. */
export function reverberate({ samples, sampleRate }: Signal, random: Random): void {
  const [dry, decaySeconds, wet] = [
    samples.slice(),
    betweenRatios(random, 0.25, 1.8),
    betweenRatios(random, 0.03, 0.2),
  ];
  for (let comb = 0; comb < 5; comb++) {
    const line = new Float32Array(Math.round(between(random, 0.017, 0.07) * sampleRate));
    const feedback = (comb % 2 ? 1 : -1) * 0.001 ** (line.length / sampleRate / decaySeconds);
    for (let i = 0, at = 0, damped = 0; i < samples.length; i++, at = at + 1 === line.length ? 0 : at + 1) {
      damped += 0.6 * (line[at] - damped);
      samples[i] += wet * damped;
      line[at] = dry[i] + feedback * damped + 1e-18;
    }
  }
}

export function compress({ samples, sampleRate }: Signal, random: Random): void {
  const threshold = betweenRatios(random, 0.3, 3) * rmsOf(samples);
  const attack = 1 / (betweenRatios(random, 0.0005, 0.01) * sampleRate);
  const release = 1 / (betweenRatios(random, 0.04, 0.25) * sampleRate);
  for (let i = 0, level = 0; i < samples.length; i++) {
    const size = Math.abs(samples[i]) + 1e-9;
    level += (size > level ? attack : release) * (size - level);
    samples[i] /= threshold + level;
  }
}

export function addNoise({ samples }: Signal, random: Random, decibels: number): void {
  const [gain, dullness] = [3 * rmsOf(samples) * 10 ** (decibels / 20), betweenRatios(random, 0.02, 0.6)];
  for (let i = 0, dull = 0; i < samples.length; i++) {
    const white = random() - 0.5;
    dull += dullness * (white - dull);
    samples[i] += gain * (dull / Math.sqrt(dullness) + 0.1 * white);
  }
}

/** A fade-out, or a quiet passage, over the end of the sound. */
export function fade({ samples }: Signal, random: Random): void {
  const from = Math.round(between(random, 0.3, 0.7) * samples.length);
  const step = 10 ** (-between(random, 20, 65) / 20 / (samples.length - from));
  for (let i = from, gain = 1; i < samples.length; i++, gain *= step) samples[i] *= gain;
}
