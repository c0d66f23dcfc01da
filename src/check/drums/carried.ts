// Whether the audio carries a lane at all: do its notes sound any different from the same strokes without it?
import { METHOD } from '../method.js';
import { groupBy, mean, range } from '../stats.js';
import type { FamilyClues } from './clues.js';
import { type DrumEvent, has, hidersOf, isAlone } from './events.js';

export interface Contrast {
  /** The lane's events that share a stroke with a drum that could hide it. */
  readonly hidden: ReadonlySet<number>;
  /** Those of them whose stroke never occurs without it, so that nothing can be compared. */
  readonly untested: ReadonlySet<number>;
  /** Whether the others sound just like their strokes without it. */
  readonly addsNothing: boolean;
}

export function contrastOf(
  events: readonly DrumEvent[],
  { family, clues }: FamilyClues,
  own: readonly number[],
): Contrast {
  const { leastContrast, leastExamples } = METHOD.drums;
  const hiders = (i: number): string => hidersOf(events[i], family).join();
  const others = range(events.length).filter((i) => events[i].hits.length && !has(events[i], family));
  const baselines = new Map(
    [...groupBy(others, hiders)]
      .filter(([, group]) => group.length >= 3)
      .map(([key, group]) => [key, mean(group.map((i) => clues.likeness[i]))]),
  );
  const hidden = own.filter(hiders);
  const shared = own.filter((i) => !isAlone(events[i], family) && baselines.has(hiders(i)));
  const contrast = mean(shared.map((i) => clues.likeness[i] - (baselines.get(hiders(i)) ?? 0)));
  return {
    hidden: new Set(hidden),
    untested: new Set(hidden.filter((i) => !baselines.has(hiders(i)))),
    addsNothing: shared.length >= Math.max(leastExamples, own.length / 2) && contrast < leastContrast,
  };
}
