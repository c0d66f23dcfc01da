// The score teaches the judge what each drum sounds like, so it could teach that a snare is a kick. These tests cannot be taught.
import type { DrumFamily } from '../../score/drums.js';
import { median, quantile, range, shareOf } from '../../stats.js';
import { METHOD } from '../method.js';
import type { FamilyClues, Scene } from './clues.js';
import { has, isAlone, isFirm, isHidden } from './events.js';
import { missedHits } from './left-out.js';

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
    !events
      .slice(event + 1, event + 5)
      .some((next) => (has(next, family) || isHidden(next, family)) && next.seconds < events[event].seconds + 0.16);
  const clear = examples.filter((event) => !isHidden(events[event], family) && hasTime(event));
  return clear.length >= METHOD.drums.leastExamples ? typical(clear, signatures.air.decay) : undefined;
}

/** Judged where the cymbal has the stroke to itself. */
function isDrum(
  { events, signatures: { sub, body, air } }: Scene,
  examples: readonly number[],
  family: DrumFamily,
): string | false {
  const alone = examples.filter((i) => isAlone(events[i], family));
  const thumps = (i: number): boolean => (sub.rises[i] > 0.5 && sub.decay(i) < 0.6) || body.rises[i] > 0.45;
  return (
    alone.length >= LEAST_EXAMPLES &&
    shareOf(alone, (i) => thumps(i) && Math.max(sub.power(i), body.power(i)) > 2 * air.power(i)) > 0.5 &&
    'Its hits have the body of a drum, not of a cymbal.'
  );
}

const ringingCymbal =
  (family: DrumFamily): Test =>
  (scene, examples) =>
    isDrum(scene, examples, family) ||
    ((cymbalDecay(scene, examples, family) ?? 1) < CHOKED && 'Its hits die away as fast as a closed hat.');

/** A crash swells for a tenth of a second, and a lane that is that late can be learnt from the swell. */
function isOnlyWash({ events }: Scene, examples: readonly number[]): string | false {
  const alone = examples.filter((i) => isAlone(events[i], 'crash'));
  const usual = median(events.filter((event) => event.hits.length).map((event) => event.strength));
  return (
    alone.length >= LEAST_EXAMPLES &&
    typical(alone, (i) => events[i].strength) < 0.2 * usual &&
    'Its hits have hardly any attack.'
  );
}

const testTom: Test = ({ events, signatures: { sub, body, crack, air } }, examples) => {
  const clear = examples.filter((i) => !isHidden(events[i], 'tom'));
  if (clear.length < LEAST_EXAMPLES) return false;
  const snares = range(events.length).filter((i) => has(events[i], 'snare') && !has(events[i], 'kick'));
  const depth = (i: number): number => body.power(i) / (crack.power(i) + 1e-6);
  const hasKick = events.some((event) => has(event, 'kick'));
  const isKick =
    typical(clear, (i) => sub.power(i) - (hasKick ? 2 : 0.7) * body.power(i)) > 0 &&
    typical(clear, sub.decay) < (hasKick ? 0.4 : 0.6);
  const rattle = typical(clear, (i) => air.rises[i]);
  const isSnare = snares.length ? rattle > 0.6 && typical(clear, depth) < typical(snares, depth) : rattle > 0.2;
  const isThin = typical(clear, (i) => Math.max(sub.rises[i], body.rises[i])) < 0.28;
  return (
    (isKick || isSnare || isThin) &&
    `Its hits sound more like a ${isKick ? 'kick' : isThin ? 'cymbal' : 'snare'} than a tom.`
  );
};

/** A lane that is a sixteenth late can be learnt from whatever the band plays there, while the real hits go unclaimed. */
function isElsewhere(scene: Scene, examples: readonly number[], family: 'kick' | 'snare'): string | false {
  const { sub, crack, air } = scene.signatures;
  const force = (i: number): number => (family === 'kick' ? sub.rises[i] : crack.rises[i] + air.rises[i]);
  const missed = missedHits(scene, family).filter((i) => scene.events[i].labelled);
  const isLouder = missed.length >= examples.length / 2 && typical(missed, force) > 1.2 * typical(examples, force);
  return isLouder && `${missed.length} strokes at which it is not written sound more like a ${family}.`;
}

const TESTS: Record<DrumFamily, Test> = {
  kick: ({ signatures: { sub, body } }, examples) =>
    (typical(examples, (i) => sub.rises[i]) < 0.35 ||
      typical(examples, (i) => sub.power(i) - 0.5 * body.power(i)) < 0) &&
    'Its hits lack the low end of a kick.',

  snare: ({ events, signatures: { sub, body, crack } }, examples) => {
    const clear = examples.filter(
      (i) => isFirm(events[i], 'snare') && !has(events[i], 'kick') && !has(events[i], 'tom'),
    );
    if (clear.length < LEAST_EXAMPLES) return false;
    const isKick = typical(clear, (i) => sub.power(i) - 2 * Math.max(body.power(i), crack.power(i))) > 0;
    const isThin =
      quantile(
        clear.map((i) => Math.max(body.rises[i], crack.rises[i])),
        0.35,
      ) < 0.12;
    return (isKick || isThin) && 'Its hits lack the body of a snare.';
  },

  tom: testTom,

  hat: (scene, examples) => {
    const closed = examples.filter((i) => scene.events[i].hits.some((hit) => hit.note.pitch === 42));
    return (
      isDrum(scene, examples, 'hat') ||
      (closed.length > 0.75 * examples.length &&
        (cymbalDecay(scene, closed, 'hat') ?? 0) > RINGING &&
        'Its closed hits ring on like a ride or an open hat.')
    );
  },

  ride: ringingCymbal('ride'),
  crash: (scene, examples) => ringingCymbal('crash')(scene, examples) || isOnlyWash(scene, examples),
  percussion: () => false,
};

/** Why the family's notes do not sound like that drum, if they do not. A stem of one piece has only that piece to hear. */
export function misfitOf(scene: Scene, { family, examples }: FamilyClues): string | undefined {
  if (scene.isKitPiece || examples.length < LEAST_EXAMPLES) return undefined;
  return (
    TESTS[family](scene, examples) ||
    ((family === 'kick' || family === 'snare') && isElsewhere(scene, examples, family)) ||
    undefined
  );
}
