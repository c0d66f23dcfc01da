// What speaks for or against each drum of the score at each event.
import type { DrumFamily } from '../../score/drums.js';
import { clamp, median } from '../../stats.js';
import type { Features, Timbre } from '../features.js';
import type { DrumEvent } from './events.js';
import { KIT } from './kit.js';
import { describe, type Likeness, likenessOf } from './likeness.js';
import { patchesOf } from './patches.js';
import { type Screening, screen } from './screen.js';
import { type Signatures, signaturesOf } from './signature.js';
import { unmix } from './unmix.js';

export const CLUES = ['likeness', 'cleanLikeness', 'surprise', 'oddness', 'share', 'attack', 'room'] as const;
export type Clue = (typeof CLUES)[number];

export interface FamilyClues extends Screening {
  readonly family: DrumFamily;
  /** For each event. */
  readonly clues: Record<Clue, Float32Array>;
  /** How like each other its examples are: near 1 for a drum that the audio carries clearly. */
  readonly clarity: number;
}

export interface Scene {
  readonly events: readonly DrumEvent[];
  readonly signatures: Signatures;
  readonly topHz: number;
  /** Whether the audio is the stem of one piece of the kit. */
  readonly isKitPiece: boolean;
  readonly families: readonly FamilyClues[];
}

/** The log of each value over the examples' median. More than the usual is no more proof, so it is capped. */
function relative(values: Float32Array, examples: readonly number[]): Float32Array {
  const usual = median(examples.map((i) => values[i])) + 1e-6;
  return values.map((value) => Math.min(0.2, Math.log(0.05 + value / usual)));
}

function cluesFrom(
  screening: Screening,
  labels: Float32Array,
  { first, second, variance }: Likeness,
  shares: Float32Array,
): Pick<FamilyClues, 'clues' | 'clarity'> {
  const { examples, attacks, rooms } = screening;
  const [clarity, usualVariance] = [second, variance].map((values) => median(examples.map((i) => values[i])));
  const clues = {
    likeness: first.map((value) => clamp(value, -0.1, 1.1)),
    cleanLikeness: second.map((value) => clamp(value / Math.max(0.3, clarity), -0.1, 1.1)),
    // A stroke in a fill is like nothing else, and a wrong prediction there is no surprise.
    surprise: first.map(
      (value, i) => clamp(value - labels[i], -1, 1) / Math.sqrt(0.3 + variance[i] / (usualVariance + 1e-6)),
    ),
    oddness: variance.map((value) => Math.log(0.05 + value)),
    share: relative(shares, examples),
    attack: relative(attacks, examples),
    room: rooms.map((room) => Math.log(0.05 + room)),
  };
  return { clues, clarity: median(examples.map((i) => first[i])) };
}

/** Clues for the `judged` families. The score's other drums only help to explain the sound. */
export function gatherClues(
  events: readonly DrumEvent[],
  features: Features,
  judged: readonly DrumFamily[],
  isKitPiece: boolean,
): Scene {
  const patches = patchesOf(events, features.timbre as Timbre);
  const descriptions = describe(patches);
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
  const families = written.flatMap(({ family, screening, labels }, i): FamilyClues[] => {
    if (!judged.includes(family)) return [];
    return [
      {
        family,
        ...screening,
        ...cluesFrom(screening, labels, likenessOf(events, descriptions, labels, KIT[family]), shares[i]),
      },
    ];
  });
  return { events, signatures: signaturesOf(events, patches, features), topHz: features.topHz, isKitPiece, families };
}
