// From clues to the probability that a drum was struck at each event, and so to the hits that the score lacks.

import { bestOf, firstAtLeast, range, within } from '../../stats.js';
import type { Stray } from '../hearing.js';
import { METHOD } from '../method.js';
import { CLUES, type FamilyClues } from './clues.js';
import { type DrumEvent, has } from './events.js';

export interface Reading {
  readonly presences: readonly number[];
  /** For a written event, the unwritten one beside it that turned out to hold its drum. */
  readonly standIns: ReadonlyMap<number, number>;
  readonly strays: readonly (Stray & { readonly event: number })[];
}

/** Two strokes of one drum this close are a flam, or the same stroke found twice. */
const FLAM_SECONDS = 0.065;

/** A logistic model, one for written notes and one for the rest. */
function presenceOf({ clues }: FamilyClues, event: number, written: boolean): number {
  const weights = written ? METHOD.drums.ifWritten : METHOD.drums.ifUnwritten;
  return (
    1 / (1 + Math.exp(-CLUES.reduce<number>((total, clue) => total + weights[clue] * clues[clue][event], weights.bias)))
  );
}

export function read(events: readonly DrumEvent[], clues: FamilyClues): Reading {
  const { family, empty } = clues;
  const presences = events.map((event, i) => presenceOf(clues, i, has(event, family)));
  const times = events.map((event) => event.seconds);
  const rolled = new Set<number>();
  for (const { note } of events.flatMap((event) =>
    event.hits.filter((hit) => hit.family === family && hit.note.roll),
  )) {
    for (let i = firstAtLeast(times, note.seconds); times[i] < note.endSeconds; i++) rolled.add(i);
  }

  const standIns = new Map<number, number>();
  const strays = range(events.length).flatMap((event) => {
    if (has(events[event], family) || empty[event] || rolled.has(event)) return [];
    const near = within(times, times[event], FLAM_SECONDS);
    // A kick and a hat that are written together may be struck far enough apart to make two onsets.
    const written = near.find((other) => has(events[other], family));
    if (
      written !== undefined &&
      presences[written] < METHOD.drums.heard &&
      clues.clues.likeness[event] > Math.max(0.4, clues.clues.likeness[written])
    ) {
      standIns.set(written, event);
      presences[written] = Math.max(presences[written], presenceOf(clues, event, true));
    }
    const isStray =
      written === undefined &&
      presences[event] >= METHOD.drums.faintStray &&
      bestOf(near, (other) => presences[other]) === event;
    return isStray ? [{ event, seconds: times[event], presence: presences[event] }] : [];
  });
  return { presences, standIns, strays };
}
