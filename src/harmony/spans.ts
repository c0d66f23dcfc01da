// Things that last: notes, chords, bars.
import { indexAt } from '../score/time.js';

export interface Span {
  readonly quarter: number;
  readonly quarters: number;
}

/** Positions closer than this are the same: it absorbs the rounding of tuplets to MIDI ticks. */
export const SLACK_QUARTERS = 0.002;

export const endOf = (span: Span): number => span.quarter + span.quarters;
export const near = (a: number, b: number): boolean => Math.abs(a - b) < SLACK_QUARTERS;
export const overlap = (a: Span, b: Span): number => Math.min(endOf(a), endOf(b)) - Math.max(a.quarter, b.quarter);
export const inTimeOrder = (a: Span & { pitch: number }, b: Span & { pitch: number }): number =>
  a.quarter - b.quarter || a.pitch - b.pitch;

/** The span that holds `quarter`. `spans` are sorted and do not overlap. */
export function spanAt<T extends Span>(spans: readonly T[], quarter: number): T | undefined {
  const span: T | undefined = spans[indexAt(spans, quarter + SLACK_QUARTERS)];
  return span && span.quarter < quarter + SLACK_QUARTERS && quarter + SLACK_QUARTERS < endOf(span) ? span : undefined;
}

/** For each of `spans`, which are sorted and do not overlap, the items that sound during it. */
export function soundingIn<T extends Span>(spans: readonly Span[], items: readonly T[]): T[][] {
  const found = spans.map((): T[] => []);
  for (const item of items) {
    for (let i = indexAt(spans, item.quarter); i < spans.length && spans[i].quarter < endOf(item); i++) {
      if (overlap(spans[i], item) > SLACK_QUARTERS) found[i].push(item);
    }
  }
  return found;
}

export const sum = <T>(items: readonly T[], value: (item: T, index: number) => number): number =>
  items.reduce((total, item, index) => total + value(item, index), 0);

export const shareOf = <T>(items: readonly T[], test: (item: T, index: number) => boolean): number =>
  items.length ? items.filter(test).length / items.length : 0;

export const quantile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

/** The first of the items with the highest value. */
export function best<T>(items: readonly T[], value: (item: T) => number): T {
  const values = items.map(value);
  return items[values.reduce((top, each, index) => (each > values[top] ? index : top), 0)];
}

export function groupBy<T, Name>(items: readonly T[], nameOf: (item: T) => Name): Map<Name, T[]> {
  const groups = new Map<Name, T[]>();
  for (const item of items) if (!groups.get(nameOf(item))?.push(item)) groups.set(nameOf(item), [item]);
  return groups;
}

export const rounded = (value: number): number => Number(value.toFixed(2));
