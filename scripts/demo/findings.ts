// Holds a check of the stand-in against what was planted in it.
import type { CheckRecord, JudgedLane } from '../../src/evidence/check-record.js';
import { drumName } from '../../src/score/drums.js';
import type { Performance } from '../synth/perform.js';
import type { Fault } from './pieces.js';

export interface Finding {
  readonly what: string;
  readonly planted: number;
  readonly found: number;
}

const BAR_TOLERANCE_SECONDS = 0.05;
const SAME_QUARTER = 0.1;

function isFound({ kind, track, note }: Fault, lanes: readonly JudgedLane[]): boolean {
  const lane = lanes.find((each) => each.track === track && (each.midi ?? note.pitch) === note.pitch);
  const isHere = ({ quarter }: { quarter: number }): boolean => Math.abs(quarter - note.quarter) < SAME_QUARTER;
  if (kind === 'not written') return lane?.unwritten.some(isHere) ?? false;
  return lane?.notes.some((judged) => isHere(judged) && judged.status === 'absent') ?? false;
}

function describe({ kind, track, note }: Fault): string {
  if (kind === 'wrong pitch') return `${track} notes at the wrong pitch`;
  const notes = `${drumName(note.pitch)} ${note.ghost ? 'ghost ' : ''}notes`;
  return kind === 'not played' ? `Written ${notes} that are not played` : `Played ${notes} that are not written`;
}

export function findings(record: CheckRecord, faults: readonly Fault[], truth: Performance): Finding[] {
  const placed = record.bars.filter(
    ({ seconds }, i) => Math.abs(seconds - truth.barSeconds[i]) <= BAR_TOLERANCE_SECONDS,
  );
  const kinds = [...new Set(faults.map(describe))].map((what) => {
    const planted = faults.filter((fault) => describe(fault) === what);
    return { what, planted: planted.length, found: planted.filter((fault) => isFound(fault, record.lanes)).length };
  });
  return [{ what: 'Bar lines, to within 50 ms', planted: truth.barSeconds.length, found: placed.length }, ...kinds];
}

/** Notes that the check disputes although nothing was planted there. */
export const falseAlarms = (record: CheckRecord, faults: readonly Fault[]): number => {
  const found = faults.filter((fault) => isFound(fault, record.lanes));
  // A wrong pitch may be reported twice: the written note as absent, and the played one as unwritten.
  const twice = found.filter(({ track, note, played }) =>
    record.lanes.some(
      (lane) =>
        lane.track === track &&
        played !== undefined &&
        lane.unwritten.some(({ quarter }) => Math.abs(quarter - note.quarter) < SAME_QUARTER),
    ),
  );
  return record.totals.disputed - found.length - twice.length;
};
