// Time that only the score or only the recording has, where no notes show it.

import type { Gap } from '../../evidence/check-record.js';
import type { Bar } from '../../score/ir.js';
import { barAt } from '../../score/time.js';
import { consecutive, groupBy, median, rounded, sumOf } from '../../stats.js';
import type { Clock, FoundBeat } from '../align/clock.js';
import { METHOD } from '../method.js';
import type { SecondsSpan } from '../seconds-span.js';

export interface FoundGap extends Gap {
  /** Whether the audio shows it. A bar that lies beyond the recording's end is only not shown. */
  readonly certain: boolean;
  readonly span: SecondsSpan;
  /** For a rest that only the score or only the recording has: its length. */
  readonly restBeats?: number;
  /** For bars that are not heard: whether they still take their time, with the song going on around them. */
  readonly isInside?: boolean;
}

/** A jump with no notes in it is a rest or a meter that the score has wrong. Drums keep time through a rest to the beat. */
export function wrongRests(bars: readonly Bar[], { runs }: Clock, others: readonly FoundGap[]): FoundGap[] {
  return runs.flatMap((run, i): FoundGap[] => {
    const before = runs[i - 1];
    if (
      !before ||
      run.followsFermata ||
      others.some(({ span }) => span.from < run.from + 0.1 && span.to > before.to - 0.1)
    )
      return [];
    const quarterSeconds = (before.to - before.from) / (before.toQuarter - before.fromQuarter);
    const surplus = (run.from - before.to) / quarterSeconds - (run.fromQuarter - before.toQuarter);
    const bar = barAt(bars, surplus > 0 ? run.fromQuarter : before.toQuarter);
    const { leastRestQuarters, leastFreeRestBars } = METHOD.gaps;
    if (Math.abs(surplus) < (run.followsStrictly ? leastRestQuarters : leastFreeRestBars * bar.quarters)) return [];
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

/** Without drums the clock bends far enough to squeeze in a repeated bar, or to stretch over a missing one. */
export function lurches(bars: readonly Bar[], beats: readonly FoundBeat[]): FoundGap[] {
  const { steady, off, bars: leastBars, mostBars } = METHOD.gaps.lurch;
  const paces = [
    ...groupBy(
      beats.filter(({ span }) => span),
      ({ bar }) => bar,
    ),
  ].map(([bar, own]) => ({
    bar,
    seconds: own[0].span?.from ?? 0,
    pace: sumOf(own, ({ span }) => (span ? span.to - span.from : 0)) / sumOf(own, (beat) => beat.writtenSeconds),
  }));
  const usual = median(paces.map(({ pace }) => pace));
  if (median(paces.map(({ pace }) => Math.abs(pace / usual - 1))) > steady) return [];
  const odd = paces.filter(({ pace }) => Math.abs(pace / usual - 1) > off);
  return consecutive(odd, ({ bar }) => bar).flatMap((run): FoundGap[] => {
    const [surplus, { bar, seconds }] = [sumOf(run, ({ pace }) => pace / usual - 1), run[0]];
    const isRitardando = surplus > 0 && run.at(-1) === paces.at(-1);
    if (Math.abs(surplus) < leastBars || run.length > mostBars || isRitardando) return [];
    const restBeats = Math.round(Math.abs(surplus) * bars[bar - 1].meter[0]);
    const place = { bar, bars: rounded(Math.abs(surplus), 2), seconds: rounded(seconds, 3) };
    return [
      {
        kind: surplus > 0 ? 'missing' : 'extra',
        ...place,
        certain: false,
        span: { from: seconds, to: seconds },
        restBeats,
      },
    ];
  });
}
