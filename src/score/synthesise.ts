// Notes to sound, with alphaTab's synthesiser. It runs in Node and in a page.
import { midi, synth } from '@coderline/alphatab';
import { DRUM_CHANNEL } from './drums.js';
import { MODEL_TICKS_PER_QUARTER } from './guitar-pro/rhythm.js';
import type { Note, Track } from './ir.js';

export interface SoundedNote extends Pick<Note, 'pitch' | 'velocity'> {
  readonly seconds: number;
  readonly lengthSeconds: number;
}

export interface SoundedTrack extends Pick<Track, 'kind' | 'program'> {
  readonly notes: readonly SoundedNote[];
}

/** How long a muted stroke sounds. */
export const DEAD_NOTE_SECONDS = 0.03;
/** At this tempo a tick is half a millisecond. */
const BPM = 125;
const TICKS_PER_SECOND = (MODEL_TICKS_PER_QUARTER * BPM) / 60;
const CHUNK_MS = 500;

const tickOf = (seconds: number): number => Math.round(seconds * TICKS_PER_SECOND);

function midiOf(tracks: readonly SoundedTrack[], endSeconds: number): midi.MidiFile {
  const file = new midi.MidiFile();
  const handler = new midi.AlphaSynthMidiFileHandler(file);
  handler.addTempo(0, BPM);
  let pitched = 0;
  const notes = tracks.flatMap(({ kind, program = 0, notes: own }) => {
    if (pitched === DRUM_CHANNEL) pitched++;
    const channel = kind === 'drums' ? DRUM_CHANNEL : pitched++;
    handler.addProgramChange(0, 0, channel, kind === 'drums' ? 0 : program);
    return own.map((note) => ({ ...note, channel }));
  });
  // The file keeps its events sorted by insertion, which is quick only when they come nearly in order.
  for (const { seconds, lengthSeconds, pitch, velocity, channel } of notes.sort((a, b) => a.seconds - b.seconds)) {
    handler.addNote(0, tickOf(seconds), tickOf(lengthSeconds), pitch, velocity, channel);
  }
  handler.addRest(0, tickOf(endSeconds), 0);
  return file;
}

/** The tracks up to `endSeconds` at least, as chunks of interleaved stereo that are made as they are asked for. */
export function* synthesise(
  tracks: readonly SoundedTrack[],
  endSeconds: number,
  { soundFont, sampleRate }: { readonly soundFont: Uint8Array; readonly sampleRate: number },
): Generator<Float32Array> {
  const options = Object.assign(new synth.AudioExportOptions(), {
    sampleRate,
    metronomeVolume: 0,
    soundFonts: [soundFont],
  });
  // Exporting uses nothing of a synthesiser but its soundfont, which the options give, so none is set up.
  const exporter = synth.AlphaSynth.prototype.exportAudio(options, midiOf(tracks, endSeconds), [], new Map());
  for (let chunk = exporter.render(CHUNK_MS); chunk; chunk = exporter.render(CHUNK_MS)) yield chunk.samples;
}
