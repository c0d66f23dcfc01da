// Sets of pitch classes as 12-bit masks: bit 0 is C.
import type { Chord, Note } from '../score/ir.js';

export type Tones = number;

export const PITCH_CLASSES: readonly number[] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
export const pitchClass = (pitch: number): number => ((pitch % 12) + 12) % 12;
export const toneOf = (pitch: number): Tones => 1 << pitchClass(pitch);
export const has = (tones: Tones, pitch: number): boolean => (tones & toneOf(pitch)) !== 0;
export const listTones = (tones: Tones): number[] => PITCH_CLASSES.filter((pitch) => has(tones, pitch));

export const tonesOf = (pitches: readonly number[], transposeBy = 0): Tones =>
  pitches.reduce((tones, pitch) => tones | toneOf(pitch + transposeBy), 0);

export function countTones(tones: Tones): number {
  let count = 0;
  for (let rest = tones; rest; rest &= rest - 1) count++;
  return count;
}

/** The fewest semitones between two pitch classes, from 0 to 6. */
export const distance = (a: number, b: number): number => Math.min(pitchClass(a - b), pitchClass(b - a));

/** A chord without a place in time. */
export interface Sonority {
  readonly root: number;
  readonly tones: Tones;
}

export const sonorityOf = (chord: Chord): Sonority => ({ root: chord.root, tones: tonesOf(chord.pitchClasses) });

/** Semitones from the root to the third, or 0 for a chord that has none. */
export const thirdOf = ({ root, tones }: Sonority): number => [4, 3].find((third) => has(tones, root + third)) ?? 0;

export const isDominantSeventh = (chord: Sonority): boolean =>
  thirdOf(chord) === 4 && has(chord.tones, chord.root + 10);

export const isDiminished = (chord: Sonority): boolean => thirdOf(chord) === 3 && !has(chord.tones, chord.root + 7);

/** A muted stroke has no pitch, and a grace note is too short to bear on the harmony. */
export const bearsHarmony = (note: Note): boolean => !note.dead && !note.grace && note.quarters > 0;
