// Which note of a track became which.
import { type DrumFamily, drumFamily } from '../score/drums.js';
import type { Note, Track } from '../score/ir.js';
import { indexAt } from '../score/time.js';
import type { Pair } from './align.js';

/** Under a 256th note: what formats lose in rounding. */
export const SAME_QUARTERS = 0.015;
/** Further than this, a note has not moved: one was removed and another added. */
const MOVE_QUARTERS = 1;
const CYMBALS: readonly DrumFamily[] = ['hat', 'ride', 'crash'];

interface Placed {
  readonly note: Note;
  /** Its position in the new revision. */
  readonly quarter: number;
}

/** Zero for notes that may be taken for one another, more for a worse match, and undefined for none. */
type Distance = (before: Placed, after: Placed) => number | undefined;

/** A hat that becomes a ride is a changed note. A kick in place of a snare is two changes. */
function alikeDrums(a: number, b: number): boolean {
  const families = [drumFamily(a), drumFamily(b)];
  return families[0] === families[1] || families.every((family) => CYMBALS.includes(family));
}

/** `placeOf` gives an old note's position in the new revision, or undefined when its bar is gone. */
export function pairNotes(
  kind: Track['kind'],
  before: readonly Note[],
  after: readonly Note[],
  placeOf: (note: Note) => number | undefined,
): Pair<Note>[] {
  const pairs: Pair<Note>[] = [];
  let olds: Placed[] = [];
  for (const note of before) {
    const quarter = placeOf(note);
    if (quarter === undefined) pairs.push({ before: note });
    else olds.push({ note, quarter });
  }
  let news = after.map((note): Placed => ({ note, quarter: note.quarter }));
  const match = (reachQuarters: number, distance: Distance): void => {
    const taken = new Set<Placed>();
    for (const { a, b } of candidates(olds, news, reachQuarters, distance)) {
      if (taken.has(a) || taken.has(b)) continue;
      taken.add(a).add(b);
      pairs.push({ before: a.note, after: b.note });
    }
    [olds, news] = [olds, news].map((notes) => notes.filter((note) => !taken.has(note)));
  };
  const interval = (a: Placed, b: Placed): number => Math.abs(a.note.pitch - b.note.pitch);
  match(SAME_QUARTERS, (a, b) => (interval(a, b) ? undefined : Math.abs(a.note.quarters - b.note.quarters)));
  match(SAME_QUARTERS, (a, b) =>
    kind === 'pitched' || alikeDrums(a.note.pitch, b.note.pitch) ? interval(a, b) : undefined,
  );
  match(MOVE_QUARTERS, (a, b) => (interval(a, b) ? undefined : Math.abs(a.quarter - b.quarter)));
  return [...pairs, ...olds.map(({ note }) => ({ before: note })), ...news.map(({ note }) => ({ after: note }))];
}

/** Best first. `news` are in order. */
function candidates(
  olds: readonly Placed[],
  news: readonly Placed[],
  reach: number,
  distance: Distance,
): { a: Placed; b: Placed }[] {
  const found: { a: Placed; b: Placed; distance: number }[] = [];
  for (const a of olds) {
    for (let i = indexAt(news, a.quarter - reach - SAME_QUARTERS); news[i]?.quarter <= a.quarter + reach + 1e-6; i++) {
      const apart = Math.abs(news[i].quarter - a.quarter) <= reach + 1e-6 ? distance(a, news[i]) : undefined;
      if (apart !== undefined) found.push({ a, b: news[i], distance: apart });
    }
  }
  return found.sort((x, y) => x.distance - y.distance);
}
