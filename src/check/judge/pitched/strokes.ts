// A pitch at one stroke, beside the same pitch at the strokes around it: those that have it written, and those that do not.
// What the listener makes of a chord's inner strings, it makes of them every time that the chord is struck.
import { firstAtLeast, groupBy, median } from '../../../stats.js';
import { pitchFrameAt } from '../../listen/activations.js';
import type { PitchFeatures } from '../../listen/features.js';
import { CHANNEL } from '../../listen/pitch-spectra.js';
import { framesAround, levelOf, oddsOf, type Subject, soundingOf, startOf } from './sound.js';
import type { PlacedNote } from './starts.js';
import { TOGETHER_SECONDS } from './written.js';

const NEAR_STROKES = 12;
const PARTIALS = [0, 12, 19, 24];
const OUTLINE_LENGTH = 3 + 2 * PARTIALS.length;
/** The mean square of the differences between two outlines counts up to this. */
const WIDEST_GAP = 9;

interface Stroke {
  readonly seconds: number;
  readonly pitches: ReadonlySet<number>;
  /** By pitch, for those that have been asked about. */
  readonly outlines: Map<number, number[]>;
}

/** How much a stroke counts: more as its other notes are the same as `mates`. */
function likenessOf({ pitches }: Stroke, pitch: number, mates: readonly number[]): number {
  let shared = 0;
  for (const mate of mates) shared += Number(pitches.has(mate));
  return ((shared + 0.5) / (mates.length + pitches.size - Number(pitches.has(pitch)) - shared + 0.5)) ** 2;
}

/** One lane's strokes. A dead note has no pitch, so it is neither compared nor compared with. */
export class Strokes {
  readonly #all: readonly Stroke[];
  readonly #times: readonly number[];

  constructor(
    readonly features: PitchFeatures,
    readonly channel: number,
    placed: readonly PlacedNote[],
  ) {
    const pitched = placed.filter(({ note }) => !note.dead);
    this.#all = [...groupBy(pitched, ({ note }) => note.seconds).values()]
      .map((notes) => ({
        seconds: median(notes.map(({ seconds }) => seconds)),
        pitches: new Set(notes.map(({ note }) => note.pitch)),
        outlines: new Map(),
      }))
      .sort((a, b) => a.seconds - b.seconds);
    this.#times = this.#all.map(({ seconds }) => seconds);
  }

  /** Whether the pitch starts, whether it sounds before and after, and each partial's level and rise. */
  #outline(pitch: number, seconds: number): number[] {
    const { features, channel } = this;
    const frame = pitchFrameAt(seconds);
    const [before, after] = [framesAround(frame - 4, 1), framesAround(frame + 4, 1)];
    const outline = [
      startOf(features, pitch, channel, framesAround(frame, 2)),
      oddsOf(soundingOf(features, pitch, channel, before)),
      oddsOf(soundingOf(features, pitch, channel, after)),
    ];
    for (const step of PARTIALS) {
      const level = levelOf(features, pitch + step, CHANNEL.long, after);
      outline.push(2 * level, 2 * (level - levelOf(features, pitch + step, CHANNEL.long, before)));
    }
    return outline;
  }

  #outlineAt({ seconds, outlines }: Stroke, pitch: number): number[] {
    const outline = outlines.get(pitch) ?? this.#outline(pitch, seconds);
    outlines.set(pitch, outline);
    return outline;
  }

  /** `self` is the written note, if the subject is one. */
  cluesOf({ pitch, seconds }: Subject, self?: PlacedNote): number[] {
    const next = firstAtLeast(this.#times, seconds);
    const near = self?.note.dead ? [] : this.#all.slice(Math.max(0, next - NEAR_STROKES), next + NEAR_STROKES);
    const isOwn = (stroke: Stroke): boolean => Math.abs(stroke.seconds - seconds) < TOGETHER_SECONDS;
    const mates = near.filter(isOwn).flatMap(({ pitches }) => [...pitches].filter((other) => other !== pitch));
    const own = this.#outline(pitch, seconds);
    const clues: number[] = [];
    for (const hasPitch of [true, false]) {
      const sums = new Array<number>(OUTLINE_LENGTH).fill(0);
      let [total, nearest] = [0, WIDEST_GAP];
      for (const stroke of near) {
        if (isOwn(stroke) || stroke.pitches.has(pitch) !== hasPitch) continue;
        const [weight, outline] = [likenessOf(stroke, pitch, mates), this.#outlineAt(stroke, pitch)];
        let squares = 0;
        for (let k = 0; k < OUTLINE_LENGTH; k++) {
          sums[k] += weight * (own[k] - outline[k]);
          squares += (own[k] - outline[k]) ** 2;
        }
        total += weight;
        nearest = Math.min(nearest, squares / OUTLINE_LENGTH);
      }
      for (const sum of sums) clues.push((1.5 * sum) / (total + 0.05));
      // How many strokes have the pitch would say of a written note only that it is odd.
      clues.push(total ? Math.log(0.02 + nearest) / 2 + 1 : 0, self ? 0 : Math.log(0.1 + total));
    }
    return clues;
  }
}
