// Where a bar that the score lacks belongs. A steady groove fits itself a bar later, so the search may slide past the
// place and leave the bar over at an end. Here every place is tried, and all that fit about as well are kept.
import type { Span } from '../../dsp/trellis.js';
import { bestOf, median, range, sumOf } from '../../stats.js';
import { METHOD } from '../method.js';
import type { Gauge, Placing } from './fit.js';
import type { Found } from './search.js';
import type { ScoreStep } from './steps.js';

/** Playing that lies before `bar` could as well lie before any bar from `first` to `last`. */
export interface Latitude {
  readonly bar: number;
  readonly first: number;
  readonly last: number;
}

/** Unbroken steps, but for a hole of `spare` beats before the step `at`. */
interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly at: number;
  readonly spare: readonly Span[];
}

const beatsOver = (from: number, to: number, count: number): Span[] =>
  range(count).map((i) => ({ from: from + ((to - from) * i) / count, to: from + ((to - from) * (i + 1)) / count }));

function runsOf(spans: Placing): Span[] {
  const runs: { from: number; to: number }[] = [];
  for (const [i, span] of spans.entries()) {
    if (span && spans[i - 1]?.to === span.from) runs[runs.length - 1].to++;
    else if (span) runs.push({ from: i, to: i + 1 });
  }
  return runs;
}

/** The holes of whole bars between two runs, and a bar beyond each end. */
function stretchesOf(steps: readonly ScoreStep[], spans: Placing): Stretch[] {
  const runs = runsOf(spans);
  const spanAt = (step: number): Span => spans[step] as Span;
  const barOf = (step: number): { beats: number; frames: number } => {
    const beats = steps.slice(Math.max(0, step - 64), step + 64).filter(({ bar }) => bar === steps[step].bar).length;
    const near = spans.slice(Math.max(0, step - 6), step + 7).flatMap((span) => (span ? [span.to - span.from] : []));
    return { beats, frames: (beats * (median(near) + sumOf(near, (own) => own) / near.length)) / 2 };
  };
  const holes = runs.slice(1).flatMap((run, i): Stretch[] => {
    const [from, to, { beats, frames }] = [spanAt(runs[i].to - 1).to, spanAt(run.from).from, barOf(run.from)];
    const bars = Math.round((to - from) / frames);
    const isWhole = bars > 0 && runs[i].to === run.from && Math.abs((to - from) / frames - bars) < 0.4 / beats;
    return isWhole ? [{ from: runs[i].from, to: run.to, at: run.from, spare: beatsOver(from, to, bars * beats) }] : [];
  });
  const [first, last] = [runs[0], runs[runs.length - 1]];
  if (!first || holes.length) return holes;
  const [start, end, head, tail] = [
    spanAt(first.from).from,
    spanAt(last.to - 1).to,
    barOf(first.from),
    barOf(last.to - 1),
  ];
  return [
    { ...first, at: first.from, spare: beatsOver(start - head.frames, start, head.beats) },
    { ...last, at: last.to, spare: beatsOver(end, end + tail.frames, tail.beats) },
  ];
}

interface Move {
  readonly gain: number;
  readonly spans: Placing;
  readonly latitude: Latitude;
}

function bestMove(gauge: Gauge, steps: readonly ScoreStep[], spans: Placing, { from, to, at, spare }: Stretch): Move {
  const beats = [...spans.slice(from, at), ...spare, ...spans.slice(at, to)];
  // With the hole before step i, the steps before it lie on the early beats and the rest on the late ones.
  const worth = [0];
  for (let i = from; i < to; i++)
    worth.push(
      worth[i - from] +
        gauge.gainOf(steps[i], beats[i - from]) -
        gauge.gainOf(steps[i], beats[i - from + spare.length]),
    );
  const isEnd = (i: number): boolean => i === from || i === to;
  const places = range(to - from + 1)
    .map((i) => from + i)
    .filter((i) => i === at || (!isEnd(i) && steps[i].bar !== steps[i - 1].bar));
  const gainAt = (i: number): number => worth[i - from] - worth[at - from];
  const best = bestOf(places, gainAt);
  const chosen = gainAt(best) > (isEnd(at) ? METHOD.clock.leastMoveGain : 0) ? best : at;
  const barAt = (i: number): number => (i === to ? steps[i - 1].bar + 1 : steps[i].bar);
  const likely = places.filter((i) => gainAt(i) > gainAt(chosen) - METHOD.clock.latitudeGain).map(barAt);
  return {
    gain: gainAt(chosen),
    spans: spans.map((span, i) => (i < from || i >= to ? span : beats[i - from + (i < chosen ? 0 : spare.length)])),
    latitude: { bar: barAt(chosen), first: likely[0], last: likely[likely.length - 1] },
  };
}

/** The placing with its hole at the likeliest bar line, and how far each hole could move. Pinned bars forbid a move. */
export function placeMissingBar(
  gauge: Gauge,
  { steps, spans }: Found,
  isPinned: boolean,
): { spans: Placing; latitudes: Latitude[] } {
  const movesOf = (own: Placing): Move[] =>
    stretchesOf(steps, own).map((stretch) => bestMove(gauge, steps, own, stretch));
  const moves = isPinned ? [] : movesOf(spans);
  const best = moves.length ? bestOf(moves, ({ gain }) => gain) : undefined;
  const kept = best && best.gain > 0 ? best.spans : spans;
  return { spans: kept, latitudes: (kept === spans ? moves : movesOf(kept)).map(({ latitude }) => latitude) };
}
