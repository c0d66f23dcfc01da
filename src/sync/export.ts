import type { CheckRecord } from '../evidence/check-record.js';
import type { Score } from '../score/ir.js';

export interface Job {
  readonly record: CheckRecord;
  readonly score: Score;
  readonly scorePath: string;
  readonly wholeTempos: boolean;
}

export interface Export {
  readonly data: string | Uint8Array;
  /** Where the file puts each bar of the score. For a score file, this is read back from its bytes. */
  readonly barSeconds: readonly number[];
  /** What its user should know about it. */
  readonly remarks: readonly string[];
}

/** Positions may be rounded to a tick of a MIDI file. */
const SAME_QUARTER = 0.004;

/** Whether a reopened export has every note of the score, at its pitch and `offsetQuarters` after its place. */
export function keepsNotes(score: Score, reopened: Score, offsetQuarters: number): boolean {
  const lanes = ({ tracks }: Score): { pitch: number; quarter: number }[][] =>
    tracks.filter(({ notes }) => notes.length > 0).map(({ notes }) => notes.toSorted((a, b) => a.pitch - b.pitch));
  const [before, after] = [lanes(score), lanes(reopened)];
  return (
    before.length === after.length &&
    before.every(
      (notes, t) =>
        notes.length === after[t].length &&
        notes.every(
          ({ pitch, quarter }, i) =>
            pitch === after[t][i].pitch && Math.abs(quarter + offsetQuarters - after[t][i].quarter) < SAME_QUARTER,
        ),
    )
  );
}
