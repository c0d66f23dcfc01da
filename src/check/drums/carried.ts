// Whether the audio carries a lane where it shares a stroke: does the stroke sound any different without it?

import { count, groupBy, mean, median, quantile, range } from '../../stats.js';
import { METHOD } from '../method.js';
import type { FamilyClues } from './clues.js';
import { type DrumEvent, has, hidersOf, isAlone, isFirm, isHidden } from './events.js';

export interface Contrast {
  /** The lane's events whose other drums are hardly ever struck without it, so that there is nothing to compare with. */
  readonly untested: ReadonlySet<number>;
  /** How many shared strokes leave the model undecided, or are untested and not even as loud as the drum alone. */
  readonly unproved: number;
  /** Whether the rest sound just like their strokes without it. */
  readonly addsNothing: boolean;
}

export function contrastOf(
  events: readonly DrumEvent[],
  { family, clues, rises, rooms, examples }: FamilyClues,
  own: readonly number[],
): Contrast {
  const { leastContrast, leastExamples, leastCounterShare, leastRise } = METHOD.drums;
  const company = (i: number): string =>
    isHidden(events[i], family) ? hidersOf(events[i], family).join() : `${has(events[i], 'kick') && family !== 'kick'}`;
  const without = groupBy(
    range(events.length).filter((i) => events[i].hits.length && !has(events[i], family)),
    company,
  );
  const shared = own.filter((i) => !isAlone(events[i], family));
  const baselines = new Map(
    [...groupBy(shared, company)].flatMap(([key, group]) => {
      const others = without.get(key) ?? [];
      return others.length >= Math.max(3, leastCounterShare * group.length)
        ? [[key, mean(others.map((i) => clues.likeness[i]))] as const]
        : [];
    }),
  );
  const [tested, untested] = [true, false].map((wanted) => shared.filter((i) => baselines.has(company(i)) === wanted));
  const contrast = mean(tested.map((i) => clues.likeness[i] - (baselines.get(company(i)) ?? 0)));

  // A stroke is at least as loud as any one drum in it.
  const alone = examples.filter((i) => isAlone(events[i], family) && isFirm(events[i], family)).map((i) => rises[i]);
  const [usual, loud] = [
    median(alone),
    quantile(
      examples.map((i) => rises[i]),
      0.75,
    ),
  ];
  function isWeak(i: number): boolean {
    if (alone.length < 5) return rises[i] < leastRise.neverAlone * loud;
    if (isHidden(events[i], family) || untested.length > (2 / 3) * own.length)
      return rises[i] < leastRise.hidden * usual;
    return family === 'snare' ? rises[i] < leastRise.snare * usual : rooms[i] < METHOD.drums.provingRoom;
  }
  // Where half of some strokes have the drum and the rest sound the same, the model sits on the fence.
  const undecided = count(
    tested,
    (i) => isHidden(events[i], family) && clues.likeness[i] > 0.3 && clues.likeness[i] < 0.8,
  );
  return {
    untested: new Set(untested),
    unproved: count(untested, isWeak) + undecided,
    addsNothing: tested.length >= Math.max(leastExamples, own.length / 2) && contrast < leastContrast,
  };
}
