// Plain physical measures of an event, which owe nothing to the score.

import { mean, median } from '../../stats.js';
import type { Features, Timbre } from '../features.js';
import { frameAt } from '../onsets.js';
import type { DrumEvent } from './events.js';
import { BANDS, bandsIn, levelBefore, type Patches, riseIn } from './patches.js';

const ZONES = {
  sub: { lowHz: 30, highHz: 110 },
  body: { lowHz: 130, highHz: 400 },
  crack: { lowHz: 400, highHz: 1500 },
  air: { lowHz: 6000, highHz: 16_000 },
};
type ZoneName = keyof typeof ZONES;

export interface Zone {
  /** The zone's own level, over the file's loudest band. */
  readonly level: number;
  /** For each event: about 1 for the loudest thing in this zone. */
  readonly rises: Float32Array;
  /** The rise on one scale for all zones. */
  power(event: number): number;
  /** The level a tenth of a second after the event, with 1 for the zone's own. */
  tail(event: number): number;
  /** The tail over the level at the attack. */
  decay(event: number): number;
}

export interface Signatures extends Record<ZoneName, Zone> {
  /** Whether the audio falls quiet between strokes, as drums with no band do. */
  readonly isBare: boolean;
}

const [ATTACK_FRAMES, TAIL_FRAMES] = [
  [0, 5],
  [20, 26],
];
/** The level just before a stroke is under 0.15 on drum stems, and over 0.25 with a band. */
const BARE_LEVEL = 0.2;

export function signaturesOf(events: readonly DrumEvent[], patches: Patches, features: Features): Signatures {
  const { spectra, levels } = features.timbre as Timbre;
  const zoneOf = (name: ZoneName): Zone => {
    const bands = bandsIn(ZONES[name], features.topHz);
    const level = mean(bands.map((band) => levels[band])) / Math.max(...levels);
    const rises = riseIn(patches, bands);
    const levelOver = (event: number, [from, to]: readonly number[]): number => {
      let total = 0;
      const first = frameAt(events[event].seconds);
      for (let frame = first + from; frame < first + to; frame++)
        for (const band of bands) total += (spectra.data[frame * BANDS + band] ?? 0) / levels[band];
      return total / (to - from) / bands.length;
    };
    const tail = (event: number): number => levelOver(event, TAIL_FRAMES);
    return {
      level,
      rises,
      power: (event) => rises[event] * level,
      tail,
      decay: (event) => tail(event) / (levelOver(event, ATTACK_FRAMES) + 1e-6),
    };
  };
  const lowBands = bandsIn({ lowHz: ZONES.sub.lowHz, highHz: ZONES.body.highHz }, features.topHz);
  const before = levelBefore(patches, lowBands);
  const isBare = median(before.filter((_, event) => events[event].hits.length)) < BARE_LEVEL;
  return { sub: zoneOf('sub'), body: zoneOf('body'), crack: zoneOf('crack'), air: zoneOf('air'), isBare };
}
