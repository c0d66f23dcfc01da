// Every summary of an empty list is 0.

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export const sumOf = <T>(items: readonly T[], measure: (item: T, index: number) => number): number =>
  items.reduce((total, item, index) => total + measure(item, index), 0);

export const mean = (values: ArrayLike<number>): number => sum(values) / (values.length || 1);

export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = new Float64Array(values).sort();
  const place = share * (sorted.length - 1);
  const below = Math.floor(place);
  return sorted.length ? sorted[below] + (sorted[Math.ceil(place)] - sorted[below]) * (place - below) : 0;
}

/** The measure of the item at this share of the ranks. Unlike `quantile`, it never lies between two. Needs an item. */
export const rankedAt = <T>(items: readonly T[], share: number, measure: (item: T) => number): number =>
  items.map((item) => measure(item)).sort((a, b) => a - b)[
    Math.min(items.length - 1, Math.floor(items.length * share))
  ];

export function peakOf(samples: Float32Array): number {
  let peak = 0;
  for (let i = 0; i < samples.length; i++) peak = Math.max(peak, Math.abs(samples[i]));
  return peak;
}

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5);
export const count = <T>(items: readonly T[], test: (item: T, index: number) => unknown): number =>
  items.filter(test).length;
export const shareOf = <T>(items: readonly T[], test: (item: T, index: number) => unknown): number =>
  count(items, test) / (items.length || 1);
export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

export function range(length: number): number[] {
  const indexes: number[] = [];
  for (let i = 0; i < length; i++) indexes.push(i);
  return indexes;
}

/** Records hold rounded numbers, and never -0, which JSON would not bring back. */
export const rounded = (value: number, digits: number): number => Math.round(value * 10 ** digits) / 10 ** digits + 0;

/** The number that `toFixed(2)` prints. */
export const hundredths = (value: number): number => Number(value.toFixed(2));

/** The first of the items with the greatest measure. */
export function bestOf<T>(items: readonly T[], measure: (item: T) => number): T {
  const measures = items.map(measure);
  return items[measures.reduce((best, value, i) => (value > measures[best] ? i : best), 0)];
}

export function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}

/** Splits sorted items wherever their numbers do not follow each other. */
export function consecutive<T>(items: readonly T[], numberOf: (item: T) => number): T[][] {
  const runs = groupBy([...items.entries()], ([i, item]) => numberOf(item) - i);
  return [...runs.values()].map((run) => run.map(([, item]) => item));
}

/** Pairs things one to one, the most appealing pairs first. */
export function pairOff<From, To>(pairs: readonly { from: From; to: To; appeal: number }[]): Map<From, To> {
  const [chosen, taken] = [new Map<From, To>(), new Set<To>()];
  for (const { from, to } of pairs.toSorted((a, b) => b.appeal - a.appeal)) {
    if (chosen.has(from) || taken.has(to)) continue;
    chosen.set(from, to);
    taken.add(to);
  }
  return chosen;
}

/** The index of the first of the sorted values that is at least `value`. */
export function firstAtLeast(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The indexes of the sorted values that lie within `reach` of `value`. */
export function within(sorted: ArrayLike<number>, value: number, reach: number): number[] {
  const found: number[] = [];
  for (let i = firstAtLeast(sorted, value - reach); i < sorted.length && sorted[i] <= value + reach; i++) found.push(i);
  return found;
}

/** Each value less `share` of the mean of those within `reach` places of it. */
export function lessLocalMean(values: Float32Array, reach: number, share: number, out: Float32Array): void {
  let total = sum(values.subarray(0, reach));
  for (let i = 0; i < values.length; i++) {
    if (i + reach < values.length) total += values[i + reach];
    out[i] = values[i] - (share * total) / (Math.min(i + reach + 1, values.length) - Math.max(0, i - reach));
    if (i >= reach) total -= values[i - reach];
  }
}

/** At most `most` of the items, evenly spaced. */
export function evenSample<T>(items: readonly T[], most: number): T[] {
  const step = Math.ceil(items.length / most);
  return items.filter((_, i) => i % step === 0);
}
