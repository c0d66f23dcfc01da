// The record's verdict: a pure function of what was measured.
import type { CheckRecord, Control, JudgedLane, JudgedNote } from '../evidence/check-record.js';
import type { Bar } from '../score/ir.js';
import { laneLabel } from '../score/lanes.js';
import { barLabel } from '../score/position.js';
import { count, groupBy, median, sum } from '../stats.js';
import { clockTime, percent, plural } from '../words.js';
import type { FoundGap } from './gaps.js';
import { certainIn, clearlyOver } from './lane-verdict.js';
import { METHOD } from './method.js';

export interface Measurements {
  readonly bars: readonly Bar[];
  readonly lanes: readonly JudgedLane[];
  readonly controls: readonly Control[];
  readonly gaps: readonly FoundGap[];
  /** The summed presence of hits too faint to be called unwritten, and the notes that lie beyond the audio's ends. */
  readonly unseen: number;
  /** Doubts that no lane's verdict carries: about small lanes, and about stems that no track has. */
  readonly doubts: readonly string[];
}

export function totalsOf(lanes: readonly JudgedLane[]): CheckRecord['totals'] {
  const notes = lanes.flatMap((lane) => lane.notes);
  const [heard, absent, unclear] = ['heard', 'absent', 'unclear'].map((status) =>
    count(notes, (note) => note.status === status),
  );
  const unwritten = sum(lanes.map((lane) => lane.unwritten.length));
  return { judged: notes.length, heard, absent, unclear, unwritten, disputed: absent + unwritten };
}

function describeGap(gap: FoundGap, bars: readonly Bar[]): string {
  const [first, last] = [bars[gap.bar - 1], bars[gap.bar + gap.bars - 2]];
  if (gap.restBeats) {
    const what = gap.kind === 'missing' ? 'The recording has about' : 'The score has about';
    return `${what} ${plural(gap.restBeats, 'beat')} more at ${barLabel(first)} (${clockTime(gap.seconds)}). Correct the rest or the meter there, or write a fermata.`;
  }
  if (gap.kind === 'missing') {
    const place = first ? `at or before ${barLabel(first)}` : 'after the last bar';
    return `About ${plural(gap.bars, 'bar')} of playing at ${clockTime(gap.seconds)}, ${place}, ${gap.bars === 1 ? 'is' : 'are'} not in the score.`;
  }
  const which = gap.bars === 1 ? barLabel(first) : `${barLabel(first)} to ${barLabel(last)}`;
  return gap.certain
    ? `The recording does not play ${which}.`
    : `Nothing in the audio shows ${which}: it may end early, or hide that part.`;
}

/** A long list of gaps says no more than its first few. */
function describeGaps(gaps: readonly FoundGap[], bars: readonly Bar[]): string[] {
  const more = gaps.length - 3;
  return [
    ...gaps.slice(0, 3).map((gap) => describeGap(gap, bars)),
    ...(more > 0 ? [`${plural(more, 'more passage')} unexplained.`] : []),
  ];
}

function describeControls(controls: readonly Control[]): string[] {
  const failed = controls.filter((control) => control.outcome === 'failed').sort((a, b) => a.separation - b.separation);
  return failed
    .slice(0, 1)
    .map(({ label, separation }) =>
      separation < 1
        ? `The score fits ${label} better than the take. Make sure that this is the right recording.`
        : `The score fits the take only ${separation} times as well as it fits ${label}, and ${METHOD.controls.leastSeparation} is needed. The right recording, or its stems, would settle it.`,
    );
}

/** Disputes that crowd into one bar are a bar gone wrong, however few they are in the whole song. */
function crowdedBars(lanes: readonly JudgedLane[], bars: readonly Bar[]): string[] {
  const notes = lanes.flatMap((lane) => lane.notes);
  const written = groupBy(notes, (note) => note.bar);
  const usual = median([...written.values()].map((own) => own.length));
  const disputes = groupBy(
    [...notes.filter((note) => note.status === 'absent'), ...lanes.flatMap((lane) => lane.unwritten)],
    (note) => note.bar,
  );
  const crowded = [...disputes].filter(
    ([bar, own]) => own.length >= Math.max(3, METHOD.gaps.crowdedBar * Math.min(usual, written.get(bar)?.length ?? 0)),
  );
  return crowded
    .slice(0, 1)
    .map(
      ([bar, own]) => `${own.length} disputed notes lie in ${barLabel(bars[bar - 1])}, so that bar is not explained.`,
    );
}

/** An unclear note that nothing speaks for or against counts as a quarter of a dispute, and one that leans to absent as more. */
const riskOf = ({ status, presence = 0.5 }: JudgedNote): number =>
  status === 'unclear' ? Math.max(0.25, 1 - 1.5 * presence) : 0;

const reasonsOf = (lanes: readonly JudgedLane[], verdict: JudgedLane['verdict']): string[] =>
  lanes.filter((lane) => lane.verdict === verdict).map((lane) => `${laneLabel(lane)}: ${lane.reasons[0]}`);

export function decide({
  bars,
  lanes,
  controls,
  gaps,
  unseen,
  doubts,
}: Measurements): Pick<CheckRecord, 'verdict' | 'reasons'> {
  const limits = METHOD.verdict;
  const { judged, unclear, disputed } = totalsOf(lanes);
  const failedControls = describeControls(controls);
  const certain = sum(lanes.map(certainIn));
  const tally = `${plural(disputed, 'note')} of ${judged} ${disputed === 1 ? 'is' : 'are'} disputed (${percent(disputed / (judged || 1))})`;
  const overLimit = `${tally}, and the limit is ${percent(limits.disputed)}.`;

  // On a clock that is no better than chance, a few disputes may be the clock's fault. A great many are not.
  const faults = [
    ...describeGaps(
      gaps.filter((gap) => gap.certain),
      bars,
    ),
    ...reasonsOf(lanes, 'refuted'),
    ...(clearlyOver(certain, judged, limits.disputed) ? [overLimit] : []),
  ];
  if (faults.length && (!failedControls.length || certain > limits.unrelated * judged))
    return { verdict: 'refuted', reasons: [...failedControls, ...faults] };

  const atRisk = disputed + sum(lanes.flatMap((lane) => lane.notes).map(riskOf)) + unseen;
  const open = [
    ...failedControls,
    ...describeGaps(gaps, bars),
    ...reasonsOf(lanes, 'refuted'),
    ...reasonsOf(lanes, 'inconclusive').filter(() => !failedControls.length),
    ...doubts,
    ...(disputed > limits.disputed * judged ? [overLimit] : []),
    ...(judged < limits.leastLaneNotes
      ? [`Only ${plural(judged, 'note')} could be judged, which is too few to tell from chance.`]
      : []),
  ];
  if (!open.length) open.push(...crowdedBars(lanes, bars));
  if (!open.length && atRisk > limits.atRisk * judged) {
    open.push(
      `${tally}, and faint hits and ${plural(unclear, 'unclear note')} could take that past ${percent(limits.disputed)}. Listen to them in reharm report; cleaner audio would settle them.`,
    );
  }
  if (open.length) return { verdict: 'inconclusive', reasons: open };
  return {
    verdict: 'supported',
    reasons: [`${tally}, every bar is explained, and the take beats its chance controls.`],
  };
}
