// Whole bars of score that are not played, and whole bars of playing that are not in the score.
import type { Span } from '../dsp/trellis.js';
import type { Gap } from '../evidence/check-record.js';
import type { Bar } from '../score/ir.js';
import { barAt } from '../score/time.js';
import { count, groupBy, median, rounded, shareOf, within } from '../stats.js';
import type { Clock } from './clock/clock.js';
import type { Heard } from './listen.js';
import { METHOD } from './method.js';

export interface FoundGap extends Gap {
  /** Whether the audio shows it. A bar that lies beyond the recording's end is only not shown. */
  readonly certain: boolean;
  readonly span: Span;
  /** For a rest that only the score or only the recording has: its length. */
  readonly restBeats?: number;
}

const spanOf = (bar: Bar, clock: Clock): Span => ({
  from: clock.secondsAt(bar.quarter),
  to: clock.secondsAt(bar.quarter + bar.quarters - 1e-4),
});

function extraBars(bars: readonly Bar[], clock: Clock, heard: readonly Heard[], allJudged: boolean): FoundGap[] {
  const notes = heard.flatMap(({ lane, hearing }) => lane.notes.map((note, i) => ({ ...note, ...hearing.notes[i] })));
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
      allJudged && (isFull ? heardShare === 0 || (heardShare < 0.5 && absentShare >= 0.25) : absentShare === 1);
    if (!isUnplaced && !isUnheard) continue;
    const isSkipped = isUnplaced && own[0].quarter > first && own[0].quarter < last;
    const certain =
      isSkipped ||
      (isFull && shareOf(own, (note) => note.status === 'absent' && note.presence <= METHOD.verdict.sureAbsent) > 0.6);
    const [span, before] = [spanOf(bars[number - 1], clock), gaps.at(-1)];
    if (before && before.bar + before.bars === number && before.certain === certain)
      gaps[gaps.length - 1] = { ...before, bars: before.bars + 1 };
    else gaps.push({ kind: 'extra', bar: number, bars: 1, seconds: rounded(span.from, 3), certain, span });
  }
  return gaps;
}

/** The stretches of audio that the score says nothing about, or says are silent: its two ends, its pauses and its empty bars. */
function unscoredSpans(bars: readonly Bar[], clock: Clock, heard: readonly Heard[]): (Span & { bar: number })[] {
  const { runs } = clock;
  const between = runs.map((run, i) => ({
    from: runs[i - 1]?.to ?? -Infinity,
    to: run.from,
    bar: barAt(bars, run.fromQuarter).number,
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
  const strays = heard
    .flatMap(({ hearing }) => hearing.strays)
    .filter((stray) => stray.presence >= METHOD.gaps.leastPresence);

  return unscoredSpans(bars, clock, heard).flatMap(({ from, to, bar }): FoundGap[] => {
    const inside = strays
      .filter(({ seconds }) => seconds > from - 0.06 && seconds < to - 0.06)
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
      (near) => count(near, (i) => inside[i].presence >= METHOD.verdict.sureUnwritten) >= sureShareOfBar * usualNotes,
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

/** Drums keep time through a rest, so a jump with no notes in it is a rest or a meter that the score has wrong. */
function wrongRests(bars: readonly Bar[], { runs }: Clock, others: readonly FoundGap[]): FoundGap[] {
  return runs.flatMap((run, i): FoundGap[] => {
    const before = runs[i - 1];
    if (!run.followsStrictly || others.some(({ span }) => span.from < run.from + 0.1 && span.to > before.to - 0.1))
      return [];
    const quarterSeconds = (before.to - before.from) / (before.toQuarter - before.fromQuarter);
    const surplus = (run.from - before.to) / quarterSeconds - (run.fromQuarter - before.toQuarter);
    if (Math.abs(surplus) < METHOD.gaps.leastRestQuarters) return [];
    const bar = barAt(bars, surplus > 0 ? run.fromQuarter : before.toQuarter);
    const place = {
      bar: bar.number,
      bars: rounded(Math.abs(surplus) / bar.quarters, 2),
      seconds: rounded(before.to, 3),
    };
    const restBeats = Math.max(1, Math.round((Math.abs(surplus) * bar.meter[1]) / 4));
    return [
      {
        kind: surplus > 0 ? 'missing' : 'extra',
        ...place,
        certain: false,
        span: { from: before.to, to: before.to },
        restBeats,
      },
    ];
  });
}

/** Unless all lanes were judged, and none is transposed, a bar of absent notes says that a lane is wrong there, not that the bar is. */
export function findGaps(bars: readonly Bar[], clock: Clock, heard: readonly Heard[], allJudged: boolean): FoundGap[] {
  const isBlamed = allJudged && !heard.some(({ hearing }) => hearing.faults.length);
  const gaps = [...extraBars(bars, clock, heard, isBlamed), ...missingBars(bars, clock, heard)];
  return [...gaps, ...wrongRests(bars, clock, gaps)].sort((a, b) => a.seconds - b.seconds);
}
