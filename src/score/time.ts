// Written time: what the score's own tempos say, before any recording is heard.
import type { Bar, Note, Tempo } from './ir.js';

/** Index of the last item at or before `quarter`, or 0 when all come later. `items` are sorted. */
export function indexAt(items: readonly { readonly quarter: number }[], quarter: number): number {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (items[middle].quarter <= quarter + 1e-6) low = middle;
    else high = middle - 1;
  }
  return low;
}

export const barAt = <T extends Pick<Bar, 'quarter'>>(bars: readonly T[], quarter: number): T =>
  bars[indexAt(bars, quarter)];

export const quartersOfMeter = ([beats, unit]: readonly [number, number]): number => (4 * beats) / unit;

type Struck = Pick<Note, 'quarter' | 'pitch'>;

/** The order of a track's notes. */
export const inTimeOrder = (a: Struck, b: Struck): number => a.quarter - b.quarter || a.pitch - b.pitch;

/** Where the last bar ends. */
export function endQuarter(bars: readonly Pick<Bar, 'quarter' | 'quarters'>[]): number {
  const last = bars[bars.length - 1];
  return last.quarter + last.quarters;
}

/** A function from a position in quarters to seconds from the start of the score. */
export function writtenSeconds(tempos: readonly Tempo[]): (quarter: number) => number {
  const starts = [(tempos[0].quarter * 60) / tempos[0].bpm];
  for (let i = 1; i < tempos.length; i++) {
    starts.push(starts[i - 1] + ((tempos[i].quarter - tempos[i - 1].quarter) * 60) / tempos[i - 1].bpm);
  }
  return (quarter) => {
    const i = indexAt(tempos, quarter);
    return starts[i] + ((quarter - tempos[i].quarter) * 60) / tempos[i].bpm;
  };
}
