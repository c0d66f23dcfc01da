// One lane's verdict, and its reasons.
import { CAUSE_WORDS } from '../../evidence/causes.js';
import type { JudgedLane, JudgedNote } from '../../evidence/check-record.js';
import type { Bar } from '../../score/ir.js';
import { bestOf, count, groupBy } from '../../stats.js';
import { plural } from '../../words.js';
import type { Finding } from '../judge/judge.js';
import { METHOD } from '../method.js';
import { barsLabel } from './bars.js';
import { type Doubt, isClearlyOver } from './doubts.js';
import { describeFinding } from './findings.js';
import type { Lag } from './lag.js';

export const disputedIn = ({ notes, unwritten }: Pick<JudgedLane, 'notes' | 'unwritten'>): number =>
  count(notes, (note) => note.status === 'absent') + unwritten.length;

export const disputedBars = ({ notes, unwritten }: Pick<JudgedLane, 'notes' | 'unwritten'>): number[] =>
  [...notes.filter((note) => note.status === 'absent'), ...unwritten].map((note) => note.bar);

export interface LaneCase {
  readonly lane: Omit<JudgedLane, 'verdict' | 'reasons'>;
  readonly findings: readonly (Finding & { readonly bars: readonly number[] })[];
  readonly doubts: readonly Doubt[];
  /** Whether the clock is sure of most of its notes' bars. */
  readonly isAnchored: boolean;
}

/** Completes "12 notes are …". */
export function describeUnclear(notes: readonly JudgedNote[], bars: readonly Bar[]): string {
  const unclear = notes.filter((note) => note.status === 'unclear');
  const [cause, own] = bestOf([...groupBy(unclear, (note) => note.cause ?? 'faint')], ([, group]) => group.length);
  const which = own.length < unclear.length ? `For ${own.length} of them the` : 'The';
  return `unclear, in ${barsLabel(
    bars,
    unclear.map((note) => note.bar),
  )}. ${which} cause is ${CAUSE_WORDS[cause]}`;
}

/** `written` names the written notes, such as "its 12 notes". At least one of the counts is above 0. */
export function describeTally(absent: number, written: string, unwritten: number): string {
  const are = (amount: number): string => (amount === 1 ? 'is' : 'are');
  return [
    absent > 0 && `${absent} of ${written} ${are(absent)} not played`,
    unwritten > 0 && `${plural(unwritten, 'played note')} ${are(unwritten)} not written`,
  ]
    .filter(Boolean)
    .join(', and ');
}

function describeDisputes(lane: LaneCase['lane'], bars: readonly Bar[]): string {
  const [written, unwritten, where] = [lane.notes.length, lane.unwritten.length, barsLabel(bars, disputedBars(lane))];
  return written
    ? `${describeTally(disputedIn(lane) - unwritten, `its ${plural(written, 'note')}`, unwritten)}, in ${where}.`
    : `It is played ${unwritten} times, in ${where}, and the score never uses it.`;
}

const describeLag = ({ ms, bars: numbers }: Lag, bars: readonly Bar[]): string =>
  `It is played ${Math.round(Math.abs(ms))} ms ${ms < 0 ? 'earlier' : 'later'} than it is written, in ${barsLabel(bars, numbers)}.`;

export function decideLane(
  { lane, findings, doubts, isAnchored }: LaneCase,
  bars: readonly Bar[],
  clockHolds: boolean,
  lag: Lag | undefined,
): Pick<JudgedLane, 'verdict' | 'reasons'> {
  const { leastLaneNotes, laneDisputed, laneUnclear } = METHOD.verdict;
  const { written, guards } = lane.density;
  const said = findings.map((finding) => describeFinding(finding, barsLabel(bars, finding.bars)));
  if (lag) said.push(describeLag(lag, bars));
  if (written < leastLaneNotes && lane.unwritten.length < leastLaneNotes) return { reasons: said };

  const transposed = findings.findIndex((finding) => finding.kind === 'transposed' && finding.isSure);
  if (transposed >= 0 && isAnchored) return { verdict: 'refuted', reasons: [said[transposed]] };
  if (isClearlyOver(doubts, Math.max(written, leastLaneNotes), laneDisputed))
    return { verdict: 'refuted', reasons: [describeDisputes(lane, bars), ...guards, ...said] };
  const unclear = count(lane.notes, (note) => note.status === 'unclear');
  const open = [
    disputedIn(lane) > Math.max(1, laneDisputed * written) && describeDisputes(lane, bars),
    unclear > laneUnclear * written && `${unclear} of its ${written} notes are ${describeUnclear(lane.notes, bars)}.`,
    !clockHolds && 'Its notes cannot be confirmed, since the score fits wrong audio about as well, or better.',
  ].filter((doubt) => typeof doubt === 'string');
  // A habit says less of what is wrong than a count of disputes does.
  const isVague = (i: number): boolean => ['habit', 'faint-pitch', 'lacking-pitch'].includes(findings[i]?.kind);
  const reasons = [...said.filter((_, i) => !isVague(i)), ...open, ...guards, ...said.filter((_, i) => isVague(i))];
  return { verdict: reasons.length ? 'inconclusive' : 'supported', reasons };
}
