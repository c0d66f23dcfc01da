// Audio whose notes are known, and the ways to cut and mix it that keep them known.
import type { DrumSound, Player } from '../../src/check/listen/networks.js';
import type { Note } from '../../src/score/ir.js';

export interface PlayedNote extends Pick<Note, 'pitch' | 'ghost' | 'dead' | 'glide'> {
  readonly seconds: number;
  readonly endSeconds: number;
  /** Where a steady clock puts its written position. */
  readonly gridSeconds: number;
}

export interface PlayedPart {
  readonly player: Player | 'drums';
  readonly notes: readonly PlayedNote[];
  /** How far from the truth a note's time may be. */
  readonly slackSeconds: number;
  /** Whether its annotation has many slips. */
  readonly rough?: boolean;
}

export interface Sound {
  readonly samples: Float32Array;
  readonly sampleRate: number;
  readonly parts: readonly PlayedPart[];
  /** Who else may be playing, beyond the parts. */
  readonly unknown: readonly (Player | DrumSound)[];
}

export const secondsOf = ({ samples, sampleRate }: Sound): number => samples.length / sampleRate;

export interface Cut {
  readonly fromSeconds: number;
  readonly seconds: number;
  readonly sampleRate: number;
  /** It is played back this much higher, and faster. */
  readonly semitones: number;
}

export function excerpt(sound: Sound, { fromSeconds, seconds, sampleRate, semitones }: Cut): Sound {
  const speed = 2 ** (semitones / 12);
  const [source, step] = [sound.samples, (speed * sound.sampleRate) / sampleRate];
  const samples = new Float32Array(Math.round(seconds * sampleRate));
  for (
    let i = 0, place = fromSeconds * sound.sampleRate;
    i < samples.length && place < source.length - 2;
    i++, place += step
  ) {
    if (place < 1) continue;
    const at = Math.floor(place);
    const x = place - at;
    const a = source[at - 1];
    const b = source[at];
    const c = source[at + 1];
    const d = source[at + 2];
    samples[i] = b + 0.5 * x * (c - a + x * (2 * a - 5 * b + 4 * c - d + x * (3 * (b - c) + d - a)));
  }
  const timeOf = (at: number): number => (at - fromSeconds) / speed;
  const parts = sound.parts.map((part) => ({
    ...part,
    notes: part.notes
      .map((note) => ({
        ...note,
        pitch: note.pitch + (part.player === 'drums' ? 0 : Math.round(semitones)),
        seconds: timeOf(note.seconds),
        endSeconds: timeOf(note.endSeconds),
        gridSeconds: timeOf(note.gridSeconds),
      }))
      .filter((note) => note.endSeconds > 0 && note.seconds < seconds),
  }));
  return { samples, sampleRate, parts, unknown: sound.unknown };
}

export function rmsOf(samples: Float32Array): number {
  let [squares, count] = [0, 0];
  for (let i = 0; i < samples.length; i += 7) {
    squares += samples[i] * samples[i];
    if (samples[i]) count++;
  }
  return Math.sqrt(squares / (count || 1)) || 1;
}

/** Sounds of one length and rate, each at its decibels from an even level. */
export function mixed(sounds: readonly (readonly [sound: Sound, decibels: number])[]): Sound {
  const samples = new Float32Array(sounds[0][0].samples.length);
  for (const [{ samples: own }, decibels] of sounds) {
    const gain = (0.1 * 10 ** (decibels / 20)) / rmsOf(own);
    for (let i = 0; i < samples.length; i++) samples[i] += gain * own[i];
  }
  return {
    samples,
    sampleRate: sounds[0][0].sampleRate,
    parts: sounds.flatMap(([sound]) => sound.parts),
    unknown: sounds.flatMap(([sound]) => sound.unknown),
  };
}

/** The same sound, with nothing in it to be heard as a note: what a separator leaves of the other instruments. */
export const asBleed = (sound: Sound): Sound => ({ ...sound, parts: [], unknown: [] });
