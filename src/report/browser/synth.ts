// Notes to sound, with alphaTab's synthesiser.

import { midi, synth } from '@coderline/alphatab';
import { gunzipSync } from 'fflate';
import { DRUM_CHANNEL } from '../../score/drums.js';
import type { Track } from '../../score/ir.js';
import { BLOCK } from '../data.js';
import type { Stretch } from '../spots.js';
import { TAPE_HZ } from '../tape/format.js';
import { bytesOf, once } from './dom.js';

/** At this tempo a tick is half a millisecond. */
const BPM = 125;
const TICKS_PER_SECOND = 2000;
const DEAD_NOTE_SECONDS = 0.03;
const CHUNK_MS = 500;

const soundFont = once(() => gunzipSync(bytesOf(BLOCK.soundFont)));

export type Timing = (quarter: number) => number;

function midiOf(tracks: readonly Track[], secondsAt: Timing, { fromSeconds, toSeconds }: Stretch): midi.MidiFile {
  const file = new midi.MidiFile();
  const handler = new midi.AlphaSynthMidiFileHandler(file);
  const tickOf = (seconds: number): number => Math.max(0, Math.round((seconds - fromSeconds) * TICKS_PER_SECOND));
  handler.addTempo(0, BPM);
  const notes = tracks.flatMap(({ kind, program = 0, notes: written }, i) => {
    const channel = kind === 'drums' ? DRUM_CHANNEL : i + Number(i >= DRUM_CHANNEL);
    handler.addProgramChange(0, 0, channel, kind === 'drums' ? 0 : program);
    return written.flatMap((note) => {
      const start = secondsAt(note.quarter);
      const end = note.dead ? start + DEAD_NOTE_SECONDS : secondsAt(note.quarter + note.quarters);
      const isHeld = kind === 'pitched' && end > fromSeconds + 0.15;
      return (start >= fromSeconds || isHeld) && start < toSeconds ? { ...note, channel, start, end } : [];
    });
  });
  for (const { start, end, pitch, velocity, channel } of notes.sort((a, b) => a.start - b.start)) {
    handler.addNote(0, tickOf(start), Math.max(20, tickOf(end) - tickOf(start)), pitch, velocity, channel);
  }
  handler.addRest(0, tickOf(toSeconds), 0);
  return file;
}

/** The tracks over a stretch of their clock, as mono chunks that are made as they are asked for. */
export function* synthesised(tracks: readonly Track[], secondsAt: Timing, stretch: Stretch): Generator<Float32Array> {
  const options = Object.assign(new synth.AudioExportOptions(), {
    sampleRate: TAPE_HZ,
    metronomeVolume: 0,
    soundFonts: [soundFont()],
  });
  const exporter = synth.AlphaSynth.prototype.exportAudio(options, midiOf(tracks, secondsAt, stretch), [], new Map());
  for (let chunk = exporter.render(CHUNK_MS); chunk; chunk = exporter.render(CHUNK_MS)) {
    const stereo = chunk.samples;
    yield new Float32Array(stereo.length / 2).map((_, i) => (stereo[2 * i] + stereo[2 * i + 1]) / 2);
  }
}
