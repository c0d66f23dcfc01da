// The score teaches the judge what each drum sounds like, so it could teach that a snare is a kick. These tests cannot be taught.
import type { DrumFamily } from '../../score/drums.js';
import { median, quantile, range } from '../stats.js';
import type { FamilyClues, Scene } from './clues.js';
import { has, isHidden } from './events.js';

/** A closed hat has fallen to under 0.35 of its attack after a tenth of a second, and a ride keeps over 0.6. */
const [CHOKED, RINGING] = [0.3, 0.58];
const LEAST_EXAMPLES = 6;

type Test = (scene: Scene, examples: readonly number[]) => string | false;

const typical = (events: readonly number[], measure: (event: number) => number): number => median(events.map(measure));

function cymbalDecay(
  { events, signatures }: Scene,
  examples: readonly number[],
  family: DrumFamily,
): number | undefined {
  const hasTime = (event: number): boolean =>
    !events.slice(event + 1, event + 5).some((next) => next.hits.length && next.seconds < events[event].seconds + 0.16);
  const clear = examples.filter((event) => !isHidden(events[event], family) && hasTime(event));
  return clear.length >= 2 * LEAST_EXAMPLES ? typical(clear, signatures.air.decay) : undefined;
}

const rings =
  (family: DrumFamily): Test =>
  (scene, examples) =>
    (cymbalDecay(scene, examples, family) ?? 1) < CHOKED && 'Its hits die away as fast as a closed hat.';

const TESTS: Record<DrumFamily, Test> = {
  kick: ({ signatures: { sub, body } }, examples) =>
    (typical(examples, (i) => sub.rises[i]) < 0.35 ||
      typical(examples, (i) => sub.power(i) - 0.5 * body.power(i)) < 0) &&
    'Its hits lack the low end of a kick.',

  snare: ({ events, signatures: { sub, body, crack } }, examples) => {
    const alone = examples.filter((i) => !has(events[i], 'kick') && !has(events[i], 'tom'));
    const isKick =
      alone.length >= LEAST_EXAMPLES &&
      typical(alone, (i) => sub.power(i) - 2 * Math.max(body.power(i), crack.power(i))) > 0;
    const isThin =
      quantile(
        examples.map((i) => Math.max(body.rises[i], crack.rises[i])),
        0.6,
      ) < 0.15;
    return (isKick || isThin) && 'Its hits lack the body of a snare.';
  },

  tom: ({ events, signatures: { sub, body, crack, air } }, examples) => {
    const alone = examples.filter((i) => events[i].hits.every((hit) => hit.family === 'tom'));
    if (alone.length < LEAST_EXAMPLES) return false;
    const snares = range(events.length).filter((i) => has(events[i], 'snare') && !has(events[i], 'kick'));
    const depth = (i: number): number => body.power(i) / (crack.power(i) + 1e-6);
    const isKick = typical(alone, (i) => sub.power(i) - 2 * body.power(i)) > 0 && typical(alone, sub.decay) < 0.4;
    const isSnare =
      typical(alone, (i) => air.rises[i]) > 0.6 && (!snares.length || typical(alone, depth) < typical(snares, depth));
    const isThin = typical(alone, (i) => Math.max(sub.rises[i], body.rises[i])) < 0.1;
    return (
      (isKick || isSnare || isThin) &&
      `Its hits sound more like a ${isKick ? 'kick' : isSnare ? 'snare' : 'cymbal'} than a tom.`
    );
  },

  hat: (scene, examples) => {
    const closed = examples.filter((i) => scene.events[i].hits.some((hit) => hit.note.pitch === 42));
    return (cymbalDecay(scene, closed, 'hat') ?? 0) > RINGING && 'Its closed hits ring on like a ride or an open hat.';
  },

  ride: rings('ride'),
  crash: rings('crash'),
  percussion: () => false,
};

/** Why the family's notes do not sound like that drum, if they do not. */
export const misfitOf = (scene: Scene, { family, examples }: FamilyClues): string | undefined =>
  (examples.length >= LEAST_EXAMPLES && TESTS[family](scene, examples)) || undefined;
