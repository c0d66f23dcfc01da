// Judges the pitched lanes on one audio file.
import type { Features } from '../features.js';
import type { LaneHearing, Stray, TimedLane } from '../hearing.js';
import { METHOD } from '../method.js';
import { sum, within } from '../stats.js';
import { strikesOf } from './attacks.js';
import { hearLane, type Scene } from './lane.js';
import { Expected } from './notes.js';
import type { PianoRoll } from './piano-roll.js';
import { claimStrays, findStrays, withoutReplacements } from './strays.js';

export interface Setting extends Pick<Scene, 'isOwnStem'> {
  /** Whether the whole score is being judged, so that an instrument which it lacks counts against it. */
  readonly wholeScore: boolean;
}

/** `lanes` are all the pitched lanes that the file may hold. */
export function judgePitched(lanes: readonly TimedLane[], features: Features, setting: Setting): LaneHearing[] {
  const roll = features.roll as PianoRoll;
  const expected = new Expected(lanes, roll.strongest.length);
  const scene = { ...setting, roll, expected, strikes: strikesOf(lanes, features.onsets) };
  const hearings = lanes.map((lane) => hearLane(scene, lane));
  const replaced = hearings.flatMap(({ notes }, lane) =>
    notes.flatMap(({ heardInstead: pitch }, i) =>
      pitch === undefined ? [] : [{ pitch, seconds: lanes[lane].notes[i].seconds }],
    ),
  );
  const highestPitch = lanes.flatMap((lane) => lane.notes).reduce((most, note) => Math.max(most, note.pitch), 0);
  const candidates = withoutReplacements(findStrays(roll, expected, highestPitch), replaced);
  const claims = claimStrays(candidates, lanes).filter(({ stray, fillsRest }) => !stray.isFaint || fillsRest);
  const strays = candidates.filter((stray) => !stray.isFaint);
  const hasStrangers =
    !setting.isOwnStem &&
    strays.length > Math.max(3, METHOD.pitch.strangers * sum(lanes.map((lane) => lane.notes.length)));
  const strayTimes = strays.map((stray) => stray.seconds);
  const extra = setting.isOwnStem
    ? scene.strikes.extra.filter(({ seconds }) => !within(strayTimes, seconds, 0.15).length)
    : [];

  return lanes.flatMap((lane, index) => {
    if (!lane.judged) return [];
    const own = claims.filter(
      (claim) => claim.lane === lane && (!hasStrangers || (claim.fillsRest && !claim.stray.isFaint)),
    );
    const found = own.map(({ stray: { seconds, pitch, isFaint }, fillsRest }): Stray => {
      return {
        seconds,
        pitch,
        presence: !hasStrangers && !isFaint && (fillsRest || setting.isOwnStem) ? (setting.isOwnStem ? 0.8 : 0.6) : 0.4,
      };
    });
    const stranger = `The audio holds ${strays.length} notes that no track has. Write that part, give stems, or name the lanes to judge with --lane.`;
    const doubts = hasStrangers && setting.wholeScore ? [...hearings[index].doubts, stranger] : hearings[index].doubts;
    const isFirstJudged = lanes.find((other) => other.judged) === lane;
    return [
      {
        ...hearings[index],
        doubts,
        strays: [...found, ...(isFirstJudged ? extra : [])].sort((a, b) => a.seconds - b.seconds),
      },
    ];
  });
}
