// The moments that the drum judge looks at: every place where a drum is written, and every onset where none is.
import { type DrumFamily, drumFamily } from '../../score/drums.js';
import { firstAtLeast, mean } from '../../stats.js';
import type { TimedLane, TimedNote } from '../hearing.js';
import { METHOD } from '../method.js';
import { matchOnsets, type Onsets } from '../onsets.js';
import { isSoft, KIT } from './kit.js';

export interface Hit {
  readonly note: TimedNote;
  readonly family: DrumFamily;
}

export interface DrumEvent {
  readonly seconds: number;
  /** 0 where no onset was found. */
  readonly strength: number;
  readonly hits: readonly Hit[];
  /** Whether the score speaks for this moment. It does not in an intro, or in a bar that it lacks. */
  readonly labelled: boolean;
}

/** Different drums this close are one stroke. */
const TOGETHER_SECONDS = 0.025;
/** An onset further than this from every written note is outside what the score describes. */
const DESCRIBED_SECONDS = 0.7;

const MASKING_SECONDS = 0.085;

function strokesOf(lanes: readonly TimedLane[]): Hit[][] {
  const hits = lanes
    .flatMap((lane) => lane.notes.filter((note) => note.placed))
    .map((note) => ({ note, family: drumFamily(note.pitch) }))
    .sort((a, b) => a.note.seconds - b.note.seconds);
  const strokes: Hit[][] = [];
  for (const hit of hits) {
    const last = strokes.at(-1);
    const joins = last && hit.note.seconds - last[0].note.seconds < TOGETHER_SECONDS;
    if (joins) last.push(hit);
    else strokes.push([hit]);
  }
  return strokes;
}

export function eventsOf(lanes: readonly TimedLane[], onsets: Onsets): DrumEvent[] {
  const strokes = strokesOf(lanes);
  const times = strokes.map((hits) => mean(hits.map((hit) => hit.note.seconds)));
  const matches = matchOnsets(times, onsets, METHOD.onsets.toleranceSeconds);
  const written = strokes.map((hits, i) => ({
    seconds: onsets.seconds[matches[i]] ?? times[i],
    strength: onsets.strengths[matches[i]] ?? 0,
    hits,
    labelled: true,
  }));
  const taken = new Set(matches);
  const unwritten = [...onsets.seconds].flatMap((seconds, onset) => {
    if (taken.has(onset)) return [];
    const next = firstAtLeast(times, seconds);
    const labelled = seconds - times[next - 1] < DESCRIBED_SECONDS && times[next] - seconds < DESCRIBED_SECONDS;
    return [{ seconds, strength: onsets.strengths[onset], hits: [], labelled }];
  });
  return [...written, ...unwritten].sort((a, b) => a.seconds - b.seconds);
}

export const has = (event: DrumEvent, family: DrumFamily): boolean => event.hits.some((hit) => hit.family === family);

export const isFirm = (event: DrumEvent, family: DrumFamily): boolean =>
  event.hits.some((hit) => hit.family === family && !isSoft(hit.note));

/** Whether no other drum is written there. */
export const isAlone = (event: DrumEvent, family: DrumFamily): boolean =>
  event.hits.every((hit) => hit.family === family);

/** The other drums written there that could hide this one. */
export const hidersOf = (event: DrumEvent, family: DrumFamily): DrumFamily[] =>
  KIT[family].hiddenBy.filter((other) => other !== family && has(event, other));
export const isHidden = (event: DrumEvent, family: DrumFamily): boolean => hidersOf(event, family).length > 0;

/** Whether the event comes so soon after a stroke in the same range that it has no attack left to show, as in a flam. */
export function isMasked(events: readonly DrumEvent[], index: number, family: DrumFamily): boolean {
  const isSoonBefore = (event: DrumEvent): boolean =>
    event.strength > 0 && events[index].seconds - event.seconds < MASKING_SECONDS;
  return events
    .slice(Math.max(0, index - 3), index)
    .some((event) => isSoonBefore(event) && (has(event, family) || isHidden(event, family)));
}
