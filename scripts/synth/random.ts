// The committed stand-in tab is composed from this generator's numbers, so it cannot give way to src/random.ts.

export type Random = () => number;

/** Numbers from 0 up to 1, the same for the same seed: a 32-bit linear congruential generator. */
export function seeded(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Close to a normal distribution with deviation 1, and never beyond 3. */
export const bell = (random: Random): number => 2 * (random() + random() + random() - 1.5);

export const pick = <T>(random: Random, choices: readonly T[]): T => choices[Math.floor(random() * choices.length)];

export const between = (random: Random, least: number, most: number): number => least + (most - least) * random();

/** Even on a logarithmic scale. */
export const betweenRatios = (random: Random, least: number, most: number): number =>
  least * (most / least) ** random();

/** One of the choices, each as often as its weight says. */
export function weighted<T>(random: Random, choices: readonly (readonly [weight: number, choice: T])[]): T {
  let left = random() * choices.reduce((total, [weight]) => total + weight, 0);
  return (choices.find(([weight]) => {
    left -= weight;
    return left < 0;
  }) ?? choices[0])[1];
}
