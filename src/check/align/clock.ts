// Where each position of the score lies in the recording.

import { indexAt, writtenSeconds } from '../../score/time.js';
import { firstAtLeast, median } from '../../stats.js';
import type { SecondsSpan } from '../seconds-span.js';
import type { Beat, Timeline } from './steps.js';

export interface FoundBeat extends Beat {
  readonly hasDrums: boolean;
  readonly followsFermata?: boolean;
  /** How far its own marks match above chance. None for a beat with no marks. */
  readonly lead?: number;
  /** None for a beat that the audio does not hold. */
  readonly span?: SecondsSpan;
}

/** Beats that follow each other in both the score and the audio. Between two runs is a pause, or a gap. */
export interface Run extends SecondsSpan {
  readonly fromQuarter: number;
  readonly toQuarter: number;
  /** Whether it follows on from the run before in strict time, with drums on both sides. */
  readonly followsStrictly?: boolean;
  readonly followsFermata?: boolean;
}

export interface Clock {
  /** Outside the runs, the clock goes on at the nearest tempo. Skipped bars share the time between two runs, if any. */
  secondsAt(quarter: number): number;
  quarterAt(seconds: number): number;
  /** Whether the position lies in a run. */
  holds(quarter: number): boolean;
  readonly runs: readonly Run[];
}

export type PlacedBeat = FoundBeat & { readonly span: SecondsSpan };

export function runsOf(beats: readonly FoundBeat[]): PlacedBeat[][] {
  const runs: PlacedBeat[][] = [];
  for (const [index, { span, ...beat }] of beats.entries()) {
    if (!span) continue;
    if (beats[index - 1]?.span?.to !== span.from) runs.push([]);
    runs[runs.length - 1].push({ ...beat, span });
  }
  return runs;
}

export function clockOf({ tempos }: Timeline, beats: readonly FoundBeat[]): Clock {
  const runs = runsOf(beats);
  const placed = runs.flat();
  const written = writtenSeconds(tempos);
  const paceOf = (near: readonly PlacedBeat[]): number =>
    median(
      near.map(
        ({ quarter, quarters, span }) => (span.to - span.from) / (written(quarter + quarters) - written(quarter)),
      ),
    );
  const [first, last] = [placed[0], placed[placed.length - 1]];
  const [firstPace, lastPace] = [paceOf(placed.slice(0, 8)), paceOf(placed.slice(-8))];
  const lastQuarter = last.quarter + last.quarters;
  const starts = placed.map(({ span }) => span.from);

  function secondsAt(quarter: number): number {
    if (quarter < first.quarter) return first.span.from - firstPace * (written(first.quarter) - written(quarter));
    if (quarter > lastQuarter) return last.span.to + lastPace * (written(quarter) - written(lastQuarter));
    const index = indexAt(placed, quarter);
    const [{ span, ...beat }, next] = [placed[index], placed[index + 1]];
    const past = quarter - beat.quarter - beat.quarters;
    if (past > 1e-6 && next) return span.to + ((next.span.from - span.to) * past) / (past + next.quarter - quarter);
    return span.to + (past / beat.quarters) * (span.to - span.from);
  }

  function quarterAt(seconds: number): number {
    if (seconds < first.span.from)
      return first.quarter - (first.span.from - seconds) / (first.span.from - secondsAt(first.quarter - 1));
    const { span, quarter, quarters } = placed[Math.max(0, firstAtLeast(starts, seconds) - 1)];
    const fraction = (seconds - span.from) / (span.to - span.from);
    return quarter + quarters * (quarter === last.quarter ? fraction : Math.min(1, fraction));
  }

  function holds(quarter: number): boolean {
    const beat = placed[indexAt(placed, quarter)];
    return quarter > beat.quarter - 1e-6 && quarter < beat.quarter + beat.quarters - 1e-6;
  }

  const runOf = (run: readonly PlacedBeat[], index: number): Run => {
    const followsStrictly = run[0].hasDrums && runs[index - 1]?.at(-1)?.hasDrums;
    const end = run[run.length - 1];
    return {
      from: run[0].span.from,
      to: end.span.to,
      fromQuarter: run[0].quarter,
      toQuarter: end.quarter + end.quarters,
      followsStrictly,
      followsFermata: run[0].followsFermata,
    };
  };
  return { secondsAt, quarterAt, holds, runs: runs.map(runOf) };
}
