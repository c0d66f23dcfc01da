// The third stage: hands each audio file, with the lanes that it may hold, to the judges.
import { sameLane } from '../../score/lanes.js';
import { bestOf, count, sumOf } from '../../stats.js';
import type { Alignment } from '../align/align.js';
import { type TimedLane, timedLane } from '../align/timed.js';
import { entryFor } from '../cache.js';
import { METHOD } from '../method.js';
import { stemName } from '../pairing.js';
import { isOfKit, type Part, piecesIn, type Take } from '../takes.js';
import type { CheckPool } from '../tasks.js';
import type { JUDGES, LaneHearing } from './hear.js';
import type { Setting } from './judge.js';
import { inSilence, onOtherStem } from './unanswered.js';

export interface Heard {
  readonly lane: TimedLane;
  readonly hearing: LaneHearing;
  /** The record's input that it was heard on. */
  readonly input: number;
  /** Whether it was heard there only because that file's name says nothing of what it holds. */
  readonly isOnNameless?: boolean;
}

const SHARED_KINDS = ['mix', 'no_drums', 'other'];

/** An edit leaves most files' lanes and their times as they were, so those need not be heard again. */
function hear(
  kind: keyof typeof JUDGES,
  lanes: readonly TimedLane[],
  { features, entry: listened }: Take,
  setting: Setting,
  pool: CheckPool,
): Promise<LaneHearing[]> {
  return listened
    ? pool('hearLanesOnce', entryFor('hearings', [listened, kind, lanes, setting]), kind, lanes, features, setting)
    : pool('hearLanes', kind, lanes, features, setting);
}

async function judgeTake(
  take: Take,
  takes: readonly Take[],
  parts: readonly Part[],
  alignment: Alignment,
  asksAll: boolean,
  pool: CheckPool,
): Promise<Heard[]> {
  const { features, input } = take;
  const { clock, extent, offsets } = alignment;
  const isOn = (part: Part): boolean => part.takes.includes(take);
  const audio = { from: features.fromSeconds, to: features.toSeconds };
  const late = offsets.find((offset) => offset.input === input)?.seconds;
  const time = (part: Part): TimedLane => timedLane(part.lane, clock, audio, part.asked && isOn(part), late);
  const drumParts = parts.filter(({ lane }) => lane.midi !== undefined);
  // Every drum bleeds into every stem of the kit, so all are there to explain it.
  const drums = features.drums ? drumParts.map(time) : [];
  const pitched = parts.filter((part) => part.lane.midi === undefined && isOn(part)).map(time);
  const judged = [...drums, ...pitched].filter((lane) => lane.judged);
  if (
    features.loudness.level <=
    METHOD.density.emptyStem * Math.max(...takes.map((other) => other.features.loudness.level))
  )
    return judged.map((lane) => ({ lane, input, hearing: inSilence(lane) }));

  const pieces = piecesIn(take);
  const isShared =
    SHARED_KINDS.includes(take.kind) || (take.kind === 'unknown' && (takes.length < 2 || drumParts.some(isOn)));
  const seeksOtherDrums = drumParts.every((part) => part.asked) && (isOfKit(take) || drumParts.some(isOn));
  const setting = { isOwnStem: !isShared, pieces, seeksOtherDrums, seeksOtherPlayers: asksAll, extent };
  const hearings = await Promise.all([
    drums.length && (seeksOtherDrums || drums.some((lane) => lane.judged))
      ? hear('drums', drums, take, setting, pool)
      : [],
    pitched.some((lane) => lane.judged) ? hear('pitched', pitched, take, setting, pool) : [],
  ]);
  const isOnNameless =
    stemName(take) === 'unnamed' && new Set(parts.filter(isOn).map(({ lane }) => lane.track)).size > 1;
  return hearings.flat().map((hearing) => {
    const unwritten = { track: hearing.track, midi: hearing.midi, notes: [], judged: true };
    const lane = judged.find((own) => sameLane(own, hearing)) ?? unwritten;
    return { lane, hearing: onOtherStem(lane, take, takes) ?? hearing, input, isOnNameless };
  });
}

const agreement = ({ hearing: { notes, strays } }: Heard): number =>
  count(notes, ({ presence }) => presence > METHOD.judge.prior) - sumOf(strays, ({ presence }) => presence) / 4;

/** `asksAll` is whether no lane was named. Each asked lane as heard on the audio that fits it best, then the played drums that the score never uses. */
export async function judgeTakes(
  takes: readonly Take[],
  parts: readonly Part[],
  alignment: Alignment,
  asksAll: boolean,
  pool: CheckPool,
): Promise<Heard[]> {
  const all = (await Promise.all(takes.map((take) => judgeTake(take, takes, parts, alignment, asksAll, pool)))).flat();
  const lanes = [...parts.map((part) => part.lane), ...all.map((heard) => heard.lane)];
  return lanes.flatMap((lane, index) => {
    const candidates = all.filter((heard) => sameLane(heard.lane, lane));
    if (!candidates.length || lanes.findIndex((other) => sameLane(other, lane)) < index) return [];
    // A drum that the score lacks counts where it is heard most.
    return [bestOf(candidates, (heard) => (lane.notes.length ? 1 : -1) * agreement(heard))];
  });
}
