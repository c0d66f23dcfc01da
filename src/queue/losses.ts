// The cheapest way to a supported record is to delete what fails. These rules tell that from a correction.
import type { CheckRecord } from '../evidence/check-record.js';
import { drumFamily } from '../score/drums.js';
import type { LaneId } from '../score/lanes.js';
import { askedLanes, notesIn, notesThatAre, picks } from './coverage.js';
import type { Pins } from './item.js';
import type { Fault } from './subject.js';

const FREE_BARS = { count: 2, share: 0.1 };
const LEAST_KEPT_SHARE = 0.5;
/** Of the notes that an instrument lost, the share that the audio must have shown to be absent. */
const LEAST_ABSENT_SHARE = 0.5;
const SMALL_LANE_NOTES = 12;

/** Moving notes from the closed hat to the open hat loses nothing, so drums are counted by family. */
const instrumentOf = ({ track, midi }: LaneId): string =>
  midi === undefined ? `the track "${track}"` : `the ${drumFamily(midi)}`;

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
  const had = pins.original.lanes.filter(isOurs).reduce((sum, lane) => sum + lane.notes, 0);
  const lanes = askedLanes(pins, records).filter(isOurs);
  const has = notesIn(lanes);
  if (has >= had * LEAST_KEPT_SHARE) return [];
  // A supported drum lane has had its unwritten strokes counted, so the audio vouches for its thinning.
  if (
    lanes.some(
      ({ midi, verdict, notes }) => midi !== undefined && verdict === 'supported' && notes.length >= SMALL_LANE_NOTES,
    )
  )
    return [];

  const judged = before?.lanes.filter(isOurs) ?? [];
  // A small lane has no verdict to escape, so its unclear notes may go as well.
  const unheard = notesThatAre('absent', judged) + (had < SMALL_LANE_NOTES ? notesThatAre('unclear', judged) : 0);
  if (unheard >= (had - has) * LEAST_ABSENT_SHARE) return [];
  const reason = `The score has ${has} of the ${had} notes that ${instrument} had, and the audio does not show that the rest are not played.`;
  return [{ reason, until: restored(`${instrument} is`) }];
}

/** What the score has lost since it was pinned. `before`, a check of the original, excuses what it found not played. */
export function lossFaults(pins: Pins, records: readonly CheckRecord[], before?: CheckRecord): Fault[] {
  const instruments = [...new Set(pins.original.lanes.map(instrumentOf))];
  return [
    ...barLoss(pins, records, before),
    ...instruments.flatMap((one) => instrumentLoss(one, pins, records, before)),
  ];
}
