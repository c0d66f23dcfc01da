// The record's verdict, from its lanes, its controls and its gaps.
import type { CheckRecord, Control, JudgedLane } from '../../evidence/check-record.js';
import type { Bar } from '../../score/ir.js';
import { laneLabel } from '../../score/lanes.js';
import { barLabel } from '../../score/position.js';
import { count, groupBy, median, rounded, sumOf } from '../../stats.js';
import { clockTime, percent, plural, wholeNotes } from '../../words.js';
import { METHOD } from '../method.js';
import { barsLabel } from './bars.js';
import { type Doubt, expectedWrong, isClearlyOver, oddsOfRight } from './doubts.js';
import { describeTally, describeUnclear, disputedBars } from './lane-verdict.js';
import type { FoundGap } from './rests.js';

export interface RecordCase {
  readonly bars: readonly Bar[];
  readonly lanes: readonly JudgedLane[];
  /** For each lane. */
  readonly doubts: readonly (readonly Doubt[])[];
  readonly controls: readonly Control[];
  readonly gaps: readonly FoundGap[];
  /** What else stands in the way of support, in words. */
  readonly objections: readonly string[];
}

export function totalsOf({ lanes, doubts }: Pick<RecordCase, 'lanes' | 'doubts'>): Required<CheckRecord['totals']> {
  const notes = lanes.flatMap((lane) => lane.notes);
  const [heard, absent, unclear] = ['heard', 'absent', 'unclear'].map((status) =>
    count(notes, (note) => note.status === status),
  );
  const unwritten = sumOf(lanes, (lane) => lane.unwritten.length);
  const expected = rounded(expectedWrong(doubts.flat()), 1);
  return {
    judged: notes.length,
    heard,
    absent,
    unclear,
    unwritten,
    disputed: absent + unwritten,
    expectedWrong: expected,
  };
}

function describeMissing({ bar, bars: length, seconds, between }: FoundGap, bars: readonly Bar[]): string {
  const start = (own: number): string => (bars[own - 1] ? `the start of ${barLabel(bars[own - 1])}` : 'the end');
  const place = bars[bar - 1] ? `before ${barLabel(bars[bar - 1])}` : 'after the last bar';
  const what = `The recording has about ${plural(length, 'bar')} that the score lacks`;
  return between
    ? `${what}, somewhere from ${start(between[0])} to ${start(between[1])}. The audio does not show exactly where.`
    : `${what}, at ${clockTime(seconds)}, ${place}.`;
}

function describeGap(gap: FoundGap, bars: readonly Bar[]): string {
  const [first, last] = [bars[gap.bar - 1], bars[gap.bar + gap.bars - 2]];
  if (gap.restBeats) {
    const [longer, shorter] = gap.kind === 'missing' ? ['recording', 'score'] : ['score', 'recording'];
    return `The ${longer} has about ${plural(gap.restBeats, 'beat')} more than the ${shorter} at ${barLabel(first)} (${clockTime(gap.seconds)}). Look there for a wrong rest, meter or number of bars, or for a fermata or change of tempo that is not written.`;
  }
  if (gap.kind === 'missing') return describeMissing(gap, bars);
  const which = gap.bars === 1 ? barLabel(first) : `${barLabel(first)} to ${barLabel(last)}`;
  if (gap.isInside)
    return gap.certain
      ? `The notes of ${which} are not what the recording plays there.`
      : `Few of the notes of ${which} are heard. They may be wrong, or covered by other instruments.`;
  return gap.certain
    ? `The recording does not play ${which}.`
    : `Nothing in the audio shows ${which}. The recording may ${gap.bar === 1 ? 'start late' : 'end early'}, or other instruments may cover that passage.`;
}

/** A long list of gaps says no more than its first few. */
function describeGaps(gaps: readonly FoundGap[], bars: readonly Bar[]): string[] {
  const more = gaps.slice(3).map(({ bar }) => Math.min(bar, bars.length));
  return [
    ...gaps.slice(0, 3).map((gap) => describeGap(gap, bars)),
    ...(more.length
      ? [`Score and recording also differ in ${plural(more.length, 'more passage')}, at ${barsLabel(bars, more)}.`]
      : []),
  ];
}

/** The score fits this audio, then, but its tracks have been given the wrong files. */
const isMispaired = (controls: readonly Control[]): boolean =>
  controls.some(({ kind, separation }) => kind === 'wrong-stem' && separation * METHOD.controls.leastSeparation < 1);

function describeControls(controls: readonly Control[]): string[] {
  if (isMispaired(controls))
    return ["The tracks fit each other's stems much better than their own. Say which is whose with --stem LANE=FILE."];
  const failed = controls.filter((control) => control.outcome === 'failed').sort((a, b) => a.separation - b.separation);
  return failed
    .slice(0, 1)
    .map(({ label, separation }) =>
      separation < 1
        ? `The score fits ${label} better than it fits the recording. Make sure that this is the right recording.`
        : `The score fits the recording hardly better than it fits ${label} (${separation}×, where ${METHOD.controls.leastSeparation}× is needed). Make sure that this is the right recording, or give its stems.`,
    );
}

const LISTEN = 'Listen with reharm serve, or check again with cleaner audio.';

/** Doubts that crowd into one bar, of all the lanes or of one, are a bar gone wrong, however few they are in the whole song. */
function crowdedBars({ lanes, doubts, bars }: RecordCase): string[] {
  const { least, ofAll, ofLane, whole: sparse } = METHOD.gaps.crowded;
  function crowded(own: readonly JudgedLane[], all: readonly Doubt[], share: number): number[] {
    const written = groupBy(
      own.flatMap((lane) => lane.notes),
      (note) => note.bar,
    );
    const usual = median([...written.values()].map((notes) => notes.length));
    return [...groupBy(all, (doubt) => doubt.bar)].flatMap(([bar, inBar]) => {
      const enough = Math.max(least, share * Math.max(usual / 2, written.get(bar)?.length ?? 0));
      // A backbeat has only two notes in a bar.
      const isWhole =
        inBar[0].kind === 'drums' &&
        written.size > sparse.ofBars * bars.length &&
        expectedWrong(inBar) >= sparse.share * Math.max(2, usual, written.get(bar)?.length ?? 0);
      return isWhole || expectedWrong(inBar) >= enough ? [bar] : [];
    });
  }
  const whole = crowded(lanes, doubts.flat(), ofAll);
  if (whole.length) return [`Many notes in ${barsLabel(bars, whole)} may be wrong or missing. ${LISTEN}`];
  return lanes.flatMap((lane, i) => {
    const own = crowded([lane], doubts[i], ofLane);
    return own.length
      ? [`${laneLabel(lane)}: Many of its notes in ${barsLabel(bars, own)} may be wrong or missing. ${LISTEN}`]
      : [];
  });
}

function describeRisk({ lanes, doubts, bars }: RecordCase): string {
  const notes = lanes.flatMap((lane) => lane.notes);
  const { judged, unclear, expectedWrong: expected } = totalsOf({ lanes, doubts });
  const worst = doubts
    .flat()
    .toSorted((a, b) => b.probability - a.probability)
    .slice(0, Math.ceil(expected) + 1);
  const cause = unclear
    ? `${plural(unclear, 'note')} ${unclear === 1 ? 'is' : 'are'} ${describeUnclear(notes, bars)}`
    : `The most doubtful ones are in ${barsLabel(
        bars,
        worst.map(({ bar }) => bar),
      )}`;
  return `About ${wholeNotes(expected)} may be wrong or missing, which is too much doubt for a score of ${plural(judged, 'note')}. ${cause}. ${LISTEN}`;
}

/** Whether a record's reason is the one that `describeRisk` gives. */
export const isAboutRisk = (reason: string): boolean => /^About [\d.,]+ notes? may be wrong\b/.test(reason);

const reasonsOf = (lanes: readonly JudgedLane[], verdict: JudgedLane['verdict']): string[] =>
  lanes.filter((lane) => lane.verdict === verdict).map((lane) => `${laneLabel(lane)}: ${lane.reasons[0]}`);

export function decideRecord(given: RecordCase): Pick<CheckRecord, 'verdict' | 'reasons'> {
  const [{ bars, lanes, controls, gaps, objections }, doubts, limits] = [given, given.doubts.flat(), METHOD.verdict];
  const { judged, absent, unwritten, disputed } = totalsOf(given);
  const failedControls = describeControls(controls);
  const tally = disputed
    ? describeTally(absent, plural(judged, 'written note'), unwritten)
    : 'No wrong or missing note was found';
  const overLimit = (): string =>
    `${tally}, in ${barsLabel(bars, lanes.flatMap(disputedBars))}. A score of this length may have at most ${plural(Math.floor(limits.disputed * judged), 'dispute')} (${percent(limits.disputed)}).`;

  // On a clock that is no better than chance, a few disputes may be the clock's fault. A great many are not.
  const faults = [
    ...describeGaps(
      gaps.filter((gap) => gap.certain),
      bars,
    ),
    ...reasonsOf(lanes, 'refuted'),
    ...(isClearlyOver(doubts, judged, limits.disputed) ? [overLimit()] : []),
  ];
  const isUnrelated = isClearlyOver(doubts, judged, limits.unrelated) && !isMispaired(controls);
  if (faults.length && (!failedControls.length || isUnrelated))
    return { verdict: 'refuted', reasons: [...failedControls, ...faults] };

  const open = [
    ...failedControls,
    ...describeGaps(gaps, bars),
    ...reasonsOf(lanes, 'refuted'),
    ...reasonsOf(lanes, 'inconclusive').filter(() => !failedControls.length),
    ...objections,
    ...(disputed > limits.disputed * judged ? [overLimit()] : []),
    ...(oddsOfRight([], judged) < METHOD.odds.leastToSupport
      ? [`Only ${plural(judged, 'note')} could be judged, which is too few to rule out a lucky match.`]
      : []),
  ];
  if (!open.length) open.push(...crowdedBars(given));
  const isRisky =
    oddsOfRight(doubts, judged) < METHOD.odds.leastToSupport || expectedWrong(doubts) > limits.expectedWrong * judged;
  if (!open.length && isRisky) open.push(describeRisk(given));
  if (open.length) return { verdict: 'inconclusive', reasons: open };
  return {
    verdict: 'supported',
    reasons: [`${tally}. No bar is missing or extra, and the fit is too good to be chance.`],
  };
}
