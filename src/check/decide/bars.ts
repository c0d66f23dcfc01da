// The record's bars, and the words for a list of them.

import type { PlacedBar } from '../../evidence/check-record.js';
import type { Bar } from '../../score/ir.js';
import { barLabel } from '../../score/position.js';
import { consecutive, groupBy, mean, rounded } from '../../stats.js';
import { listed } from '../../words.js';
import type { Alignment } from '../align/align.js';
import type { Clock } from '../align/clock.js';
import { METHOD } from '../method.js';
import type { SecondsSpan } from '../seconds-span.js';

export const spanOf = (bar: Pick<Bar, 'quarter' | 'quarters'>, clock: Clock): SecondsSpan => ({
  from: clock.secondsAt(bar.quarter),
  to: clock.secondsAt(bar.quarter + bar.quarters - 1e-4),
});

/** A bar is anchored where its notes, judged or not, match the audio well above chance, and no doubtful anchor is near. */
export function placeBars(
  bars: readonly Bar[],
  { clock, beats, contest }: Pick<Alignment, 'clock' | 'beats' | 'contest'>,
  heardBars: ReadonlySet<number>,
): PlacedBar[] {
  const beatsIn = groupBy(beats, (beat) => beat.bar);
  const contested = new Set(contest?.bars.flatMap((bar) => [bar - 1, bar, bar + 1]));
  return bars.map(({ number, written, pass, quarter, quarters, meter }) => {
    const { from: seconds, to } = spanOf({ quarter, quarters }, clock);
    const length = to - seconds;
    const lead = mean((beatsIn.get(number) ?? []).flatMap((beat) => beat.lead ?? []));
    return {
      bar: number,
      written,
      ...(pass && { pass }),
      quarter,
      quarters,
      meter,
      seconds: rounded(seconds, 3),
      bpm: length > 0.01 ? rounded((60 * quarters) / length, 2) : 0,
      anchored: !contested.has(number) && (heardBars.has(number) || lead > METHOD.clock.anchoringLead),
    };
  });
}

const MOST_NAMED = 4;

/** For example "bars 3–5, 9 and 12", by their numbers on the page. `numbers` are in played order, and may repeat. */
export function barsLabel(bars: readonly Bar[], numbers: readonly number[]): string {
  const played = [...new Set(numbers)];
  if (played.length === 1) return barLabel(bars[played[0] - 1]);
  const written = [...new Set(played.map((number) => bars[number - 1].written))].sort((a, b) => a - b);
  const runs = consecutive(written, Number);
  const named = runs.slice(0, MOST_NAMED).map((run) => (run.length > 1 ? `${run[0]}–${run.at(-1)}` : `${run[0]}`));
  const more = runs.slice(MOST_NAMED).flat().length;
  return `${written.length > 1 ? 'bars' : 'bar'} ${listed(more ? [...named, `${more} more`] : named)}`;
}
