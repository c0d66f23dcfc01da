// Drums that are played and that the score never uses. With no notes to learn from, they are known by their physics.
import type { DrumFamily } from '../../score/drums.js';
import { median, range } from '../../stats.js';
import type { LaneHearing, Stray } from '../hearing.js';
import { METHOD } from '../method.js';
import type { Scene } from './clues.js';
import { has } from './events.js';
import { CYMBALS, KIT } from './kit.js';

/** With a band playing, the sound may be the band's: enough to withhold support, too little to name. A tom may be an odd snare. */
const [SURE, LIKELY, POSSIBLE] = [0.85, 0.6, 0.45];
/** A zone this far under the loudest (26 dB) holds no drum of its own. */
const LEAST_ZONE_LEVEL = 0.05;
/** One or two odd sounds are a stick click or a cough. */
const LEAST_HITS = 3;
const WASH_SECONDS = 0.9;

type Detectors = Partial<Record<DrumFamily, (event: number) => boolean>>;

function detectorsFor(
  { events, signatures }: Scene,
  open: readonly DrumFamily[],
  claimed: ReadonlySet<number>,
): Detectors {
  const { sub, body, crack, air, isBare } = signatures;
  const usual = median(events.filter((event) => event.hits.length).map((event) => event.strength));
  const isUnexplained = (i: number): boolean => !events[i].hits.length && !claimed.has(i);
  const hasCymbal = (i: number): boolean => CYMBALS.some((family) => has(events[i], family));
  const keepsTime = events.some((event) => has(event, 'hat') || has(event, 'ride') || has(event, 'percussion'));
  const isTick = (i: number): boolean =>
    isUnexplained(i) &&
    (isBare || !keepsTime) &&
    air.rises[i] > 0.1 &&
    air.rises[i] > (isBare ? 3 : 1) * body.rises[i] &&
    events[i].strength > (keepsTime ? 0.3 : 0.08);
  let lastCymbal = -Infinity;
  const sinceCymbal = events.map(({ seconds }, i) => {
    if (hasCymbal(i)) lastCymbal = seconds;
    return seconds - lastCymbal;
  });

  return {
    kick: (i) =>
      sub.level > LEAST_ZONE_LEVEL &&
      !has(events[i], 'tom') &&
      sub.rises[i] > 0.55 &&
      sub.power(i) > 0.7 * body.power(i) &&
      sub.decay(i) < 0.6,
    snare: (i) =>
      body.level > LEAST_ZONE_LEVEL &&
      !has(events[i], 'tom') &&
      body.rises[i] > 0.45 &&
      crack.rises[i] > 0.25 &&
      Math.max(body.power(i), crack.power(i)) > 0.8 * sub.power(i) &&
      (isBare || air.rises[i] > 0.3),
    tom: (i) =>
      isUnexplained(i) &&
      body.level > LEAST_ZONE_LEVEL &&
      body.rises[i] > (isBare ? 0.3 : 0.65) &&
      events[i].strength > (isBare ? 0.15 : 0.8) * usual,
    hat: (i) => isTick(i) && (air.decay(i) < 0.45 || !open.includes('ride')),
    ride: (i) => isTick(i) && (air.decay(i) >= 0.45 || !open.includes('hat')),
    crash: (i) =>
      has(events[i], 'kick') &&
      !has(events[i], 'snare') &&
      sinceCymbal[i] > WASH_SECONDS &&
      air.tail(i) > 0.45 &&
      air.decay(i) > 0.8,
  };
}

/** A lane with no notes for each of the `open` families that is played. `claimed` events are another drum's already. */
export function leftOutDrums(
  scene: Scene,
  track: string,
  open: readonly DrumFamily[],
  claimed: ReadonlySet<number>,
): LaneHearing[] {
  const { events, signatures } = scene;
  const detectors = detectorsFor(scene, open, claimed);
  const hasCymbals = events.some((event) => CYMBALS.some((family) => has(event, family)));
  const taken = new Set<number>();
  return open.flatMap((family): LaneHearing[] => {
    const hits = range(events.length).filter((i) => events[i].strength > 0 && !taken.has(i) && detectors[family]?.(i));
    if (hits.length < LEAST_HITS) return [];
    for (const hit of hits) if (!events[hit].hits.length) taken.add(hit);
    // One cymbal is easily taken for another that the score does have.
    const isSure = signatures.isBare && !(CYMBALS.includes(family) && hasCymbals);
    const strays = hits.map((i) => ({
      seconds: events[i].seconds,
      presence: !isSure ? POSSIBLE : family === 'tom' ? LIKELY : SURE,
    }));
    const doubts =
      !isSure && hits.length >= METHOD.verdict.leastLaneNotes
        ? [`${hits.length} hits sound like this drum, which the score lacks.`]
        : [];
    return [{ track, midi: KIT[family].midi, notes: [], strays, doubts, faults: [], remarks: [] }];
  });
}

/** The plain kicks or snares at which the score has none: the mark of a late or swapped lane, or of another song. */
export function missedHits(scene: Scene, family: 'kick' | 'snare'): number[] {
  const { events } = scene;
  const isHit = detectorsFor(scene, [], new Set())[family];
  return range(events.length).filter((i) => events[i].strength > 0 && !has(events[i], family) && isHit?.(i));
}

export const missedKicks = (scene: Scene): Stray[] =>
  missedHits(scene, 'kick').map((i) => ({ seconds: scene.events[i].seconds, presence: SURE }));

/** Loud strokes of no known drum where the score says nothing. They help to show a bar that it lacks. */
export function unknownStrokes(
  { events, signatures: { isBare, sub, body, air } }: Scene,
  claimed: ReadonlySet<number>,
): Stray[] {
  const isLoud = (i: number): boolean =>
    [sub, body, air].some((zone) => zone.level > LEAST_ZONE_LEVEL && zone.rises[i] > 0.35);
  return events.flatMap(({ labelled, seconds }, i) =>
    isBare && !labelled && !claimed.has(i) && isLoud(i) ? [{ seconds, presence: POSSIBLE }] : [],
  );
}
