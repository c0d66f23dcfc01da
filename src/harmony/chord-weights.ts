/**
 * What speaks for a chord, in points a beat unless said otherwise. `scripts/fit-chords.ts` fits these on every other
 * song of the chord corpus and reports the rest, which it never sees.
 */
export const CHORD_WEIGHTS = {
  /** How much a melody note counts beside an accompanying one: tunes are full of passing notes. */
  melody: 0.4,
  /** The share of the sound that lies outside the chord. */
  outside: -3,
  /** A chord tone is fully there once it sounds for this share of the chord's length. */
  enough: 0.3,
  /** Each chord tone that never sounds. */
  noRoot: -0.78,
  noThird: -0.5,
  noFifth: -0.38,
  noSeventh: -0.8,
  /** The lowest note as the chord begins is its root, or its third or fifth. */
  startsOnRoot: 0.6,
  startsOnInversion: 0.3,
  /** The lowest note of the whole chord is its root. */
  lowestIsRoot: 0.3,
  /** Plain triads are the default, and each richer kind has to earn its place. */
  seventh: -0.25,
  suspended: -0.38,
  rare: -0.6,
  /** Each chord tone outside the key. */
  outOfKey: -0.15,
  /** Once for each change of chord. */
  change: -0.53,
  /** Once for each change: times the log of how often this song changes on that beat of the bar. */
  habit: 0.27,
  /** Once for each change that comes with a newly struck low note. */
  bassStruck: 0.4,
};

export type ChordWeights = typeof CHORD_WEIGHTS;
