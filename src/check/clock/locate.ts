// Finds the score in some audio, allowing for tracks that are written in another key.

import { groupBy } from '../../stats.js';
import { likelyShift } from '../pitched/transposition.js';
import { buildGuide, type Guide, type Voice } from './guide.js';
import { type Found, search } from './search.js';
import type { Timeline } from './steps.js';

/** A transposed score must fit this much better before the clock follows it. */
const CLEARLY_BETTER = 1.15;

function transposed(voices: readonly Voice[]): Voice[] | undefined {
  const pitched = groupBy(
    voices.filter(({ lane }) => lane.midi === undefined),
    (voice) => voice.sources[0].roll,
  );
  const shifts = new Map(
    [...pitched].map(([roll, own]) => [
      roll,
      roll
        ? likelyShift(
            own.flatMap(({ lane }) => lane.notes),
            roll,
          )
        : 0,
    ]),
  );
  if (![...shifts.values()].some(Boolean)) return undefined;
  return voices.map(({ lane, sources }) => {
    const shift = lane.midi === undefined ? (shifts.get(sources[0].roll) ?? 0) : 0;
    return { sources, lane: { ...lane, notes: lane.notes.map((note) => ({ ...note, pitch: note.pitch + shift })) } };
  });
}

type Located = Found & { readonly guide: Guide };

function searchFor(timeline: Timeline, voices: readonly Voice[]): Located {
  const guide = buildGuide(voices);
  return { ...search(timeline, guide), guide };
}

export function locate(timeline: Timeline, voices: readonly Voice[]): Located {
  const written = searchFor(timeline, voices);
  const shifted = transposed(voices);
  const other = shifted && searchFor(timeline, shifted);
  return other && other.fit.match > CLEARLY_BETTER * written.fit.match ? other : written;
}
