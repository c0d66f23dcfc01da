// Synthetic audio, from alphaTab's synthesiser and the soundfont that comes with it. It tests plumbing, not accuracy.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Logger, LogLevel, midi, synth } from '@coderline/alphatab';
import { wavOf } from '../../src/audio/write-wav.js';
import { DRUM_CHANNEL } from '../../src/score/drums.js';
import { peakOf } from '../../src/stats.js';
import type { PlayedNote, PlayedTrack } from './perform.js';

Logger.logLevel = LogLevel.None;

/** The rate of the soundfont's own samples. */
export const SAMPLE_RATE = 22_050;

/** Below this rate the synthesiser's own filters are unstable. */
const SYNTH_RATE = 2 * SAMPLE_RATE;
const ANTI_ALIAS_HZ = 10_000;
const BPM = 125;
const TICKS_PER_SECOND = (960 * BPM) / 60;
const DEAD_NOTE_SECONDS = 0.03;
const CHUNK_MS = 5000;
const PEAK = 0.8;
/** Keeps a filter that rings into silence out of the slow, denormal numbers. */
const DENORMAL_GUARD = 1e-20;

/** Mono samples of these tracks played together. At most 15 of them may be pitched. */
export function render(tracks: readonly PlayedTrack[], seconds: number): Float32Array {
  const options = Object.assign(new synth.AudioExportOptions(), {
    sampleRate: SYNTH_RATE,
    metronomeVolume: 0,
    soundFonts: [readFileSync(createRequire(import.meta.url).resolve('@coderline/alphatab/soundfont/sonivox.sf2'))],
  });
  // Exporting uses nothing of a synthesiser but its soundfont, which the options give, so none is set up.
  const exporter = synth.AlphaSynth.prototype.exportAudio(options, midiOf(tracks, seconds), [], new Map());
  const samples = new Float32Array(2 * Math.round(seconds * SAMPLE_RATE));
  let length = 0;
  for (let chunk = exporter.render(CHUNK_MS); chunk && length < samples.length; chunk = exporter.render(CHUNK_MS)) {
    const stereo = chunk.samples;
    for (let i = 0; i < stereo.length && length < samples.length; i += 2) samples[length++] = stereo[i] + stereo[i + 1];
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

function midiOf(tracks: readonly PlayedTrack[], seconds: number): midi.MidiFile {
  const file = new midi.MidiFile();
  const handler = new midi.AlphaSynthMidiFileHandler(file);
  const tickOf = (time: number): number => Math.round(time * TICKS_PER_SECOND);
  handler.addTempo(0, BPM);
  let pitched = 0;
  const notes = tracks.flatMap(({ kind, program = 0, notes: played }): (PlayedNote & { channel: number })[] => {
    if (pitched === DRUM_CHANNEL) pitched++;
    const channel = kind === 'drums' ? DRUM_CHANNEL : pitched++;
    handler.addProgramChange(0, 0, channel, kind === 'drums' ? 0 : program);
    return played.map((note) => ({ ...note, channel }));
  });
  // The file keeps its events sorted by insertion, which is quick only when they come nearly in order.
  for (const note of notes.sort((a, b) => a.seconds - b.seconds)) {
    const length = note.dead ? DEAD_NOTE_SECONDS : note.endSeconds - note.seconds;
    handler.addNote(0, tickOf(note.seconds), tickOf(length), note.pitch, note.velocity, note.channel);
  }
  handler.addRest(0, tickOf(seconds), 0);
  return file;
}
