// What speaks for or against each drum of the score at each event.
import { rowOf } from '../../dsp/matrix.js';
import type { DrumFamily } from '../../score/drums.js';
import type { Features, Timbre } from '../features.js';
import { METHOD } from '../method.js';
import { clamp, median, quantile, range, shareOf } from '../stats.js';
import { type DrumEvent, has } from './events.js';
import { isSoft, KIT } from './kit.js';
import { describe, likenessOf } from './likeness.js';
import { attackIn, BANDS, bandsIn, LAGS, type Patches, patchesOf, riseIn } from './patches.js';
import { unmix } from './unmix.js';

export const CLUES = ['likeness', 'cleanLikeness', 'share', 'rise', 'attack', 'onset', 'room'] as const;
export type Clue = (typeof CLUES)[number];

export interface FamilyClues {
  readonly family: DrumFamily;
  /** For each event. */
  readonly clues: Record<Clue, Float32Array>;
  /** Whether the event has no attack at all in this drum's registers. */
  readonly silent: readonly boolean[];
  /** Whether so many of its notes are silent that the score's word on the others is worth nothing. */
  readonly padded: boolean;
  /** The events that the drum's sound was learnt from. */
  readonly examples: readonly number[];
}

export interface Scene {
  readonly events: readonly DrumEvent[];
  readonly patches: Patches;
  readonly features: Features;
  readonly families: readonly FamilyClues[];
}

export const isHidden = (event: DrumEvent, family: DrumFamily): boolean =>
  event.hits.some((hit) => hit.family !== family && KIT[family].hiddenBy.includes(hit.family));

export const isFirm = (event: DrumEvent, family: DrumFamily): boolean =>
  event.hits.some((hit) => hit.family === family && !isSoft(hit.note));

/** Chooses the notes to learn from. A lane padded with unplayed notes would teach that its drum sounds like nothing. */
function screen(
  events: readonly DrumEvent[],
  family: DrumFamily,
  attacks: Float32Array,
): Pick<FamilyClues, 'silent' | 'padded' | 'examples'> {
  const written = range(events.length).filter((i) => has(events[i], family));
  const firmOnes = written.filter((i) => isFirm(events[i], family));
  const firm = firmOnes.length ? firmOnes : written;
  const { leastAttack, leastAttackShare, paddedShare } = METHOD.drums;
  const floor = Math.max(
    leastAttack,
    leastAttackShare *
      quantile(
        firm.map((i) => attacks[i]),
        0.75,
      ),
  );
  const silent = [...attacks].map((attack) => attack < floor);
  const padded = shareOf(written, (i) => silent[i]) > paddedShare;
  return { silent, padded, examples: padded ? firm.filter((i) => !silent[i]) : written };
}

/** The log of each value over the examples' median. More than the usual is no more proof, so it is capped. */
function relative(values: Float32Array, examples: readonly number[]): Float32Array {
  const usual = median(examples.map((i) => values[i])) + 1e-6;
  return values.map((value) => Math.min(0.2, Math.log(0.05 + value / usual)));
}

/** How much of the drum, as it sounds when nothing hides it, would fit under each event's spectrum. */
function roomFor({ levels, rises }: Patches, clear: readonly number[], bands: readonly number[]): Float32Array {
  const cells = range(LAGS).flatMap((lag) => bands.map((band) => lag * BANDS + band));
  const some = clear.filter((_, i) => i % Math.ceil(clear.length / 64) === 0);
  const usual = cells.map((cell) => median(some.map((i) => rises.data[i * rises.columns + cell])) + 0.01);
  return Float32Array.from({ length: levels.rows }, (_, event) => {
    const level = rowOf(levels, event);
    let shortfall = 0;
    for (let i = 0; i < cells.length; i++) shortfall += Math.min(1, level[cells[i]] / usual[i]);
    return Math.log(0.05 + shortfall / cells.length);
  });
}

/** Clues for the `judged` families. The score's other drums only help to explain the sound. */
export function gatherClues(events: readonly DrumEvent[], features: Features, judged: readonly DrumFamily[]): Scene {
  const patches = patchesOf(events, features.timbre as Timbre);
  const descriptions = describe(patches);
  const strengths = Float32Array.from(events, (event) => event.strength);
  const written = [...new Set(events.flatMap((event) => event.hits.map((hit) => hit.family)))].sort().map((family) => {
    const attacks = attackIn(events, features, KIT[family]);
    const screened = screen(events, family, attacks);
    const labels = new Float32Array(events.length);
    for (const example of screened.examples) labels[example] = 1;
    return { family, attacks, screened, labels };
  });
  const shares = unmix(
    patches.rises,
    written.map(({ family }) => KIT[family]),
    written.map(({ labels }) => labels),
  );

  const families = written.flatMap(({ family, attacks, screened, labels }, index): FamilyClues[] => {
    if (!judged.includes(family)) return [];
    const { examples } = screened;
    const bands = bandsIn(KIT[family], features.topHz);
    const { first, second } = likenessOf(events, descriptions, labels, KIT[family]);
    const clear = examples.filter((i) => !isHidden(events[i], family));
    const clues = {
      likeness: first.map((value) => clamp(value, -0.1, 1.1)),
      cleanLikeness: second.map((value) => clamp(value, -0.1, 1.1)),
      share: relative(shares[index], examples),
      rise: relative(riseIn(patches, bands), examples),
      attack: relative(attacks, examples),
      onset: relative(strengths, examples),
      room: roomFor(patches, clear.length >= 3 ? clear : examples, bands),
    };
    return [{ family, clues, ...screened }];
  });
  return { events, patches, features, families };
}
