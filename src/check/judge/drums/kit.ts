// What is known of each drum before any audio is heard.
import type { DrumFamily } from '../../../score/drums.js';
import { REGISTER } from '../../listen/onsets.js';

export interface Drum {
  /** Where its sound mostly lies. */
  readonly lowHz: number;
  readonly highHz: number;
  /** The registers of novelty in which its attack shows. */
  readonly registers: readonly number[];
  /** The drums that are loud enough in its range to hide it. */
  readonly hiddenBy: readonly DrumFamily[];
  /** The lane that names a hit when the score has none of the family. */
  readonly midi: number;
}

const { low, body, middle, high } = REGISTER;
export const CYMBALS: readonly DrumFamily[] = ['hat', 'ride', 'crash', 'percussion'];
const BRIGHT: readonly DrumFamily[] = ['snare', ...CYMBALS];

export const KIT: Record<DrumFamily, Drum> = {
  kick: { lowHz: 30, highHz: 110, registers: [low], hiddenBy: ['tom'], midi: 36 },
  snare: { lowHz: 170, highHz: 5000, registers: [body, middle], hiddenBy: ['tom'], midi: 38 },
  tom: { lowHz: 70, highHz: 350, registers: [low, body], hiddenBy: ['kick', 'snare'], midi: 45 },
  hat: { lowHz: 6000, highHz: 16_000, registers: [high], hiddenBy: BRIGHT, midi: 42 },
  ride: { lowHz: 4000, highHz: 16_000, registers: [high], hiddenBy: BRIGHT, midi: 51 },
  crash: { lowHz: 2500, highHz: 14_000, registers: [middle, high], hiddenBy: BRIGHT, midi: 49 },
  percussion: { lowHz: 400, highHz: 16_000, registers: [middle, high], hiddenBy: BRIGHT, midi: 54 },
};

export const FAMILIES = Object.keys(KIT) as readonly DrumFamily[];
