// When pitched notes begin, and whether they are struck as often as they are written.

import { bestOf, firstAtLeast, groupBy, median, range, shareOf, within } from '../../stats.js';
import type { Stray, TimedLane, TimedNote } from '../hearing.js';
import { METHOD } from '../method.js';
import { matchOnsets, type Onsets } from '../onsets.js';
import { meanOver } from './notes.js';
import { type PianoRoll, strengthsOf } from './piano-roll.js';

const { framesPerSecond } = METHOD.pitch;
/** Players of one chord come in this far apart. */
const RISE_SECONDS = 0.08;
const LEAST_ATTACK = 0.3;

/** Where the pitch rises through half of its level. None for a repeated note, which was sounding already. */
export function riseSeconds(roll: PianoRoll, note: TimedNote, level: number): number | undefined {
  const strengths = strengthsOf(roll, note.pitch) ?? new Float32Array();
  const centre = Math.round(note.seconds * framesPerSecond);
  const reach = Math.ceil(Math.min(RISE_SECONDS, 0.6 * (note.endSeconds - note.seconds)) * framesPerSecond);
  const half = 0.5 * level;
  const crossings = range(2 * reach + 1)
    .map((i) => centre - reach + i)
    .filter(
      (frame) =>
        strengths[frame] >= half &&
        (strengths[frame - 1] ?? 0) < half &&
        meanOver(strengths, { from: frame - 3, to: frame - 1 }) < half / 2,
    );
  if (!crossings.length) return undefined;
  const frame = bestOf(crossings, (crossing) => -Math.abs(crossing - centre));
  return (
    Math.max(0, frame - (strengths[frame] - half) / (strengths[frame] - (strengths[frame - 1] ?? 0))) / framesPerSecond
  );
}

export interface Strikes {
  /** The onset of each chord that has one, by its time on the clock. */
  readonly onsetOf: ReadonlyMap<number, number>;
  /** Whether nearly every note has an attack, as on a plucked or struck instrument. */
  readonly isStruck: boolean;
  /** Attacks as strong as the written ones, where nothing is written. */
  readonly extra: readonly Stray[];
}

export function strikesOf(lanes: readonly TimedLane[], onsets: Onsets): Strikes {
  const notes = lanes.flatMap((lane) => lane.notes.filter((note) => note.placed)).sort((a, b) => a.seconds - b.seconds);
  const chords = [...groupBy(notes, (note) => note.seconds).values()];
  const times = chords.map(([{ seconds }]) => seconds);
  const matches = matchOnsets(times, onsets, METHOD.onsets.toleranceSeconds);
  const strengths = matches.map((onset) => onsets.strengths[onset] ?? 0);
  // The norm comes from changes of pitch, so that a score cannot lower it by writing one note as many.
  const changes = strengths.filter((_, i) =>
    chords[i].some(({ pitch }) => !chords[i - 1]?.some((before) => before.pitch === pitch)),
  );
  const usual = median(changes);
  const isStruck = shareOf(changes, (strength) => strength > LEAST_ATTACK) > 0.7;
  const onsetOf = new Map(
    times.flatMap((time, i) =>
      strengths[i] > Math.max(0.04, usual / 8) ? [[time, onsets.seconds[matches[i]]] as const] : [],
    ),
  );

  const busy = new Set<number>();
  for (const note of notes.filter(({ roll, glide }) => roll || glide)) {
    for (let onset = firstAtLeast(onsets.seconds, note.seconds); onsets.seconds[onset] < note.endSeconds; onset++)
      busy.add(onset);
  }
  const extra = [...onsets.seconds].filter(
    (seconds, onset) =>
      isStruck &&
      onsets.strengths[onset] > Math.max(LEAST_ATTACK, usual / 3) &&
      seconds > times[0] &&
      seconds < times[times.length - 1] &&
      !within(times, seconds, 0.09).length &&
      !busy.has(onset),
  );
  return { onsetOf, isStruck, extra: extra.map((seconds) => ({ seconds, presence: 0.4 })) };
}
