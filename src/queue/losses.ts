// The cheapest way to a supported record is to delete what fails. These rules tell that from a correction.
import { METHOD } from '../check/method.js';
import type { CheckRecord, JudgedLane } from '../evidence/check-record.js';
import { drumFamily } from '../score/drums.js';
import type { LaneId } from '../score/lanes.js';
import { askedLanes, isBorneOut, notesIn, notesThatAre, picks } from './coverage.js';
import type { Pins } from './item.js';
import type { Fault } from './subject.js';

const FREE_BARS = { count: 2, share: 0.1 };
const LEAST_KEPT_SHARE = { small: 0.5, large: 0.8 };
/** Of the notes that an instrument lost, the share that the audio must have shown to be absent. */
const LEAST_ABSENT_SHARE = 0.5;
const { leastLaneNotes } = METHOD.verdict;

/** Moving notes from the closed hat to the open hat loses nothing, so drums are counted by family. */
const instrumentOf = ({ track, midi }: LaneId): string =>
  midi === undefined ? `the track "${track}"` : `the ${drumFamily(midi)}`;

const isSupported = ({ verdict }: JudgedLane): boolean => verdict === 'supported';
const restored = (what: string): string => `${what} restored, or a person who agrees with the cut adds the item again`;

function barLoss(pins: Pins, records: readonly CheckRecord[], before?: CheckRecord): Fault[] {
  const [had, has] = [pins.original.bars, records[0].bars.length];
  const notPlayed = before?.gaps.reduce((sum, { kind, bars }) => sum + (kind === 'extra' ? bars : 0), 0) ?? 0;
  if (had - has - notPlayed <= Math.max(FREE_BARS.count, had * FREE_BARS.share)) return [];
  const reason = `The score has ${has} of the ${had} bars that it had, and the audio does not show that the rest are not played.`;
  return [{ reason, until: restored('the bars are') }];
}

function instrumentLoss(
  instrument: string,
  pins: Pins,
  records: readonly CheckRecord[],
  before?: CheckRecord,
): Fault[] {
  const isOurs = (lane: LaneId): boolean => instrumentOf(lane) === instrument && picks(pins.lanes, lane);
  const sizes = pins.original.lanes.filter(isOurs).map(({ notes }) => notes);
  const had = sizes.reduce((sum, notes) => sum + notes, 0);
  const hadVerdict = sizes.some((notes) => notes >= leastLaneNotes);
  const lanes = askedLanes(pins, records).filter(isOurs);
  const has = notesIn(lanes);
  const judged = before?.lanes.filter(isOurs) ?? [];
  const fault = (reason: string): Fault[] => [{ reason, until: restored(`${instrument} is`) }];

  // A supported drum lane has had its unwritten strokes counted, so the audio vouches for its thinning.
  if (lanes.some((lane) => lane.midi !== undefined && isSupported(lane))) return [];
  const lostVerdict = hadVerdict && !lanes.some(isSupported);
  if (lostVerdict && has > 0 && !isBorneOut(lanes)) {
    return fault(`What is left of ${instrument} is too small for a verdict, and the audio does not bear it out.`);
  }
  const mostlyKept = has >= had * LEAST_KEPT_SHARE[hadVerdict ? 'large' : 'small'];
  if (mostlyKept && (!lostVerdict || judged.some(isSupported))) return [];

  // A small lane had no verdict to escape, so its unclear notes may go as well.
  const unheard = notesThatAre('absent', judged) + (hadVerdict ? 0 : notesThatAre('unclear', judged));
  if (unheard >= (had - has) * LEAST_ABSENT_SHARE) return [];
  return fault(
    `The score has ${has} of the ${had} notes that ${instrument} had, and the audio does not show that the rest are not played.`,
  );
}

/** What the score has lost since it was pinned. `before`, a check of the original, excuses what it found not played. */
export function lossFaults(pins: Pins, records: readonly CheckRecord[], before?: CheckRecord): Fault[] {
  const instruments = [...new Set(pins.original.lanes.map(instrumentOf))];
  return [
    ...barLoss(pins, records, before),
    ...instruments.flatMap((one) => instrumentLoss(one, pins, records, before)),
  ];
}
