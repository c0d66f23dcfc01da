// What was heard in and around a dropout says nothing about the score.
import type { Clock } from '../align/clock.js';
import { unasked } from '../judge/hear.js';
import type { Heard } from '../judge/takes.js';
import { METHOD } from '../method.js';
import type { SecondsSpan } from '../seconds-span.js';

/** A silence before or after the song only parts it from an intro or another song. */
export function dropoutsWithin({ runs }: Clock, dropouts: readonly SecondsSpan[]): SecondsSpan[] {
  const { leastSeconds } = METHOD.dropout;
  return dropouts.filter(
    ({ from, to }) => from > runs[0].from + leastSeconds && to < runs[runs.length - 1].to - leastSeconds,
  );
}

/** Whether a time lies in one of the dropouts, each widened by `seconds` at both ends. */
export const isInDropout = (dropouts: readonly SecondsSpan[], at: number, seconds: number): boolean =>
  dropouts.some(({ from, to }) => at > from - seconds && at < to + seconds);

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
