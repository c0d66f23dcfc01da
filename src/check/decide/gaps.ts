// Whole bars of score that are not played, and whole bars of playing that are not in the score.

import type { JudgedNote, PlacedBar } from '../../evidence/check-record.js';
import { EDGE_SECONDS } from '../../evidence/terms.js';
import type { Bar } from '../../score/ir.js';
import { barAt, endQuarter } from '../../score/time.js';
import { bestOf, count, groupBy, median, rounded, shareOf, sumOf, within } from '../../stats.js';
import type { Clock } from '../align/clock.js';
import type { TimedLane } from '../align/timed.js';
import type { Stray } from '../judge/hear.js';
import type { Finding } from '../judge/judge.js';
import type { Heard } from '../judge/takes.js';
import { METHOD } from '../method.js';
import type { SecondsSpan } from '../seconds-span.js';
import { spanOf } from './bars.js';
import { isNearDropout } from './dropouts.js';
import { keepingStrays } from './lead-in.js';
import type { Measurements } from './measurements.js';
import { isUnwritten, statusOf } from './notes.js';
import { type FoundGap, wrongRests } from './rests.js';

const EXPLAINS_UNHEARD: readonly Finding['kind'][] = ['transposed', 'other-stem', 'dropout'];

/** Whether a bar is heard once its worst lane, such as a padded ride, is set aside. */
function isOneLaneWrong(notes: readonly { lane: TimedLane; status: JudgedNote['status'] }[]): boolean {
  const lanes = [...groupBy(notes, ({ lane }) => lane).values()];
  const worst = bestOf(lanes, (own) => count(own, ({ status }) => status !== 'heard'));
  const others = lanes.filter((own) => own !== worst).flat();
  const { least, share } = METHOD.gaps.vouching;
  return count(others, ({ status }) => status === 'heard') >= Math.max(least, share * others.length);
}

function extraBars(bars: readonly Bar[], clock: Clock, heard: readonly Heard[], allJudged: boolean): FoundGap[] {
  const notes = heard.flatMap(({ lane, hearing }) =>
    lane.notes.map((note, i) => ({ ...note, ...hearing.notes[i], lane, status: statusOf(hearing.notes[i]) })),
  );
  // Not the runs' ends: the search may skip a bar only to hang a step over the end of the audio.
  const placed = notes
    .filter((note) => note.placed)
    .map((note) => note.quarter)
    .sort((a, b) => a - b);
  const [first, last] = [placed[0], placed[placed.length - 1]];
  const gaps: FoundGap[] = [];
  for (const [number, own] of [...groupBy(notes, (note) => note.bar)].sort(([a], [b]) => a - b)) {
    const isUnplaced = own.every((note) => !note.placed);
    const [heardShare, absentShare] = ['heard', 'absent'].map((status) =>
      shareOf(own, (note) => note.status === status),
    );
    const isFull = own.length >= METHOD.gaps.leastNotes;
    const isUnheard =
      allJudged &&
      !isOneLaneWrong(own) &&
      (isFull ? heardShare === 0 || (heardShare < 0.5 && absentShare >= 0.25) : absentShare === 1 && own.length > 1);
    if (!isUnplaced && !isUnheard) continue;
    const isSkipped = isUnplaced && own[0].quarter > first && own[0].quarter < last;
    const certain =
      isSkipped ||
      (isFull && shareOf(own, (note) => note.status === 'absent' && 1 - note.presence >= METHOD.notes.sure) > 0.6);
    const isInside = !isUnplaced && own[0].quarter > first && own.every(({ quarter }) => quarter < last);
    const [span, before] = [spanOf(bars[number - 1], clock), gaps.at(-1)];
    if (before && before.bar + before.bars === number && before.certain === certain)
      gaps[gaps.length - 1] = { ...before, bars: before.bars + 1, isInside: before.isInside && isInside };
    else gaps.push({ kind: 'extra', bar: number, bars: 1, seconds: rounded(span.from, 3), certain, span, isInside });
  }
  return gaps;
}

/** The stretches of audio that the score says nothing about, or says are silent: its two ends, its pauses and its empty bars. */
function unscoredSpans(
  bars: readonly Bar[],
  clock: Clock,
  heard: readonly Heard[],
): (SecondsSpan & { bar: number; isPause?: boolean })[] {
  const { runs } = clock;
  const between = runs.map((run, i) => ({
    from: runs[i - 1]?.to ?? -Infinity,
    to: run.from,
    bar: barAt(bars, run.fromQuarter).number,
    isPause: i > 0 && run.from - runs[i - 1].to > METHOD.gaps.leastPauseSeconds,
  }));
  const end = runs[runs.length - 1];
  const sounding = new Set(heard.flatMap(({ lane }) => lane.notes.map((note) => note.bar)));
  const empty = bars
    .filter((bar) => !sounding.has(bar.number) && clock.holds(bar.quarter))
    .map((bar) => ({ ...spanOf(bar, clock), bar: bar.number }));
  return [...between, { from: end.to, to: Infinity, bar: barAt(bars, end.toQuarter - 1e-3).number + 1 }, ...empty];
}

function missingBars(bars: readonly Bar[], clock: Clock, heard: readonly Heard[]): FoundGap[] {
  const { leastNotes, leastShareOfBar, sureShareOfBar } = METHOD.gaps;
  const barSeconds =
    median(
      bars
        .filter((bar) => clock.holds(bar.quarter))
        .map((bar) => spanOf(bar, clock))
        .map(({ from, to }) => to - from),
    ) || 2;
  const notes = heard.flatMap(({ lane }) => lane.notes);
  const usualNotes = median([...groupBy(notes, (note) => note.bar).values()].map((own) => own.length));
  const strays = heard.flatMap(({ hearing }) => hearing.strays);

  return unscoredSpans(bars, clock, heard).flatMap(({ from, to, bar, isPause }): FoundGap[] => {
    const inside = strays
      // Where the clock itself had to wait, it is enough that something is heard.
      .filter(({ presence, activation }) => presence >= METHOD.gaps.leastPresence || (isPause && activation > 0.5))
      .filter(({ seconds }) => seconds > from - EDGE_SECONDS && seconds < to - EDGE_SECONDS)
      .sort((a, b) => a.seconds - b.seconds);
    const times = inside.map((stray) => stray.seconds);
    // The strays of a long intro are few and far between. A bar of playing is dense, and lasts.
    const isWait = to - from > barSeconds / 2 && to - from < 3 * barSeconds;
    const enough = isWait ? Math.max(2, 0.2 * usualNotes) : Math.max(leastNotes, leastShareOfBar * usualNotes);
    const dense = times
      .map((time) => within(times, time + barSeconds / 2 - 0.03, barSeconds / 2))
      .filter((near) => {
        return (
          near.length >= enough && times[near[near.length - 1]] - times[near[0]] >= (isWait ? 0.15 : 0.4) * barSeconds
        );
      });
    if (!dense.length) return [];
    const span = { from: times[dense[0][0]], to: times[dense[dense.length - 1].at(-1) ?? 0] };
    const certain = dense.some(
      (near) =>
        count(near, (i) => inside[i].presence >= METHOD.gaps.clearPresence) >=
        Math.max(leastNotes, sureShareOfBar * usualNotes),
    );
    return [
      {
        kind: 'missing',
        bar,
        bars: Math.max(1, Math.round((span.to - span.from) / barSeconds)),
        seconds: rounded(span.from, 3),
        certain,
        span,
      },
    ];
  });
}

/** How far a time lies before the score's start or after its end. Under 0 inside it. */
function secondsOutside({ timeline, alignment: { clock } }: Measurements, seconds: number): number {
  const [start, end] = [0, endQuarter(timeline.bars)].map((quarter) => clock.secondsAt(quarter));
  return Math.max(start - seconds, seconds - end) - EDGE_SECONDS;
}

/** Whether the bar fits the playing so badly that it may belong on the other side of a missing one. */
function isUnsettled(bar: Bar, { alignment: { clock }, heard }: Measurements): boolean {
  const { from, to } = spanOf(bar, clock);
  const notes = heard.flatMap(({ lane, hearing }) => hearing.notes.filter((_, i) => lane.notes[i].bar === bar.number));
  const strays = heard.flatMap(({ hearing }) =>
    hearing.strays.filter(({ seconds }) => seconds > from - EDGE_SECONDS && seconds < to - EDGE_SECONDS),
  );
  const wrong = sumOf(notes, ({ presence }) => 1 - presence) + sumOf(strays, ({ presence }) => presence);
  return wrong >= Math.max(METHOD.gaps.unsettled.least, METHOD.gaps.unsettled.share * notes.length);
}

/** The first and last bar before which missing playing could lie. */
function rangeOf({ bar }: FoundGap, measured: Measurements): [number, number] {
  const { first = bar, last = bar } = measured.alignment.latitudes.find((own) => own.bar === bar) ?? {};
  const unsettledOf = (outwards: readonly Bar[]): number =>
    [...outwards.slice(0, METHOD.gaps.unsettled.mostBars).map((own) => isUnsettled(own, measured)), false].indexOf(
      false,
    );
  const { bars } = measured.timeline;
  return [
    Math.min(first, bar - unsettledOf(bars.slice(0, bar - 1).reverse())),
    Math.max(last, bar + unsettledOf(bars.slice(bar - 1))),
  ];
}

/** Says how far a missing bar could move, and keeps a gap from refuting where the clock is not sure of its edges. */
function qualified(gap: FoundGap, measured: Measurements, bars: readonly PlacedBar[]): FoundGap {
  const after = gap.kind === 'extra' ? gap.bar + gap.bars : gap.bar;
  const sides = [bars.slice(Math.max(0, gap.bar - 3), gap.bar - 1), bars.slice(after - 1, after + 1)].filter(
    (side) => side.length,
  );
  const isHeld =
    sides.length > 0 &&
    sides.every((side) => side.some(({ anchored }) => anchored)) &&
    !isNearDropout(measured.dropouts, gap.seconds);
  const between = gap.kind === 'missing' && !gap.restBeats && rangeOf(gap, measured);
  return { ...gap, certain: gap.certain && isHeld, ...(between && between[0] < between[1] && { between }) };
}

export function findGaps(measured: Measurements, placed: readonly PlacedBar[]): FoundGap[] {
  const [{ bars }, { clock }] = [measured.timeline, measured.alignment];
  const { heard } = measured;
  // Unless all lanes were judged, and nothing else explains it, a bar of absent notes says that a lane is wrong there, not that the bar is.
  const isBlamed =
    measured.judgesAll &&
    !heard.some(({ hearing }) => hearing.findings.some(({ kind }) => EXPLAINS_UNHEARD.includes(kind)));
  const gaps = [...extraBars(bars, clock, heard, isBlamed), ...missingBars(bars, clock, heard)];
  // Where the audio plays on far beyond the score, it may hold other songs, and the clock may have strayed into one.
  const playsOn = gaps.some(
    ({ kind, span }) =>
      kind === 'missing' &&
      Math.max(secondsOutside(measured, span.from), secondsOutside(measured, span.to)) > METHOD.gaps.surelyNearSeconds,
  );
  return [...gaps, ...wrongRests(bars, clock, gaps)]
    .map((gap) => qualified({ ...gap, certain: gap.certain && !playsOn }, measured, placed))
    .sort((a, b) => a.seconds - b.seconds);
}

/** The lanes with only the strays that count against the score. Beyond its ends a lone one is more likely the band. */
export function straysAgainst(measured: Measurements, gaps: readonly FoundGap[]): Heard[] {
  const counts = ({ lane }: Heard, { seconds, presence }: Stray): boolean =>
    gaps.some(({ kind, span }) => kind === 'missing' && seconds >= span.from && seconds <= span.to)
      ? isUnwritten(lane, presence)
      : secondsOutside(measured, seconds) <= (presence >= METHOD.notes.sure ? METHOD.gaps.nearSeconds : 0);
  return measured.heard.map((own) => keepingStrays(own, (stray) => counts(own, stray)));
}
