// A record's disputed notes, each as the one edit that would settle it.

import type { NoteEdit } from '../edit/edit.js';
import type { CheckRecord, JudgedLane, JudgedNote, UnwrittenNote } from '../evidence/check-record.js';
import { SURE } from '../evidence/terms.js';
import { drumFamily } from '../score/drums.js';
import { groupBy } from '../stats.js';
import { withOddsTimes } from './correction.js';

export interface Dispute {
  readonly lane: JudgedLane;
  readonly edit: NoteEdit;
  readonly bar: number;
  readonly seconds: number;
  /** In a tab with about one note in ten wrong. */
  readonly probability: number;
  /** The written note, unless one is to be added. */
  readonly note?: JudgedNote;
}

/** Another pitch that is likely heard in a note's place is a second witness against it, and doubles the odds. */
const SECOND_WITNESS = { leastPresence: 0.5, odds: 2 };
/** A stroke is heard this near to the note that it replaces. */
const SAME_PLACE_QUARTERS = 0.26;

/** Records of method 1 have no probabilities, so their disputes are taken at even odds. */
const UNMEASURED = 0.5;
const isMeasured = ({ method }: CheckRecord): boolean => method.version > 1;

export const doubtOf = ({ presence = 1 }: JudgedNote): number => 1 - presence;

export const removalOf = ({ track }: JudgedLane, { quarter, pitch }: JudgedNote): NoteEdit => ({
  op: 'remove',
  track,
  quarter,
  pitch,
});

function absentNote(lane: JudgedLane, note: JudgedNote): Dispute {
  const { bar, seconds, heardInstead: to, alternative } = note;
  const [removal, probability] = [removalOf(lane, note), doubtOf(note)];
  if (note.cause === 'other-sound' && to !== undefined)
    return {
      lane,
      note,
      bar,
      seconds,
      probability: alternative?.confidence ?? 0,
      edit: { ...removal, op: 'repitch', to },
    };
  // What replaces a drum, or a moved note, is listed as unwritten too, and the two are joined later.
  if (to === undefined || lane.midi !== undefined) return { lane, note, bar, seconds, probability, edit: removal };
  const odds = (alternative?.confidence ?? 0) >= SECOND_WITNESS.leastPresence ? SECOND_WITNESS.odds : 1;
  const edit = { ...removal, op: 'repitch', to } as const;
  return { lane, note, bar, seconds, probability: withOddsTimes(probability, odds), edit };
}

function unwrittenNote(lane: JudgedLane, note: UnwrittenNote): Dispute[] {
  const { bar, seconds, quarter, quarters = 0.25, pitch = lane.midi, presence = 0 } = note;
  if (pitch === undefined) return [];
  const edit = { op: 'add', track: lane.track, quarter, pitch, quarters } as const;
  return [{ lane, bar, seconds, probability: presence, edit }];
}

/** The edit that takes a written note to an unwritten one, if that is where the judge found it. */
function leadingTo({ lane, note, edit }: Dispute, { edit: added }: Dispute): NoteEdit | undefined {
  const isSound = (pitch: number): boolean =>
    lane.midi === undefined ? pitch === added.pitch : drumFamily(pitch) === drumFamily(added.pitch);
  const { op, to = 0 } = note?.alternative ?? {};
  if (edit.op !== 'remove' || added.op !== 'add' || added.track !== edit.track) return undefined;
  if (op === 'move' && to === added.quarter && to !== edit.quarter && isSound(edit.pitch))
    return { ...edit, op: 'move', to };
  const isThere = op === 'repitch' && Math.abs(added.quarter - edit.quarter) < SAME_PLACE_QUARTERS && isSound(to);
  return isThere ? { ...edit, op: 'repitch', to: added.pitch } : undefined;
}

/** Joins a note that is not played with the one that is played in its place, unless only one of the two is sure. */
function joined(absent: readonly Dispute[], unwritten: readonly Dispute[]): Dispute[] {
  const [byBar, spent] = [groupBy(unwritten, ({ bar }) => bar), new Set<Dispute>()];
  const written = absent.map((own): Dispute => {
    for (const stray of [0, -1, 1].flatMap((step) => byBar.get(own.bar + step) ?? [])) {
      const edit = !spent.has(stray) && own.probability >= SURE === stray.probability >= SURE && leadingTo(own, stray);
      if (!edit) continue;
      spent.add(stray);
      return { ...own, edit, probability: (own.probability + stray.probability) / 2 };
    }
    return own;
  });
  return [...written, ...unwritten.filter((stray) => !spent.has(stray))];
}

/** `isOpen` leaves out what a larger correction explains. */
export function disputesOf(record: CheckRecord, isOpen: (dispute: Dispute) => boolean): Dispute[] {
  const absent = record.lanes.flatMap((lane) =>
    lane.notes.filter(({ status }) => status === 'absent').map((note) => absentNote(lane, note)),
  );
  const unwritten = record.lanes.flatMap((lane) => lane.unwritten.flatMap((note) => unwrittenNote(lane, note)));
  const all = joined(absent.filter(isOpen), unwritten.filter(isOpen));
  return isMeasured(record) ? all : all.map((dispute) => ({ ...dispute, probability: UNMEASURED }));
}
