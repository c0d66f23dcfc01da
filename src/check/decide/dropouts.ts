// What was heard in and around a dropout says nothing about the score.
import { shareOf } from '../../stats.js';
import type { Clock } from '../align/clock.js';
import { unasked } from '../judge/hear.js';
import type { Heard } from '../judge/takes.js';
import { METHOD } from '../method.js';
import type { SecondsSpan } from '../seconds-span.js';
import { statusOf } from './notes.js';

/** Whether a time lies in one of the dropouts, each widened by `seconds` at both ends. */
const isInDropout = (dropouts: readonly SecondsSpan[], at: number, seconds: number): boolean =>
  dropouts.some(({ from, to }) => at > from - seconds && at < to + seconds);

export const isNearDropout = (dropouts: readonly SecondsSpan[], at: number): boolean =>
  isInDropout(dropouts, at, METHOD.dropout.unsureSeconds);

/** A silence before or after the song only parts it from an intro, and none excuses a score that is not heard elsewhere. */
export function dropoutsWithin(
  { runs }: Clock,
  silences: readonly SecondsSpan[],
  heard: readonly Heard[],
): SecondsSpan[] {
  const { leastSeconds, heardElsewhere } = METHOD.dropout;
  const dropouts = silences.filter(
    ({ from, to }) => from > runs[0].from + leastSeconds && to < runs[runs.length - 1].to - leastSeconds,
  );
  if (!dropouts.length) return [];
  const elsewhere = heard.flatMap(({ lane, hearing }) =>
    hearing.notes.filter((_, i) => !isInDropout(dropouts, lane.notes[i].seconds, 0)),
  );
  return shareOf(elsewhere, (note) => statusOf(note) === 'heard') >= heardElsewhere ? dropouts : [];
}

/** A note that starts in a dropout is not judged, and one that comes back in after it is not struck anew. */
export function withDropouts(dropouts: readonly SecondsSpan[], heard: Heard): Heard {
  const [{ lane, hearing }, { reachSeconds }] = [heard, METHOD.dropout];
  // With nothing written there, it is a rest.
  if (!lane.notes.some(({ seconds }) => isInDropout(dropouts, seconds, -reachSeconds))) return heard;
  const isLost = ({ seconds }: { readonly seconds: number }): boolean => isInDropout(dropouts, seconds, reachSeconds);
  return {
    ...heard,
    hearing: {
      ...hearing,
      notes: hearing.notes.map((note, i) => (isLost(lane.notes[i]) ? unasked('dropout') : note)),
      strays: hearing.strays.filter((stray) => !isLost(stray)),
      findings: [
        { kind: 'dropout', notes: [...lane.notes.keys()].filter((i) => isLost(lane.notes[i])) },
        ...hearing.findings,
      ],
    },
  };
}
