// Synthetic audio, from alphaTab's synthesiser and the soundfont that comes with it. It tests plumbing, not accuracy.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Logger, LogLevel } from '@coderline/alphatab';
import { wavOf } from '../../src/audio/write-wav.js';
import { DEAD_NOTE_SECONDS, synthesise } from '../../src/score/synthesise.js';
import { peakOf } from '../../src/stats.js';
import type { PlayedTrack } from './perform.js';

Logger.logLevel = LogLevel.None;

/** The rate of the soundfont's own samples. */
export const SAMPLE_RATE = 22_050;

/** Below this rate the synthesiser's own filters are unstable. */
const SYNTH_RATE = 2 * SAMPLE_RATE;
const ANTI_ALIAS_HZ = 10_000;
const PEAK = 0.8;
/** Keeps a filter that rings into silence out of the slow, denormal numbers. */
const DENORMAL_GUARD = 1e-20;

/** Mono samples of these tracks played together.  */
export function render(tracks: readonly PlayedTrack[], seconds: number): Float32Array {
  const soundFont = readFileSync(createRequire(import.meta.url).resolve('@coderline/alphatab/soundfont/sonivox.sf2'));
  const sounded = tracks.map((track) => ({
    ...track,
    notes: track.notes.map((note) => ({
      ...note,
      lengthSeconds: note.dead ? DEAD_NOTE_SECONDS : note.endSeconds - note.seconds,
    })),
  }));
  const samples = new Float32Array(2 * Math.round(seconds * SAMPLE_RATE));
  let length = 0;
  for (const stereo of synthesise(sounded, seconds, { soundFont, sampleRate: SYNTH_RATE })) {
    for (let i = 0; i < stereo.length && length < samples.length; i += 2) samples[length++] = stereo[i] + stereo[i + 1];
    if (length === samples.length) break;
  }
  lowPass(samples, ANTI_ALIAS_HZ / SYNTH_RATE);
  for (let i = 0; 2 * i < samples.length; i++) samples[i] = samples[2 * i];
  return samples.slice(0, samples.length / 2);
}

/** A WAV file of the samples, at a level that does not clip. */
export const wavFile = (samples: Float32Array): Buffer => wavOf(samples, SAMPLE_RATE, PEAK / (peakOf(samples) || 1));

export function lowPassed(samples: Float32Array, hz: number): Float32Array {
  const output = samples.slice();
  lowPass(output, hz / SAMPLE_RATE);
  return output;
}

/** An eighth-order Butterworth filter, as four biquads, in place. */
function lowPass(samples: Float32Array, cyclesPerSample: number): void {
  const angle = 2 * Math.PI * cyclesPerSample;
  for (const pole of [1, 3, 5, 7]) {
    const alpha = Math.sin(angle) * Math.cos((pole * Math.PI) / 16);
    const [b, a1, a2] = [(1 - Math.cos(angle)) / 2, -2 * Math.cos(angle), 1 - alpha].map((term) => term / (1 + alpha));
    for (let i = 0, z1 = 0, z2 = 0; i < samples.length; i++) {
      const x = samples[i] + DENORMAL_GUARD;
      const y = b * x + z1;
      z1 = 2 * b * x - a1 * y + z2;
      z2 = b * x - a2 * y;
      samples[i] = y;
    }
  }
}
