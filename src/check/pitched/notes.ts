// Whether one pitch sounds at one time, and what sounds in its place.

import { bestOf, clamp, range } from '../../stats.js';
import type { TimedLane, TimedNote } from '../hearing.js';
import { METHOD } from '../method.js';
import { PITCHES, type PianoRoll, strengthsOf } from './piano-roll.js';
import { LOWEST_PITCH } from './semitones.js';

const { framesPerSecond } = METHOD.pitch;
/** Semitones from a note to its second, third, fourth, fifth and sixth partials. */
export const PARTIALS = [12, 19, 24, 28, 31];
/** The semitones that a bend, a slide or a trill may pass through. */
export const BENDS = [-2, -1, 1, 2, 3, 4];
/** Added to the strongest pitch, so that the loudest speck of a silence is not a note. */
export const HUSH = 0.03;

/** General MIDI's organs, accordions and synth leads and pads, whose stops sound in other octaves too. */
export const hasStops = ({ program = 0 }: TimedLane): boolean =>
  (program >= 16 && program <= 23) || (program >= 80 && program <= 103);

export interface Frames {
  readonly from: number;
  readonly to: number;
}

/** The body of a note: past the clock's error at both ends, and before a plucked string has died away. */
export function bodyOf({ seconds, endSeconds }: TimedNote): Frames {
  const length = Math.min(endSeconds - seconds, METHOD.pitch.longestBodySeconds);
  const from = Math.max(0, Math.round((seconds + Math.min(0.08, 0.3 * length)) * framesPerSecond));
  return { from, to: Math.max(from + 1, Math.round((seconds + 0.85 * length) * framesPerSecond)) };
}

export function meanOver(values: Float32Array | undefined, { from, to }: Frames): number {
  let total = 0;
  for (let frame = from; frame < to; frame++) total += values?.[frame] ?? 0;
  return total / (to - from);
}

/** Why a pitch may be sounding, from the least to the best reason. */
export const REASON = { none: 0, partial: 1, ringing: 2, written: 3 } as const;

/** For each pitch and frame, the best reason that the lanes on this audio give for it. */
export class Expected {
  readonly #frames: number;
  readonly #cells: Uint8Array;

  constructor(lanes: readonly TimedLane[], frames: number) {
    this.#frames = frames;
    this.#cells = new Uint8Array(PITCHES * frames);
    for (const { note, lane } of lanes.flatMap((own) =>
      own.notes.filter(({ placed }) => placed).map((placed) => ({ note: placed, lane: own })),
    )) {
      const ringSeconds = note.letRing ? 4 : METHOD.pitch.ringSeconds;
      const bends = note.glide || note.roll ? BENDS : [];
      const [from, to] = [note.seconds - 0.1, note.endSeconds + ringSeconds];
      for (const step of PARTIALS) this.#mark(note.pitch + step, from, to, REASON.partial);
      for (const step of [0, ...bends, ...(hasStops(lane) ? [-12, 7] : [])])
        this.#mark(note.pitch + step, from, to, REASON.ringing);
      this.#mark(note.pitch, note.seconds, note.endSeconds, REASON.written);
    }
  }

  #mark(pitch: number, fromSeconds: number, toSeconds: number, level: number): void {
    const row = pitch - LOWEST_PITCH;
    if (row < 0 || row >= PITCHES) return;
    const [from, to] = [fromSeconds, toSeconds].map((seconds) =>
      clamp(Math.round(seconds * framesPerSecond), 0, this.#frames),
    );
    for (let i = row * this.#frames + from; i < row * this.#frames + to; i++)
      this.#cells[i] = Math.max(this.#cells[i], level);
  }

  at(pitch: number, frame: number): number {
    return this.#cells[(pitch - LOWEST_PITCH) * this.#frames + frame] ?? 0;
  }
}

export interface Sounding {
  readonly own: number;
  /** The strongest pitch nearby that no written note accounts for, and its strength. */
  readonly rivalPitch: number;
  readonly rival: number;
  readonly strongest: number;
}

const RIVAL_STEPS = [-12, ...range(15).map((step) => step - 7)].filter(Boolean);

export function soundingOf(roll: PianoRoll, expected: Expected, pitch: number, body: Frames): Sounding {
  const unexplained = (other: number): number => {
    const strengths = strengthsOf(roll, other);
    let total = 0;
    for (let frame = body.from; strengths && frame < body.to; frame++)
      if (!expected.at(other, frame)) total += strengths[frame] ?? 0;
    return total / (body.to - body.from);
  };
  const rivalPitch = bestOf(
    RIVAL_STEPS.map((step) => pitch + step),
    unexplained,
  );
  return {
    own: meanOver(strengthsOf(roll, pitch), body),
    rivalPitch,
    rival: unexplained(rivalPitch),
    strongest: meanOver(roll.strongest, body),
  };
}
