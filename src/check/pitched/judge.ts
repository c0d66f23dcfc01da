// Judges the pitched lanes on one audio file.

import { shareOf, sum, within } from '../../stats.js';
import type { Features } from '../features.js';
import type { LaneHearing, Stray, TimedLane } from '../hearing.js';
import { METHOD } from '../method.js';
import { strikesOf } from './attacks.js';
import { hearLane, type PitchScene } from './lane.js';
import { Expected } from './notes.js';
import type { PianoRoll } from './piano-roll.js';
import { type Claim, claimStrays, findStrays, withoutReplacements } from './strays.js';

export interface PitchSetting extends Pick<PitchScene, 'isOwnStem'> {
  /** Whether the whole score is being judged, so that an instrument which it lacks counts against it. */
  readonly wholeScore: boolean;
}

/** Presences of an unwritten note: on the lane's own stem, in a rest in a mix, and where it may be something else. */
const [SURE, LIKELY, POSSIBLE] = [0.8, 0.6, 0.4];

/** The audio cannot show that a second kind of instrument plays a line that another track already has. */
function doubling(lane: TimedLane, earlier: readonly TimedLane[]): string[] {
  const kindOf = ({ program = 0 }: TimedLane): number => program >> 3;
  const original = earlier.find((other) => {
    const notes = new Set(other.notes.map(({ quarter, pitch }) => `${quarter} ${pitch}`));
    return (
      kindOf(other) !== kindOf(lane) &&
      shareOf(lane.notes, ({ quarter, pitch }) => notes.has(`${quarter} ${pitch}`)) > 0.9
    );
  });
  return original ? [`It doubles ${original.track} on the same audio. Its own stem would show whether both play.`] : [];
}

/** With strangers about, only a clear note in one of the lane's rests is held against it, and only as a possibility. */
function straysOf(claims: readonly Claim[], isOwnStem: boolean, hasStrangers: boolean): Stray[] {
  return claims.flatMap(({ stray: { seconds, pitch, isFaint }, fillsRest }): Stray[] => {
    if (hasStrangers) return fillsRest && !isFaint ? [{ seconds, pitch, presence: POSSIBLE }] : [];
    if (isFaint) return fillsRest ? [{ seconds, pitch, presence: POSSIBLE }] : [];
    return [{ seconds, pitch, presence: isOwnStem ? SURE : fillsRest ? LIKELY : POSSIBLE }];
  });
}

/** `lanes` are all the pitched lanes that the file may hold. */
export function judgePitched(
  lanes: readonly TimedLane[],
  features: Features,
  { isOwnStem, wholeScore }: PitchSetting,
): LaneHearing[] {
  const roll = features.roll as PianoRoll;
  const expected = new Expected(lanes, roll.strongest.length);
  const strikes = strikesOf(lanes, features.onsets);
  const hearings = lanes.map((lane) => hearLane({ roll, expected, strikes, isOwnStem }, lane));

  const replaced = hearings.flatMap(({ notes }, lane) =>
    notes.flatMap(({ heardInstead: pitch }, i) =>
      pitch === undefined ? [] : [{ pitch, seconds: lanes[lane].notes[i].seconds }],
    ),
  );
  const highestPitch = lanes.flatMap((lane) => lane.notes).reduce((most, note) => Math.max(most, note.pitch), 0);
  const candidates = withoutReplacements(findStrays(roll, expected, highestPitch), replaced);
  const claims = claimStrays(candidates, lanes);
  const clearTimes = candidates.filter((stray) => !stray.isFaint).map((stray) => stray.seconds);
  const hasStrangers =
    !isOwnStem && clearTimes.length > Math.max(3, METHOD.pitch.strangers * sum(lanes.map((lane) => lane.notes.length)));
  const strangers = `The audio holds ${clearTimes.length} notes that no track has. Write that part, give stems, or name the lanes to judge with --lane.`;
  const extraStrikes = isOwnStem
    ? strikes.extra.filter(({ seconds }) => !within(clearTimes, seconds, 0.15).length)
    : [];
  const firstJudged = lanes.find((lane) => lane.judged);

  return lanes.flatMap((lane, index) => {
    if (!lane.judged) return [];
    const strays = [
      ...straysOf(
        claims.filter((claim) => claim.lane === lane),
        isOwnStem,
        hasStrangers,
      ),
      ...(lane === firstJudged ? extraStrikes : []),
    ];
    const doubts = [
      ...hearings[index].doubts,
      ...doubling(lane, lanes.slice(0, index)),
      ...(hasStrangers && wholeScore ? [strangers] : []),
    ];
    return [{ ...hearings[index], doubts, strays: strays.sort((a, b) => a.seconds - b.seconds) }];
  });
}
