// Chooses the notes to learn a drum's sound from. A lane padded with unplayed notes would teach that it sounds like nothing.
import { rowOf } from '../../../dsp/matrix.js';
import type { DrumFamily } from '../../../score/drums.js';
import { count, evenSample, quantile, range } from '../../../stats.js';
import type { DrumSpectra } from '../../listen/drum-spectra.js';
import { METHOD } from '../../method.js';
import { type DrumEvent, has, isAlone, isFirm, isHidden, isMasked } from './events.js';
import { KIT } from './kit.js';
import { attackIn, BANDS, bandsIn, LAGS, levelBefore, type Patches, riseIn } from './patches.js';

export interface Screening {
  /** For each event, its attack in this drum's registers, with 1 for the least that counts as one. */
  readonly attacks: Float32Array;
  /** For each event, what it adds in this drum's range. */
  readonly rises: Float32Array;
  /** For each event, how much of the drum would fit under its spectrum, from 0 to 1. */
  readonly rooms: Float32Array;
  /** For each event, the level already there in this drum's range, over what the drum usually adds. */
  readonly backgrounds: Float32Array;
  /** For each event, whether the drum cannot be there, whatever the score says. */
  readonly empty: readonly boolean[];
  /** Whether so many of its notes are empty that the score's word on the others is worth nothing. */
  readonly padded: boolean;
  readonly examples: readonly number[];
}

const MOST_MODELS = 64;

function roomsFor(
  { levels, rises }: Patches,
  models: readonly number[],
  share: number,
  bands: readonly number[],
): Float32Array {
  const cells = range(LAGS).flatMap((lag) => bands.map((band) => lag * BANDS + band));
  const some = evenSample(models, MOST_MODELS);
  const usual = cells.map(
    (cell) =>
      quantile(
        some.map((i) => rises.data[i * rises.columns + cell]),
        share,
      ) + 0.01,
  );
  return Float32Array.from({ length: levels.rows }, (_, event) => {
    const level = rowOf(levels, event);
    let total = 0;
    for (let i = 0; i < cells.length; i++) total += Math.min(1, level[cells[i]] / usual[i]);
    return total / cells.length;
  });
}

export function screen(
  events: readonly DrumEvent[],
  patches: Patches,
  features: DrumSpectra,
  family: DrumFamily,
  isKitPiece: boolean,
): Screening {
  const { leastAttack, leastAttackShare, leastRoom, paddedShare } = METHOD.drums;
  const written = range(events.length).filter((i) => has(events[i], family));
  const firm = written.some((i) => isFirm(events[i], family))
    ? written.filter((i) => isFirm(events[i], family))
    : written;
  const sharpness = attackIn(events, features, KIT[family]);
  const floor = Math.max(
    leastAttack,
    leastAttackShare *
      quantile(
        firm.map((i) => sharpness[i]),
        0.75,
      ),
  );
  const attacks = sharpness.map((attack) => attack / floor);

  // The drum's own sound is best known from strokes that it has to itself. Among shared ones, the louder are the likelier.
  const struck = firm.filter((i) => attacks[i] >= 1);
  const [alone, clear] = [
    struck.filter((i) => isAlone(events[i], family)),
    struck.filter((i) => !isHidden(events[i], family)),
  ];
  const models = [alone, clear].find((found) => found.length >= 5) ?? firm;
  const bands = bandsIn(KIT[family], features.topHz);
  const rooms = roomsFor(patches, models, models === alone ? 0.5 : 0.7, bands);

  // Another drum may hide this one's attack, but cannot take away its room.
  const empty = events.map((event, i) => (isAlone(event, family) ? attacks[i] < 1 : rooms[i] < leastRoom));
  const isFlam = (i: number): boolean => isFirm(events[i], family) && isMasked(events, i, family);
  const flams = Math.min(
    count(written, (i) => empty[i] && isFlam(i)),
    paddedShare * written.length,
  );
  const padded = count(written, (i) => empty[i]) - flams > Math.max(4, paddedShare * written.length);
  // On its own stem nothing else could have made a ghost note's attack.
  const ghosts = isKitPiece
    ? written.filter((i) => !isFirm(events[i], family) && attacks[i] >= 1 && !isHidden(events[i], family))
    : [];
  const sound = [...new Set([...struck, ...ghosts])].filter((i) => !empty[i]).sort((a, b) => a - b);
  const rises = riseIn(patches, bands);
  const usualRise =
    quantile(
      models.map((i) => rises[i]),
      0.35,
    ) + 1e-6;
  return {
    attacks,
    rises,
    backgrounds: levelBefore(patches, bands).map((level) => level / usualRise),
    rooms,
    empty,
    padded,
    examples: padded ? sound : written,
  };
}
