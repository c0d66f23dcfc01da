// New kits made of real strokes: each drum from another recording, retuned on its own. Real grooves put the same drums
// together every time, and these put any with any.
import { drumFamily } from '../../src/score/drums.js';
import { groupBy, range } from '../../src/stats.js';
import { between, pick, type Random, seeded } from '../synth/random.js';
import { equalise } from './effects.js';
import type { Recording } from './recordings.js';
import { excerpt, rmsOf, type Sound } from './sound.js';
import { KIT_RATE, levelled, type Strokes } from './strokes.js';

/** A stroke is cut out when no other is this near before and after it. */
const [CLEAR_BEFORE_SECONDS, CLEAR_AFTER_SECONDS] = [0.1, 0.16];
const [LEAD_SECONDS, LONGEST_SECONDS, TAIL_SECONDS] = [0.004, 1, 0.08];

const soundOf = (pitch: number): string => `${drumFamily(pitch)} ${[37, 46, 54].includes(pitch) ? pitch : ''}`;
const rings = (pitch: number): boolean => pitch === 46 || ['ride', 'crash', 'tom'].includes(drumFamily(pitch));

interface Cutting {
  readonly pitch: number;
  readonly sound: Sound;
}

function cuttingsOf(recording: Recording): Cutting[] {
  const { samples, sampleRate, parts } = recording;
  const notes = parts[0].notes.toSorted((a, b) => a.seconds - b.seconds);
  const over = (from: number, to: number): Float32Array =>
    samples.subarray(Math.max(0, from * sampleRate), to * sampleRate);
  return notes.flatMap(({ pitch, seconds, ghost }, i) => {
    const next = notes[i + 1]?.seconds ?? seconds + LONGEST_SECONDS;
    const isClear =
      seconds - (notes[i - 1]?.seconds ?? 0) > CLEAR_BEFORE_SECONDS && next - seconds > CLEAR_AFTER_SECONDS;
    const rise = rmsOf(over(seconds, seconds + 0.05)) / rmsOf(over(seconds - 0.07, seconds - 0.02));
    if (ghost || !isClear || rise < (rings(pitch) ? 1.3 : 2)) return [];
    const cut = over(seconds - 0.02, Math.min(seconds + LONGEST_SECONDS, next - 0.025));
    // The annotation may be some milliseconds out, so the stroke starts where it first nears its peak.
    const peak = Math.max(...cut.subarray(0, 0.05 * sampleRate).map(Math.abs));
    const start = Math.max(0, cut.findIndex((sample) => Math.abs(sample) > 0.4 * peak) - LEAD_SECONDS * sampleRate);
    return [{ pitch, sound: { samples: cut.subarray(start), sampleRate, parts: [], unknown: [] } }];
  });
}

/** Plays the end of a stroke back and forth as it dies away, in place of the ring that the next stroke covered. */
function withTail(cut: Float32Array, decaySeconds: number): Float32Array {
  const [stroke, loop] = [
    new Float32Array(cut.length + 4 * decaySeconds * KIT_RATE),
    Math.round(TAIL_SECONDS * KIT_RATE),
  ];
  stroke.set(cut);
  for (
    let i = 0, size = 1, keep = Math.exp(-1 / (decaySeconds * KIT_RATE));
    cut.length + i < stroke.length;
    i++, size *= keep
  )
    stroke[cut.length + i] = size * cut[cut.length - 1 - Math.abs(((i + loop) % (2 * loop)) - loop)];
  for (let i = 0; i < 64; i++) stroke[i] *= i / 64;
  return stroke;
}

export class Sampler {
  /** By sound, and then by the kit that it is from. */
  readonly #cuttings: Map<string, Cutting[][]>;

  constructor(stems: readonly Recording[], kitOf: (stem: Recording) => string) {
    const all = [...groupBy(stems, kitOf).values()].flatMap((kit) => [
      ...groupBy(kit.flatMap(cuttingsOf), ({ pitch }) => pitch).values(),
    ]);
    this.#cuttings = groupBy(all, ([{ pitch }]) => soundOf(pitch));
  }

  /** A few strokes of one drum, at an even level. None when no recording has it alone. */
  strokesOf(pitch: number, random: Random): Strokes | undefined {
    const drums = this.#cuttings.get(soundOf(pitch));
    if (!drums) return undefined;
    const [drum, semitones, colour] = [pick(random, drums), between(random, -5, 5), Math.floor(1e6 * random())];
    const decaySeconds = rings(pitch) ? between(random, 0.12, 0.45) : 0.04;
    return range(4).map(() => {
      const { sound } = pick(random, drum);
      const seconds = ((sound.samples.length - 4) / sound.sampleRate) * 2 ** (-semitones / 12);
      const { samples } = excerpt(sound, { fromSeconds: 0, seconds, sampleRate: KIT_RATE, semitones });
      equalise({ samples, sampleRate: KIT_RATE }, seeded(colour), 8);
      return withTail(levelled(samples), decaySeconds);
    });
  }
}
