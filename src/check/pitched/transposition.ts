// Tracks that are right but for their key or octave.
import { rowOf } from '../../dsp/matrix.js';
import type { Note } from '../../score/ir.js';
import { bestOf, mean, range, shareOf, sum } from '../../stats.js';
import type { TimedNote } from '../hearing.js';
import { bodyOf, type Expected, HUSH, meanOver, REASON } from './notes.js';
import { PITCHES, type PianoRoll, strengthsOf } from './piano-roll.js';
import { LOWEST_PITCH } from './semitones.js';

const SHIFTS = range(49).map((i) => (i % 2 ? -(i + 1) / 2 : i / 2));
const MOST_SAMPLED_NOTES = 300;

/** With no clock: the shift at which the notes' pitches are most like the audio's, when that is clearly not 0. */
export function likelyShift(notes: readonly Note[], roll: PianoRoll): number {
  const heard = range(PITCHES).map((row) => sum(rowOf(roll.strengths, row)));
  const written = new Float64Array(128);
  for (const note of notes) written[note.pitch] += note.quarters;
  const likeness = (shift: number): number =>
    sum(heard.map((strength, row) => strength * (written[LOWEST_PITCH + row - shift] ?? 0)));
  const best = bestOf(SHIFTS, likeness);
  return likeness(best) > 1.3 * likeness(0) ? best : 0;
}

export interface Transposition {
  /** What is played less what is written, or 0. */
  readonly semitones: number;
  /** Whether the written pitches sound nearly as strongly: they may be played too, or only be partials. */
  readonly writtenSoundsToo: boolean;
  /** The share of notes that sound a few semitones away: what a wrong line would score. */
  readonly chance: number;
}

export function transpositionOf(notes: readonly TimedNote[], roll: PianoRoll, expected: Expected): Transposition {
  const sample = notes.filter((_, i) => i % Math.ceil(notes.length / MOST_SAMPLED_NOTES) === 0);
  const bodies = sample.map(bodyOf);
  const strongest = bodies.map((body) => meanOver(roll.strongest, body) + HUSH);
  const sharesAt = (shift: number): number[] =>
    sample.map((note, i) => meanOver(strengthsOf(roll, note.pitch + shift), bodies[i]) / strongest[i]);
  // Another lane's notes are no sign that this one is transposed.
  const freeAt = (shift: number): number[] =>
    sharesAt(shift).map((share, i) =>
      expected.at(sample[i].pitch + shift, bodies[i].from) === REASON.written ? 0 : share,
    );
  const sounding = (shares: readonly number[]): number => shareOf(shares, (share) => share > 0.15);

  const own = sharesAt(0);
  const chance = mean([-4, -3, -2, -1, 1, 2, 3, 4].map((shift) => sounding(sharesAt(shift))));
  const isSounding = sounding(own) >= 0.5;
  const candidates = SHIFTS.filter((shift) => (isSounding ? [-12, -19, -24].includes(shift) : shift !== 0));
  const best = bestOf(candidates, (shift) => mean(freeAt(shift)) * (shift > 12 ? 0.7 : 1));
  const found = sounding(freeAt(best)) >= 0.6 && mean(freeAt(best)) > (isSounding ? 0.6 : 2) * mean(own);
  return { semitones: found ? best : 0, writtenSoundsToo: isSounding && mean(freeAt(best)) < 2 * mean(own), chance };
}

export function describeShift(semitones: number): string {
  const size = Math.abs(semitones);
  const interval = { 1: 'a semitone', 12: 'an octave', 24: 'two octaves' }[size] ?? `${size} semitones`;
  return `${interval} ${semitones > 0 ? 'higher' : 'lower'}`;
}
