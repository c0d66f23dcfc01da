// Which track and which bar of the old revision became which of the new.
import type { Bar, Score, Track } from '../score/ir.js';

export interface Pair<T> {
  readonly before?: T;
  readonly after?: T;
}

/** Tracks with different names are one track when they share this much of their notes. */
const SAME_TRACK_SHARE = 0.3;
/** Adding or removing a bar costs its notes and this many more, so that it is not the answer to a changed note. */
const BAR_COST_NOTES = 2;
/** How far a revision may stray from the old bar numbers, beyond the difference in their counts. */
const STRAY_BARS = 64;

/** A count of each kind of note. */
type Bag = Map<string, number>;

function bagOf(tokens: readonly string[]): Bag {
  const bag: Bag = new Map();
  for (const token of tokens) bag.set(token, (bag.get(token) ?? 0) + 1);
  return bag;
}

function shared(a: Bag, b: Bag): number {
  let count = 0;
  for (const [token, n] of a) count += Math.min(n, b.get(token) ?? 0);
  return count;
}

/** For each note of a track, its pitch and its place in its bar. */
const tokensOf = ({ notes }: Track, bars: readonly Bar[]): string[] =>
  notes.map(({ bar, quarter, pitch }) => `${Math.round(48 * (quarter - bars[bar - 1].quarter))}/${pitch}`);

/** By name, then by content, since each format names tracks in its own way. */
export function pairTracks(before: Score, after: Score): Pair<Track>[] {
  const playing = (score: Score): { track: Track; bag: Bag }[] =>
    score.tracks
      .filter(({ notes }) => notes.length > 0)
      .map((track) => ({ track, bag: bagOf(tokensOf(track, score.bars)) }));
  const [olds, news] = [playing(before), playing(after)];
  const isOnly = (all: typeof olds, { kind }: Track): boolean =>
    all.filter(({ track }) => track.kind === kind).length === 1;
  const candidates = olds.flatMap((a) =>
    news.flatMap((b) => {
      if (a.track.kind !== b.track.kind) return [];
      const share = shared(a.bag, b.bag) / Math.max(a.track.notes.length, b.track.notes.length);
      const named = a.track.name.toLowerCase() === b.track.name.toLowerCase();
      const likely = named || share >= SAME_TRACK_SHARE || (isOnly(olds, a.track) && isOnly(news, b.track));
      return likely ? { before: a.track, after: b.track, fit: share + (named ? 0.5 : 0) } : [];
    }),
  );
  const origin = new Map<Track, Track>();
  const taken = new Set<Track>();
  for (const pair of candidates.sort((a, b) => b.fit - a.fit)) {
    if (origin.has(pair.after) || taken.has(pair.before)) continue;
    origin.set(pair.after, pair.before);
    taken.add(pair.before);
  }
  return [
    ...news.map(({ track }) => ({ before: origin.get(track), after: track })),
    ...olds.filter(({ track }) => !taken.has(track)).map(({ track }) => ({ before: track })),
  ];
}

/** The alignment of bars with the fewest notes added and removed: an edit distance, in a band along the diagonal. */
export function pairBars(before: Score, after: Score, tracks: readonly Pair<Track>[]): Pair<Bar>[] {
  const inBoth = tracks.filter((pair) => pair.before && pair.after);
  const olds = barContents(
    before,
    inBoth.flatMap((pair) => pair.before ?? []),
  );
  const news = barContents(
    after,
    inBoth.flatMap((pair) => pair.after ?? []),
  );
  const first = (i: number): number => Math.max(0, i - STRAY_BARS - Math.max(0, olds.length - news.length));
  const last = (i: number): number => Math.min(news.length, i + STRAY_BARS + Math.max(0, news.length - olds.length));
  const rows: Float32Array[] = [];
  const costAt = (i: number, j: number): number => rows[i]?.[j - first(i)] ?? Infinity;
  const removing = (i: number, j: number): number =>
    i > 0 ? costAt(i - 1, j) + olds[i - 1].notes + BAR_COST_NOTES : Infinity;
  const adding = (i: number, j: number): number =>
    j > 0 ? costAt(i, j - 1) + news[j - 1].notes + BAR_COST_NOTES : Infinity;
  const keeping = (i: number, j: number): number => {
    if (i === 0 || j === 0) return i + j === 0 ? 0 : Infinity;
    const [a, b] = [olds[i - 1], news[j - 1]];
    return costAt(i - 1, j - 1) + a.notes + b.notes - 2 * shared(a.bag, b.bag) + (a.quarters === b.quarters ? 0 : 1);
  };
  for (let i = 0; i <= olds.length; i++) {
    rows.push(new Float32Array(last(i) - first(i) + 1));
    for (let j = first(i); j <= last(i); j++)
      rows[i][j - first(i)] = Math.min(keeping(i, j), removing(i, j), adding(i, j));
  }
  const pairs: Pair<Bar>[] = [];
  // Among like bars, the last is taken for the one added or removed, so that the earlier ones keep their numbers.
  for (let [i, j] = [olds.length, news.length]; i + j > 0; ) {
    if (costAt(i, j) === adding(i, j)) pairs.push({ after: after.bars[--j] });
    else if (costAt(i, j) === removing(i, j)) pairs.push({ before: before.bars[--i] });
    else pairs.push({ before: before.bars[--i], after: after.bars[--j] });
  }
  return pairs.reverse();
}

function barContents({ bars }: Score, tracks: readonly Track[]): { bag: Bag; notes: number; quarters: number }[] {
  const tokens = bars.map((): string[] => []);
  for (const [t, track] of tracks.entries()) {
    for (const [i, token] of tokensOf(track, bars).entries()) tokens[track.notes[i].bar - 1].push(`${t}/${token}`);
  }
  return tokens.map((inBar, i) => ({ bag: bagOf(inBar), notes: inBar.length, quarters: bars[i].quarters }));
}
