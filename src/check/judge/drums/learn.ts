// What this recording's own notes teach about each drum. The network knows drums in general; this knows this kit.
import type { DrumFamily } from '../../../score/drums.js';
import { KIT } from './kit.js';
import { describe, type Likeness, likenessOf } from './likeness.js';
import type { Scene } from './scene.js';
import { type Screening, screen } from './screen.js';
import { unmix } from './unmix.js';

/** Each array has a value for each event. */
export interface Lesson extends Screening, Likeness {
  /** The drum's activation in a factorisation of all the events. */
  readonly shares: Float32Array;
}

/** A lesson for each of the `wanted` families that the score has. Its other drums only help to explain the sound. */
export function learnKit(
  { events, features, patches, logits, isKitPiece }: Scene,
  wanted: readonly DrumFamily[],
): Map<DrumFamily, Lesson> {
  const descriptions = describe(patches, logits);
  const written = [...new Set(events.flatMap((event) => event.hits.map((hit) => hit.family)))].sort().map((family) => {
    const screening = screen(events, patches, features, family, isKitPiece);
    const labels = new Float32Array(events.length);
    for (const example of screening.examples) labels[example] = 1;
    return { family, screening, labels };
  });
  const shares = unmix(
    patches.rises,
    written.map(({ family }) => KIT[family]),
    written.map(({ labels }) => labels),
  );
  return new Map(
    written.flatMap(({ family, screening, labels }, i) =>
      wanted.includes(family)
        ? [[family, { ...screening, ...likenessOf(events, descriptions, labels, KIT[family]), shares: shares[i] }]]
        : [],
    ),
  );
}
