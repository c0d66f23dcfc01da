// Hands each audio file, with the lanes that it may hold, to the judges.
import { drumFamily } from '../score/drums.js';
import { sameLane } from '../score/lanes.js';
import { bestOf, count } from '../stats.js';
import type { Clock } from './clock/clock.js';
import { type LaneHearing, type TimedLane, unheard } from './hearing.js';
import { METHOD } from './method.js';
import { familiesIn, isKitPiece, type Part, type Take } from './takes.js';
import type { CheckPool } from './tasks.js';
import { timedLane } from './timed.js';

export interface Heard {
  readonly lane: TimedLane;
  readonly hearing: LaneHearing;
  readonly take: Take;
}

const SHARED_KINDS = ['mix', 'no_drums', 'other'];

async function listenTo(
  take: Take,
  takes: readonly Take[],
  parts: readonly Part[],
  clock: Clock,
  pool: CheckPool,
): Promise<Heard[]> {
  const { features } = take;
  const isOn = (part: Part): boolean => part.takes.includes(take);
  const time = (part: Part): TimedLane => timedLane(part.lane, clock, features.seconds, part.asked && isOn(part));
  const drumParts = parts.filter(({ lane }) => lane.midi !== undefined);
  // Every drum bleeds into every stem of the kit, so all are there to explain it.
  const drums = features.timbre ? drumParts.map(time) : [];
  const pitched = parts.filter((part) => part.lane.midi === undefined && isOn(part)).map(time);
  const judged = [...drums, ...pitched].filter((lane) => lane.judged);
  if (features.level <= METHOD.density.emptyStem * Math.max(...takes.map((other) => other.features.level))) {
    return judged.map((lane) => ({ lane, take, hearing: unheard(lane, 'Its audio is silent, or holds only bleed.') }));
  }

  const written = drumParts.map(({ lane }) => drumFamily(lane.midi ?? 0));
  const wholeKit = drumParts.every((part) => part.asked) && (isKitPiece(take) || drumParts.some(isOn));
  const open = wholeKit ? familiesIn(take).filter((family) => !written.includes(family)) : [];
  const isOwnStem =
    !SHARED_KINDS.includes(take.kind) && (take.kind !== 'unknown' || (takes.length > 1 && !drumParts.some(isOn)));
  const setting = { isOwnStem, wholeScore: parts.every((part) => part.asked) };
  const hearings = await Promise.all([
    drums.length && (open.length || drums.some((lane) => lane.judged))
      ? pool('judgeDrums', drums, features, { open, isKitPiece: isKitPiece(take) })
      : [],
    pitched.some((lane) => lane.judged) ? pool('judgePitched', pitched, features, setting) : [],
  ]);
  return hearings.flat().map((hearing) => {
    const lane = judged.find((own) => sameLane(own, hearing)) ?? {
      track: hearing.track,
      midi: hearing.midi,
      notes: [],
      judged: true,
    };
    return { lane, hearing, take };
  });
}

/** Each asked lane as heard on the audio that fits it best, then the played drums that the score never uses. */
export async function listen(
  takes: readonly Take[],
  parts: readonly Part[],
  clock: Clock,
  pool: CheckPool,
): Promise<Heard[]> {
  const all = (await Promise.all(takes.map((take) => listenTo(take, takes, parts, clock, pool)))).flat();
  const lanes = [...parts.map((part) => part.lane), ...all.map((heard) => heard.lane)];
  return lanes.flatMap((lane, index) => {
    const candidates = all.filter((heard) => sameLane(heard.lane, lane));
    if (!candidates.length || lanes.findIndex((other) => sameLane(other, lane)) < index) return [];
    return [
      bestOf(
        candidates,
        ({ hearing }) => count(hearing.notes, (note) => note.status === 'heard') - hearing.strays.length / 4,
      ),
    ];
  });
}
