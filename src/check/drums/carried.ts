// Whether the audio carries a lane where it shares a stroke: does the stroke sound any different without it?
import { METHOD } from '../method.js';
import { groupBy, mean, quantile, range } from '../stats.js';
import type { FamilyClues } from './clues.js';
import { type DrumEvent, has, hidersOf, isAlone, isHidden } from './events.js';

export interface Contrast {
  /** The lane's events whose other drums are hardly ever struck without it, so that there is nothing to compare with. */
  readonly untested: ReadonlySet<number>;
  /** Those of them that are not even as loud, in the drum's own range, as the drum alone. */
  readonly unproved: ReadonlySet<number>;
  /** Whether the rest sound just like their strokes without it. */
  readonly addsNothing: boolean;
}

export function contrastOf(
  events: readonly DrumEvent[],
  { family, clues, rises, examples }: FamilyClues,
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

  const alone = examples.filter((i) => isAlone(events[i], family)).map((i) => rises[i]);
  const needed = (i: number): number =>
    alone.length >= 5
      ? quantile(alone, 0.35) *
        (isHidden(events[i], family) ? leastRise.hidden : family === 'snare' ? leastRise.snareOnKick : leastRise.clear)
      : 0.3 *
        quantile(
          examples.map((j) => rises[j]),
          0.75,
        );
  const neededOf = new Map([...groupBy(untested, company)].map(([key, [first]]) => [key, needed(first)]));
  return {
    untested: new Set(untested),
    unproved: new Set(untested.filter((i) => rises[i] < (neededOf.get(company(i)) ?? 0))),
    addsNothing: tested.length >= Math.max(leastExamples, own.length / 2) && contrast < leastContrast,
  };
}
