// Where a bar that the score lacks belongs. A steady groove fits itself a bar later, so the search may slide past the
// place and leave the bar over at an end. Here every place is tried, and all that fit about as well are kept.
import type { FrameSpan } from '../../dsp/trellis.js';
import { bestOf, clamp, count, median, range, sumOf } from '../../stats.js';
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
  readonly spare: readonly FrameSpan[];
}

const FIRST_HEARD_FRAME = 3;
/** The least change comes first, and so wins a tie. */
const BAR_SLACK_FRAMES = range(10).flatMap((frames) => [-frames, frames + 1]);

const beatsOver = (from: number, to: number, beats: number): FrameSpan[] =>
  range(beats).map((i) => ({ from: from + ((to - from) * i) / beats, to: from + ((to - from) * (i + 1)) / beats }));

function runsOf(spans: Placing): FrameSpan[] {
  const runs: { from: number; to: number }[] = [];
  for (const [i, span] of spans.entries()) {
    if (span && spans[i - 1]?.to === span.from) runs[runs.length - 1].to++;
    else if (span) runs.push({ from: i, to: i + 1 });
  }
  return runs;
}

/** The holes of whole bars between two runs, and a bar beyond each end. */
function stretchesOf(gauge: Gauge, steps: readonly ScoreStep[], spans: Placing): Stretch[] {
  const runs = runsOf(spans);
  const spanAt = (step: number): FrameSpan => spans[step] as FrameSpan;
  const barOf = (step: number): { beats: number; frames: number } => {
    // The first and last bars lack the steps of their rests, so the bar beside them gives the count.
    const outer = [steps[0].bar, steps[steps.length - 1].bar];
    const whole = clamp(steps[step].bar, outer[0] + 1, Math.max(outer[0] + 1, outer[1] - 1));
    const around = steps.slice(Math.max(0, step - 64), step + 64);
    const beats = Math.max(...[steps[step].bar, whole].map((number) => count(around, ({ bar }) => bar === number)));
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
  // No beat was found beyond an end, so the bar there gets the length at which the outermost bar fits it best.
  const fitted = (outermost: number, beatsWith: (moreFrames: number) => FrameSpan[]): FrameSpan[] =>
    bestOf(BAR_SLACK_FRAMES.map(beatsWith), (beats) =>
      sumOf(beats, (beat, i) => (steps[outermost + i] ? gauge.gainOf(steps[outermost + i], beat) : 0)),
    );
  const early = fitted(first.from, (more) => beatsOver(start - head.frames - more, start, head.beats));
  const late = fitted(last.to - tail.beats, (more) => beatsOver(end, end + tail.frames + more, tail.beats));
  return [
    { ...first, at: first.from, spare: early },
    { ...last, at: last.to, spare: late },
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
  for (let i = from; i < to; i++) {
    const [early, late] = [beats[i - from], beats[i - from + spare.length]];
    // A note at the very start of a file has no silence before it to stand out from.
    const cues = steps[i].cues.filter(({ fraction }) => fraction > 0 || (early?.from ?? 0) > FIRST_HEARD_FRAME);
    worth.push(worth[i - from] + gauge.gainOf({ cues }, early) - gauge.gainOf({ cues }, late));
  }
  const isEnd = (i: number): boolean => i === from || i === to;
  const places = range(to - from + 1)
    .map((i) => from + i)
    .filter((i) => i === at || (!isEnd(i) && steps[i].bar !== steps[i - 1].bar));
  // Whole bars go missing at a bar line, so one is preferred to a place inside a bar that fits only a little better.
  const barLineGain = isEnd(at) || steps[at].bar !== steps[at - 1].bar ? 0 : METHOD.clock.latitudeGain;
  const gainAt = (i: number): number => (i === at ? 0 : worth[i - from] - worth[at - from] + barLineGain);
  const best = bestOf(places, gainAt);
  const chosen = gainAt(best) > (isEnd(at) ? METHOD.clock.leastMoveGain : 0) ? best : at;
  const barAt = (i: number): number => (i === to ? steps[i - 1].bar + 1 : steps[i].bar);
  // An end is favoured by chance, as the first or last bar is often played a little differently.
  const latitudeGain = (isEnd(chosen) ? 2 : 1) * METHOD.clock.latitudeGain;
  // The beats were fitted to the bars where they lie now, so each bar that is moved loses a little even if it is right.
  const slackAt = (i: number): number => METHOD.clock.latitudePerBar * Math.abs(barAt(i) - barAt(chosen));
  const likely = places.filter((i) => gainAt(i) + slackAt(i) > gainAt(chosen) - latitudeGain).map(barAt);
  return {
    gain: gainAt(chosen),
    spans: spans.map((span, i) => (i < from || i >= to ? span : beats[i - from + (i < chosen ? 0 : spare.length)])),
    latitude: { bar: barAt(at), first: likely[0], last: likely[likely.length - 1] },
  };
}

/** The placing with its hole at the likeliest bar line, and how far each hole could move. Pinned bars forbid a move. */
export function placeMissingBar(
  gauge: Gauge,
  { steps, spans }: Found,
  isPinned: boolean,
): { spans: Placing; latitudes: Latitude[] } {
  const movesOf = (own: Placing): Move[] =>
    stretchesOf(gauge, steps, own).map((stretch) => bestMove(gauge, steps, own, stretch));
  const moves = isPinned ? [] : movesOf(spans);
  const best = moves.length ? bestOf(moves, ({ gain }) => gain) : undefined;
  const kept = best && best.gain > 0 ? best.spans : spans;
  return { spans: kept, latitudes: (kept === spans ? moves : movesOf(kept)).map(({ latitude }) => latitude) };
}
