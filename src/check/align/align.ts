// The second stage: where the score lies in the audio, and whether a wrong recording would have fitted as well.
import type { Control } from '../../evidence/check-record.js';
import type { Anchor } from '../request.js';
import type { Part } from '../takes.js';
import type { CheckPool } from '../tasks.js';
import { type Clock, clockOf } from './clock.js';
import { prepareRival, type Recording, runControls } from './controls.js';
import type { Located } from './locate.js';
import type { Timeline } from './steps.js';

/** A stem that runs this many seconds behind the others. */
export interface Offset {
  readonly input: number;
  readonly seconds: number;
  /** Whether the file is as much longer as it is late, so that the file is at fault and not the score. */
  readonly isPadded: boolean;
}

export interface Alignment extends Pick<Located, 'beats' | 'fit' | 'latitudes' | 'contest' | 'extent'> {
  readonly clock: Clock;
  readonly offsets: readonly Offset[];
}

export interface Aligned {
  readonly alignment: Alignment;
  /** The caller starts them, so that the judges, which take longer, can go first. */
  runControls(): Promise<Control[]>;
}

const SAME_LENGTH_SECONDS = 0.06;

function offsetsOf(parts: readonly Part[], lateSeconds: readonly number[]): Offset[] {
  const stems = [...new Map(parts.map(({ takes }, i) => [takes[0], lateSeconds[i]]))];
  return stems.flatMap(([{ input, features }, seconds]) => {
    const isPadded = stems.some(
      ([other, late]) =>
        !late && Math.abs(features.toSeconds - other.features.toSeconds - seconds) < SAME_LENGTH_SECONDS,
    );
    return seconds ? [{ input, seconds, isPadded }] : [];
  });
}

export async function alignParts(
  timeline: Timeline,
  parts: readonly Part[],
  anchors: readonly Anchor[],
  recordings: readonly Recording[],
  pool: CheckPool,
): Promise<Aligned> {
  const held = parts.filter((part) => part.takes.length);
  const voices = held.map(({ lane, takes }) => ({ lane, sources: takes.map((take) => take.features) }));
  const [located, rival] = await Promise.all([
    pool('locate', timeline, voices, anchors),
    prepareRival(timeline, voices, pool),
  ]);
  const { beats, fit, latitudes, contest, extent, lateSeconds } = located;
  return {
    alignment: {
      beats,
      fit,
      latitudes,
      contest,
      extent,
      clock: clockOf(timeline, beats),
      offsets: offsetsOf(held, lateSeconds),
    },
    runControls: () => runControls(timeline, voices, located, rival, recordings, pool),
  };
}
