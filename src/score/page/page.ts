// A score as it stands on the page, before repeats are unrolled and ties joined.
// Here a `quarter` counts from the start of its own bar.
import type { DraftNote } from '../draft.js';
import type { Bar, KeySignature, Tempo, Track } from '../ir.js';

export type Sign = 'segno' | 'segnoSegno' | 'coda' | 'doubleCoda';
/** "Fine", "To Coda" and "To Double Coda". */
export type Exit = 'fine' | 'coda' | 'doubleCoda';

/** "D.S. al Coda" is `{ to: 'segno', until: ['coda'] }`. */
export interface Jump {
  readonly to: 'start' | Sign;
  readonly until: readonly Exit[];
}

/** The marks that decide which bar comes next. */
export interface Route {
  repeatStart?: boolean;
  /** On a bar that closes a repeat: how many times it is played in all. */
  repeatCount?: number;
  /** The passes on which this bar is played. Every bar under a bracket has them. */
  endings?: readonly number[];
  signs?: readonly Sign[];
  exits?: readonly Exit[];
  jump?: Jump;
}

export interface PageTempo extends Tempo {
  /** It changes gradually, up to the next tempo. */
  readonly ramp?: boolean;
}

export interface ChordLabel {
  readonly quarter: number;
  readonly symbol: string;
}

export interface PageBar extends Route, Pick<Bar, 'written' | 'quarters' | 'meter' | 'section'> {
  tempos: readonly PageTempo[];
  chords: readonly ChordLabel[];
  key?: Omit<KeySignature, 'quarter'>;
}

export interface PageNote extends DraftNote {
  /** What a tie follows: the string in tablature, else the pitch. */
  line: string;
  /** It continues the note before it on its line. */
  tied?: boolean;
}

export interface PageTrack extends Omit<Track, 'notes'> {
  /** The notes of each bar. */
  readonly bars: readonly (readonly PageNote[])[];
}

export interface Page {
  readonly title: string;
  readonly bars: readonly PageBar[];
  readonly tracks: readonly PageTrack[];
}

/** Tab formats keep a bar's endings as bits, the lowest for the first pass. */
export const endingsOfBits = (bits: number): number[] => [1, 2, 3, 4, 5, 6, 7, 8].filter((n) => bits & (1 << (n - 1)));

/** Tab formats mark only the first bar of an ending, which then runs to the repeat sign. */
export function extendEndings<T extends Route>(bars: readonly T[]): T[] {
  const extended = [...bars];
  let first = -1;
  bars.forEach((bar, i) => {
    if (bar.endings?.length) first = i;
    else if (bar.repeatStart) first = -1;
    if (first < 0 || !bar.repeatCount) return;
    for (let j = first + 1; j <= i; j++) extended[j] = { ...bars[j], endings: bars[first].endings };
    first = -1;
  });
  return extended;
}

/** A song has one chord chart, and several tracks may each carry a part of it. The fullest one is taken. */
export function fullestChart(
  charts: readonly (readonly (readonly ChordLabel[])[])[],
): readonly (readonly ChordLabel[])[] {
  return charts.reduce((best, chart) => (chart.flat().length > best.flat().length ? chart : best), []);
}
