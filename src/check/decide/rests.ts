// Time that only the score or only the recording has, where no notes show it.

import type { Gap } from '../../evidence/check-record.js';
import type { Bar } from '../../score/ir.js';
import { barAt } from '../../score/time.js';
import { rounded } from '../../stats.js';
import type { Clock } from '../align/clock.js';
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
