// The places in a check that can be looked at and heard. Node picks the audio by them, and the browser lists them.
import type { CheckRecord, JudgedLane, JudgedNote, PlacedBar } from '../evidence/check-record.js';
import type { Note, Score } from '../score/ir.js';
import type { Status } from './words.js';

/** A written or an unwritten note of a lane. */
export interface LaneNote extends Omit<JudgedNote, 'status' | 'pitch'> {
  readonly status: Status;
  readonly pitch?: number;
}

/** One bar of one lane, and the note in it that is in question, if any. `lane` is an index into the record's lanes. */
export interface Spot {
  readonly lane: number;
  readonly bar: number;
  readonly note?: LaneNote;
}

export interface Doubt extends Spot {
  readonly note: LaneNote;
  readonly ghost: boolean;
}

export interface Stretch {
  readonly fromSeconds: number;
  readonly toSeconds: number;
}

/** A loop starts this long before its bar line and ends as long before the next, so it keeps time and cuts no attack. */
const LEAD_SECONDS = 0.08;
const RING_SECONDS = 0.25;
/** A note further than this from its bar lies in playing that the score has no bar for. */
const STRAY_SECONDS = 0.4;
const BAR_SECONDS = { least: 0.3, most: 30 };
const AROUND_SECONDS = 1.5;

export const laneNotes = ({ notes, unwritten, midi }: JudgedLane): LaneNote[] => [
  ...notes,
  ...unwritten.map((note): LaneNote => ({ pitch: midi, ...note, status: 'unwritten' })),
];

/** Where the clock puts a note, which is not where it was played. */
export const clockSeconds = ({ seconds, residualMs = 0 }: LaneNote): number => seconds - residualMs / 1000;
export const barEndSeconds = ({ seconds, quarters, bpm }: PlacedBar): number =>
  seconds + (bpm > 0 ? (60 * quarters) / bpm : 0);

/** The record files playing that the score has no bar for under the nearest bar. This says on which side of it. */
export function sideOf(bar: PlacedBar, { status, seconds }: LaneNote): 'before' | 'after' | undefined {
  if (status !== 'unwritten') return undefined;
  if (seconds < bar.seconds - 2 * LEAD_SECONDS) return 'before';
  return seconds > barEndSeconds(bar) - LEAD_SECONDS / 4 ? 'after' : undefined;
}

/** Finds a judged note in the score. */
export function writtenNotes(score: Score | undefined, track: string): (note: LaneNote) => Note | undefined {
  const keyOf = ({ quarter, pitch }: LaneNote | Note): string => `${quarter} ${pitch}`;
  const notes = new Map(score?.tracks.find(({ name }) => name === track)?.notes.map((note) => [keyOf(note), note]));
  return (note) => (note.status === 'unwritten' ? undefined : notes.get(keyOf(note)));
}

/** How sure the judge is, with a ghost note at half weight and every unclear note after every disputed one. */
function gravityOf({ note: { status, presence = 0.5 }, ghost }: Doubt): number {
  if (status === 'unclear') return -presence;
  return (status === 'absent' ? 1 - presence : presence) * (ghost ? 0.5 : 1);
}

/** The disputed notes, worst first, and then the unclear ones. */
export function doubtsOf({ lanes }: CheckRecord, score?: Score): Doubt[] {
  const doubts = lanes.flatMap((judged, lane) => {
    const written = writtenNotes(score, judged.track);
    return laneNotes(judged)
      .filter((note) => note.status !== 'heard')
      .map((note) => ({ lane, bar: note.bar, note, ghost: written(note)?.ghost ?? false }));
  });
  return doubts.sort((a, b) => gravityOf(b) - gravityOf(a) || a.note.seconds - b.note.seconds);
}

/** What a spot loops: its bar, or the time around its note where no bar holds that. */
export function stretchOf({ bars }: CheckRecord, { bar, note }: Spot): Stretch {
  const [start, end] = [bars[bar - 1].seconds, barEndSeconds(bars[bar - 1])];
  const at = note?.seconds ?? start;
  const isInBar = at > start - STRAY_SECONDS && at < end + STRAY_SECONDS;
  if (!isInBar || end - start < BAR_SECONDS.least || end - start > BAR_SECONDS.most) {
    return { fromSeconds: at - AROUND_SECONDS, toSeconds: at + AROUND_SECONDS };
  }
  return {
    fromSeconds: Math.min(start, at + LEAD_SECONDS / 2) - LEAD_SECONDS,
    toSeconds: Math.max(end - LEAD_SECONDS, at + RING_SECONDS),
  };
}
