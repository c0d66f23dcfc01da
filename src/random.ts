/** Park and Miller's generator: the same numbers from 0 to 1 on every machine. */
export function seeded(seed: number): () => number {
  let state = 1 + ((seed * 2_654_435_761) % 2_147_483_646);
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function shuffled<T>(items: readonly T[], random: () => number): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}
