// What playing marks do to a note's loudness and pitch.
import { clamp } from '../../stats.js';

const DYNAMICS = ['ppp', 'pp', 'p', 'mp', 'mf', 'f', 'ff', 'fff'];
const STEP = 16;

/** Tab editors play an unmarked note forte. */
export const DEFAULT_VELOCITY = 95;

/** Undefined for marks such as sfz, which set no lasting level. */
export function velocityOfDynamic(mark: string): number | undefined {
  const level = DYNAMICS.indexOf(mark.toLowerCase().replace(/^(ppp|fff)[pf]+$/, '$1'));
  return level < 0 ? undefined : STEP * level + 15;
}

/** An accent raises a note by one level and a heavy one by two. A ghost note is one level lower. */
export const velocityWith = (velocity: number, accent: number, ghost: boolean | undefined): number =>
  clamp(Math.round(velocity + STEP * (accent - (ghost ? 1 : 0))), 1, 127);

const HIGHEST_PARTIAL = 8;

/** How many semitones above its string a harmonic sounds, when it is touched `fret` frets along. */
export function harmonicSemitones(fret: number): number {
  let best = { partial: 2, miss: Infinity };
  for (let partial = 2; partial <= HIGHEST_PARTIAL; partial++) {
    for (let node = 1; node < partial; node++) {
      // Players aim at the nearest fret, and mean the strongest partial near it.
      const miss = Math.abs(-12 * Math.log2(1 - node / partial) - fret) + 0.04 * partial;
      if (miss < best.miss) best = { partial, miss };
    }
  }
  return Math.round(12 * Math.log2(best.partial));
}
