// On a kit that it has not met, the drum network may take one drum for another all through a song. A judge must have met that.

import { FAMILIES } from '../../src/check/judge/drums/kit.js';
import type { Features } from '../../src/check/listen/features.js';
import { DRUM_SOUNDS, KIN } from '../../src/check/listen/networks.js';
import { between, pick, type Random } from '../synth/random.js';

/** The features, as often as not with some drums heard faintly, or as their kin. */
export function misheard(features: Features, random: Random): Features {
  if (!features.drums || random() < 0.45) return features;
  const { activations } = features.drums;
  const data = activations.data.slice();
  for (const family of FAMILIES.filter(() => random() < 0.3)) {
    const [own, kin] = [family, pick(random, KIN[family])].map((sound) => DRUM_SOUNDS.indexOf(sound));
    const [kept, given] = [between(random, 0.5, 0.85), pick(random, [0, 0.85, 1])];
    for (let i = 0; i < data.length; i += activations.columns) {
      data[i + kin] = Math.max(data[i + kin], given * activations.data[i + own]);
      data[i + own] *= kept;
    }
  }
  return { ...features, drums: { ...features.drums, activations: { ...activations, data } } };
}
