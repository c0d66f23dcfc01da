// Separators write stems that overlap: the drums beside the pieces of the kit, or the bass beside all but the drums.

const KIT_PIECES = ['kick', 'snare', 'hat', 'toms', 'cymbals', 'ride', 'crash', 'other_kit'];

/** The stems that add up to the band: no metronome, and none that another already holds. */
export function bandOf<T extends { readonly stem?: string }>(stems: readonly T[]): T[] {
  const has = (kind: string): boolean => stems.some(({ stem }) => stem === kind);
  const isDoubled = (stem: string): boolean =>
    KIT_PIECES.includes(stem) ? has('drums') : !stem.endsWith('drums') && has('no_drums');
  return stems.filter(({ stem = 'unknown' }) => stem !== 'metronome' && !isDoubled(stem));
}
