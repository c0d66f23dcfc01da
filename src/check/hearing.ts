// What passes between the check and its two judges, the one for drums and the one for pitched lanes.
import type { JudgedNote } from '../evidence/check-record.js';
import type { Note } from '../score/ir.js';
import type { LaneId } from '../score/lanes.js';

export interface TimedNote extends Note {
  /** By the clock. */
  readonly seconds: number;
  readonly endSeconds: number;
  /** Whether the audio holds this part of the score at all. */
  readonly placed: boolean;
}

export interface TimedLane extends LaneId {
  readonly program?: number;
  readonly notes: readonly TimedNote[];
  /** False for a lane that is only there to explain sound that the judged lanes share the audio with. */
  readonly judged: boolean;
}

export interface NoteHearing {
  readonly status: JudgedNote['status'];
  readonly presence: number;
  readonly onsetSeconds?: number;
  readonly heardInstead?: number;
}

/** Something played that the lane does not have. It is called unwritten from a presence of one half. */
export interface Stray {
  readonly seconds: number;
  readonly presence: number;
  readonly pitch?: number;
}

export interface LaneHearing extends LaneId {
  /** One for each of the lane's notes. */
  readonly notes: readonly NoteHearing[];
  readonly strays: readonly Stray[];
  /** Share of wrong notes that would have been called heard, where that is more than timing alone gives. */
  readonly chance?: number;
  /** Why the audio cannot support this lane, whatever its notes say. */
  readonly doubts: readonly string[];
  /** What the audio shows to be wrong with the lane as a whole. */
  readonly faults: readonly string[];
  /** Limits of the verdict that do not change it. */
  readonly remarks: readonly string[];
}

export const UNCLEAR: NoteHearing = { status: 'unclear', presence: 0.5 };

/** A lane of which the audio says nothing. */
export function unheard({ track, midi, notes }: TimedLane, ...doubts: string[]): LaneHearing {
  return { track, midi, notes: notes.map(() => UNCLEAR), strays: [], doubts, faults: [], remarks: [] };
}
