// One lane's entry in the record: its counts, its residuals, its density guards and its verdict.
import type { JudgedLane, JudgedNote, UnwrittenNote } from '../evidence/check-record.js';
import { count, median, quantile, rounded, sum } from '../stats.js';
import { percent, plural } from '../words.js';
import { type LaneHearing, type TimedLane, UNCLEAR } from './hearing.js';
import { METHOD } from './method.js';

export const disputedIn = ({ notes, unwritten }: Pick<JudgedLane, 'notes' | 'unwritten'>): number =>
  count(notes, (note) => note.status === 'absent') + unwritten.length;

/**
 * The disputes that can refute: the sure ones, less for any excess of near calls. Real faults are mostly sure, while on audio
 * that the judge finds hard its own slips come with many more near calls.
 */
export function certainIn({ notes, unwritten }: Pick<JudgedLane, 'notes' | 'unwritten'>): number {
  const { sureAbsent, sureUnwritten } = METHOD.verdict;
  const sure =
    count(notes, (note) => note.status === 'absent' && (note.presence ?? 0) <= sureAbsent) +
    count(unwritten, (note) => (note.presence ?? 1) >= sureUnwritten);
  const wavering = count(notes, (note) => note.status === 'unclear' && (note.presence ?? 0) > UNCLEAR.presence);
  const nearCalls = wavering + disputedIn({ notes, unwritten }) - sure;
  return Math.max(sure / 2, sure - Math.max(0, nearCalls - sure / 2) / 2);
}

/** Whether `found` of `total` is over `share` by more than luck and the judge's own slips would explain. */
export const clearlyOver = (found: number, total: number, share: number): boolean =>
  found > share * total + Math.max(2, Math.sqrt(share * total));

function notesOf(lane: TimedLane, hearing: LaneHearing): JudgedNote[] {
  return lane.notes.map(({ bar, quarter, pitch, seconds }, i) => {
    const { status, presence, onsetSeconds, heardInstead } = hearing.notes[i];
    return {
      bar,
      quarter,
      pitch,
      seconds: rounded(onsetSeconds ?? seconds, 3),
      status,
      presence: rounded(presence, 2),
      ...(onsetSeconds !== undefined && { residualMs: rounded(1000 * (onsetSeconds - seconds), 1) }),
      ...(heardInstead !== undefined && { heardInstead }),
    };
  });
}

function residualsOf(notes: readonly JudgedNote[]): JudgedLane['residualMs'] {
  const residuals = notes.flatMap((note) => (note.status === 'heard' ? (note.residualMs ?? []) : []));
  if (!residuals.length) return null;
  const middle = median(residuals);
  return {
    median: rounded(middle, 1),
    iqr: rounded(quantile(residuals, 0.75) - quantile(residuals, 0.25), 1),
    mad: rounded(median(residuals.map((residual) => Math.abs(residual - middle))), 1),
  };
}

/** Chance for a drum is the share of time near one of its hits. A fast lane is held to a finer tolerance, or that would be all the time. */
function timingOdds(
  notes: readonly JudgedNote[],
  unwritten: readonly UnwrittenNote[],
): { chance: number; matched: number } {
  const heard = notes.filter((note) => note.status === 'heard');
  const times = [...heard, ...unwritten].map((hit) => hit.seconds).sort((a, b) => a - b);
  const gaps = times.slice(1).map((time, i) => time - times[i]);
  const tolerance = Math.min(METHOD.onsets.toleranceSeconds, Math.max(0.02, median(gaps) / 4));
  return {
    chance: sum(gaps.map((gap) => Math.min(gap, 2 * tolerance))) / (sum(gaps) || 1),
    matched: count(heard, (note) => Math.abs(note.residualMs ?? 0) <= 1000 * tolerance),
  };
}

function densityOf(
  notes: readonly JudgedNote[],
  unwritten: readonly UnwrittenNote[],
  hearing: LaneHearing,
): JudgedLane['density'] {
  const { crowded, leastMargin, deafShare, deafNotes } = METHOD.density;
  const [written, matched] = [notes.length, count(notes, (note) => note.status === 'heard')];
  const odds = hearing.chance === undefined ? timingOdds(notes, unwritten) : { chance: hearing.chance, matched };
  const guards = [
    written > 0 &&
      odds.chance > crowded &&
      odds.matched / written < odds.chance + leastMargin &&
      `It matches ${percent(odds.matched / written)} where chance gives ${percent(odds.chance)}.`,
    written >= deafNotes && matched < deafShare * written && `Only ${matched} of its ${written} notes were found.`,
  ].filter((guard) => typeof guard === 'string');
  return { written, detected: matched + unwritten.length, matched, chance: rounded(odds.chance, 3), guards };
}

type Measured = Omit<JudgedLane, 'verdict' | 'reasons'>;

function decideLane(
  lane: Measured,
  hearing: LaneHearing,
  clockHolds: boolean,
): Pick<JudgedLane, 'verdict' | 'reasons'> {
  const { leastLaneNotes, laneDisputed, laneUnclear, mostLagMs } = METHOD.verdict;
  const { written, guards } = lane.density;
  const [disputed, unclear] = [disputedIn(lane), count(lane.notes, (note) => note.status === 'unclear')];
  if (written < leastLaneNotes && lane.unwritten.length < leastLaneNotes)
    return { reasons: [...hearing.faults, ...hearing.doubts] };

  const dispute = !written
    ? `It is played ${lane.unwritten.length} times, and the score never uses it.`
    : `${plural(disputed - lane.unwritten.length, 'note')} of ${written} absent, and ${lane.unwritten.length} played but not written.`;
  if (hearing.faults.length) return { verdict: 'refuted', reasons: [...hearing.faults] };
  if (clearlyOver(certainIn(lane), written, laneDisputed))
    return { verdict: 'refuted', reasons: [dispute, ...guards, ...hearing.doubts] };
  const lagMs = lane.residualMs?.median ?? 0;
  const doubts = [
    disputed > Math.max(1, laneDisputed * written) && dispute,
    unclear > laneUnclear * written && `${unclear} of its ${written} notes are unclear.`,
    Math.abs(lagMs) > mostLagMs &&
      `It is played ${Math.round(Math.abs(lagMs))} ms ${lagMs < 0 ? 'earlier' : 'later'} than it is written.`,
    !clockHolds && 'The clock that it was judged on did not pass its controls.',
  ].filter((doubt) => typeof doubt === 'string');
  const reasons = [...hearing.doubts, ...doubts, ...guards];
  return { verdict: reasons.length ? 'inconclusive' : 'supported', reasons: [...reasons, ...hearing.remarks] };
}

export function judgedLane(
  lane: TimedLane,
  hearing: LaneHearing,
  unwritten: UnwrittenNote[],
  audio: number[],
  clockHolds: boolean,
): JudgedLane {
  const notes = notesOf(lane, hearing);
  const id = { track: lane.track, ...(lane.midi !== undefined && { midi: lane.midi }), audio };
  const measured = {
    ...id,
    residualMs: residualsOf(notes),
    density: densityOf(notes, unwritten, hearing),
    notes,
    unwritten,
  };
  return { ...id, ...decideLane(measured, hearing, clockHolds), ...measured };
}
