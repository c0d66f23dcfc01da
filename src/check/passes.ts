// One pass of the judges over one clock, and the second pass that a misplaced bar calls for.
import type { Span } from '../dsp/trellis.js';
import type { Bar } from '../score/ir.js';
import { endQuarter } from '../score/time.js';
import { count, sum } from '../stats.js';
import { type Clock, clockOf } from './clock/clock.js';
import type { Voice } from './clock/guide.js';
import { refine } from './clock/refine.js';
import type { Found } from './clock/search.js';
import type { Timeline } from './clock/steps.js';
import { type FoundGap, findGaps } from './gaps.js';
import type { Stray } from './hearing.js';
import { type Heard, listen } from './listen.js';
import { METHOD } from './method.js';
import type { Part, Take } from './takes.js';
import type { CheckPool } from './tasks.js';

export interface Pass {
  readonly clock: Clock;
  /** With only the strays that count against the score. */
  readonly heard: readonly Heard[];
  readonly gaps: readonly FoundGap[];
}

export interface Case {
  readonly timeline: Timeline;
  readonly voices: readonly Voice[];
  readonly parts: readonly Part[];
  readonly takes: readonly Take[];
}

const EDGE_SECONDS = 2;

/** Beyond the score's ends a lone hit is more likely the band than the lane, unless it is near and clear. */
function countsAgainst(bars: readonly Bar[], clock: Clock, gaps: readonly FoundGap[]): (stray: Stray) => boolean {
  const [from, to] = [clock.secondsAt(0) - 0.06, clock.secondsAt(endQuarter(bars)) + 0.06];
  return ({ seconds, presence }) =>
    gaps.some(({ kind, span }) => kind === 'missing' && seconds >= span.from && seconds <= span.to)
      ? presence >= 0.5
      : Math.max(from - seconds, seconds - to) <= (presence >= METHOD.verdict.sureUnwritten ? EDGE_SECONDS : 0);
}

async function judgeOn({ timeline, voices, parts, takes }: Case, found: Found, pool: CheckPool): Promise<Pass> {
  const clock = clockOf(timeline, refine(found.beats, voices));
  const heard = await listen(takes, parts, clock, pool);
  return {
    clock,
    heard,
    gaps: findGaps(
      timeline.bars,
      clock,
      heard,
      parts.every((part) => part.asked || !part.takes.length),
    ),
  };
}

/** How well the bars that were placed agree with the audio. */
function agreement({ heard, clock }: Pass): number {
  const isPlaced = ({ seconds, presence }: Stray): boolean =>
    presence >= 0.5 && clock.runs.some(({ from, to }) => seconds >= from - 0.06 && seconds < to - 0.06);
  return sum(
    heard.map(
      ({ hearing }) => count(hearing.notes, (note) => note.status === 'heard') - count(hearing.strays, isPlaced),
    ),
  );
}

function hasLooseEnd({ heard, clock, gaps }: Pass): boolean {
  const [from, to] = [clock.runs[0].from - 0.06, clock.runs[clock.runs.length - 1].to - 0.06];
  const beyond = heard
    .flatMap(({ hearing }) => hearing.strays)
    .filter(({ seconds, presence }) => presence >= 0.5 && (seconds < from || seconds > to));
  return gaps.length > 0 || beyond.length >= 2;
}

function playingOf(bars: readonly Bar[], { heard, clock, gaps }: Pass): Span {
  const counts = countsAgainst(bars, clock, gaps);
  const times = heard
    .flatMap(({ hearing }) => [
      ...hearing.notes.flatMap((note) => (note.status === 'heard' ? (note.onsetSeconds ?? []) : [])),
      ...hearing.strays.filter((stray) => stray.presence >= 0.5 && counts(stray)).map((stray) => stray.seconds),
    ])
    .concat(gaps.flatMap(({ kind, span }) => (kind === 'missing' ? [span.from, span.to] : [])))
    .sort((a, b) => a - b);
  return { from: times[0] ?? 0, to: times.at(-1) ?? 0 };
}

export async function judgeOnBestClock(given: Case, found: Found, pool: CheckPool): Promise<Pass> {
  let best = await judgeOn(given, found, pool);
  // Pitch tells bars apart in the first search, and a score with gaps all over is not one bar out.
  if (hasLooseEnd(best) && best.gaps.length <= 3 && given.voices.every(({ lane }) => lane.midi !== undefined)) {
    const again = await pool(
      'realign',
      given.timeline,
      best.heard.map(({ lane, hearing }) => ({ lane, hearing })),
      playingOf(given.timeline.bars, best),
    );
    const second = await judgeOn(given, again, pool);
    // The second clock may move a gap. It may not make it go away.
    if (second.gaps.length > 0 && agreement(second) > agreement(best)) best = second;
  }
  const counts = countsAgainst(given.timeline.bars, best.clock, best.gaps);
  return {
    ...best,
    heard: best.heard.map((own) => ({
      ...own,
      hearing: { ...own.hearing, strays: own.hearing.strays.filter(counts) },
    })),
  };
}
