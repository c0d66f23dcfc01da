// A record's clock, as tempos. Times are seconds from the start of the audio.
import type { CheckRecord } from '../evidence/check-record.js';
import type { Score, Tempo } from '../score/ir.js';
import { endQuarter, indexAt, writtenSeconds } from '../score/time.js';

/** A position in the score, and when it is played. */
export interface Anchor {
  readonly quarter: number;
  readonly seconds: number;
}

/** DAWs stop at 999 bpm. Bars that take no time in the recording are run through at this tempo. */
export const FASTEST_BPM = 960;
/** With whole tempos, a bar that would end further off than this gets a second tempo. */
const WHOLE_TEMPO_SLACK_SECONDS = 0.025;
const SPLIT_STEPS_QUARTERS = [1, 1 / 4, 1 / 16];

/** Each bar line and the end, and inside a bar each written change of tempo, which keeps its proportion. */
export function anchorsOf(score: Score, record: CheckRecord): Anchor[] {
  const lines = [
    ...score.bars.map(({ quarter }, i) => ({ quarter, seconds: record.bars[i].seconds })),
    { quarter: endQuarter(score.bars), seconds: record.endSeconds },
  ];
  // A bar that is written but not played borrows its moment from the bar before, so that all later bars stay put.
  for (let i = lines.length - 2; i >= 0; i--) {
    const shortest = ((lines[i + 1].quarter - lines[i].quarter) * 60) / FASTEST_BPM;
    lines[i].seconds = Math.min(lines[i].seconds, lines[i + 1].seconds - shortest);
  }
  const written = writtenSeconds(score.tempos);
  const changes = score.tempos.flatMap(({ quarter }) => {
    const i = indexAt(lines, quarter);
    const [from, to] = [lines[i], lines.at(i + 1)];
    if (!to || quarter - from.quarter < 1e-3) return [];
    const share = (written(quarter) - written(from.quarter)) / (written(to.quarter) - written(from.quarter));
    return { quarter, seconds: from.seconds + share * (to.seconds - from.seconds) };
  });
  return [...lines, ...changes].sort((a, b) => a.quarter - b.quarter);
}

/** Tempos that pass through every anchor, when play starts at the first. */
export function temposThrough(anchors: readonly Anchor[], whole: boolean): Tempo[] {
  let now = anchors[0].seconds;
  return anchors.slice(1).flatMap((to, i) => {
    const from = anchors[i].quarter;
    // Aiming from where the last tempo really ended carries its rounding error forward.
    const seconds = Math.max(to.seconds - now, ((to.quarter - from) * 60) / FASTEST_BPM);
    const tempos = whole
      ? wholeTempos(to.quarter - from, seconds)
      : [{ quarter: 0, bpm: ((to.quarter - from) * 60) / seconds }];
    now += writtenSeconds(tempos)(to.quarter - from);
    return tempos.map(({ quarter, bpm }) => ({ quarter: from + quarter, bpm }));
  });
}

/** At 56 bpm one whole tempo can miss a bar's end by 48 ms. Then the bar is shared between two neighbouring tempos. */
function wholeTempos(quarters: number, seconds: number): Tempo[] {
  const exact = (quarters * 60) / seconds;
  const miss = (tempos: readonly Tempo[]): number => Math.abs(writtenSeconds(tempos)(quarters) - seconds);
  const slower = Math.max(1, Math.floor(exact));
  const slowerQuarters = (seconds - (quarters * 60) / (slower + 1)) / (60 / slower - 60 / (slower + 1));
  const splits = SPLIT_STEPS_QUARTERS.map((step) => Math.round(slowerQuarters / step) * step)
    .filter((quarter) => quarter > 0 && quarter < quarters)
    .map((quarter) => [
      { quarter: 0, bpm: slower },
      { quarter, bpm: slower + 1 },
    ]);
  const choices = [[{ quarter: 0, bpm: Math.max(1, Math.round(exact)) }], ...splits];
  return choices.find((tempos) => miss(tempos) <= WHOLE_TEMPO_SLACK_SECONDS) ?? choices[choices.length - 1];
}

/** When each bar starts under these tempos, and then when the last one ends. */
export function barTimes(score: Pick<Score, 'bars' | 'tempos'>, startSeconds: number): number[] {
  const written = writtenSeconds(score.tempos);
  return [...score.bars.map(({ quarter }) => quarter), endQuarter(score.bars)].map((q) => startSeconds + written(q));
}
