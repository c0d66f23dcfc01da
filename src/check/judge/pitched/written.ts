// What the score has sounding at a time, over all the lanes on one file.
import { firstAtLeast, groupBy, range } from '../../../stats.js';
import type { PlacedNote } from './starts.js';

/** Notes this close are struck together. */
export const TOGETHER_SECONDS = 0.07;
/** A note's sound fades over about this long past its written end. */
const RING_SECONDS = 0.3;
const LET_RING_SECONDS = 3;
/** Semitones from a note to its second, third and fourth partials. */
export const PARTIALS = [12, 19, 24];
/** How far a bend, a slide or a trill may go from its note. */
export const BEND_SEMITONES = 4;
const BENDS = range(2 * BEND_SEMITONES + 1).map((step) => step - BEND_SEMITONES);

export interface Neighbours {
  readonly before?: PlacedNote;
  readonly after?: PlacedNote;
}

export class Written {
  readonly #byPitch: Map<number, { notes: PlacedNote[]; times: number[] }>;

  constructor(notes: readonly PlacedNote[]) {
    const pitches = groupBy(
      notes.toSorted((a, b) => a.seconds - b.seconds),
      ({ note }) => note.pitch,
    );
    this.#byPitch = new Map(
      [...pitches].map(([pitch, own]) => [pitch, { notes: own, times: own.map(({ seconds }) => seconds) }]),
    );
  }

  /** The notes of a pitch on either side of a time, leaving out `self`. */
  around(pitch: number, seconds: number, self?: PlacedNote): Neighbours {
    const own = this.#byPitch.get(pitch);
    if (!own) return {};
    const next = firstAtLeast(own.times, seconds);
    return {
      before: next ? own.notes[next - 1] : undefined,
      after: own.notes[own.notes[next] === self && self ? next + 1 : next],
    };
  }

  isStruck(pitch: number, seconds: number, self?: PlacedNote): boolean {
    const { before, after } = this.around(pitch, seconds, self);
    return (
      Math.min(seconds - (before?.seconds ?? -Infinity), (after?.seconds ?? Infinity) - seconds) < TOGETHER_SECONDS
    );
  }

  /** Whether a note of any pitch is struck then. */
  hasStroke(seconds: number): boolean {
    return [...this.#byPitch.keys()].some((pitch) => this.isStruck(pitch, seconds));
  }

  /** 1 while an earlier note of the pitch is held, falling to 0 after its end. */
  ringing(pitch: number, seconds: number): number {
    const note = this.around(pitch, seconds - TOGETHER_SECONDS).before?.note;
    const past = note ? seconds - note.endSeconds - (note.letRing ? LET_RING_SECONDS : 0) : Infinity;
    return past < -0.05 ? 1 : 0.7 * Math.exp(-Math.max(0, past) / RING_SECONDS);
  }

  /** Whether a bend, a slide, a trill or tremolo picking accounts for a start at this pitch. */
  isOrnament(pitch: number, seconds: number): boolean {
    return BENDS.some((step) => {
      const note = this.around(pitch - step, seconds + TOGETHER_SECONDS).before?.note;
      return note !== undefined && (note.roll || note.glide) && seconds < note.endSeconds - 0.03;
    });
  }
}
