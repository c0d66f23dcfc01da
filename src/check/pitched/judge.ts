// Judges the pitched lanes on one audio file.
import type { Features } from '../features.js';
import { type LaneHearing, type NoteHearing, type Stray, type TimedLane, type TimedNote, UNCLEAR } from '../hearing.js';
import { METHOD } from '../method.js';
import { clamp, quantile, sum, within } from '../stats.js';
import { riseSeconds, type Strikes, strikesOf } from './attacks.js';
import { bodyOf, Expected, meanOver, PARTIALS, REASON, type Sounding, soundingOf } from './notes.js';
import { type PianoRoll, strengthsOf } from './piano-roll.js';
import { claimStrays, findStrays, withoutReplacements } from './strays.js';
import { describeShift, transpositionOf } from './transposition.js';

export interface Setting {
  /** Whether the file is a stem of these lanes, so that all its sound is theirs to explain. */
  readonly isOwnStem: boolean;
  /** Whether the whole score is being judged, so that an instrument which it lacks counts against it. */
  readonly wholeScore: boolean;
}

interface Scene extends Setting {
  readonly roll: PianoRoll;
  readonly expected: Expected;
  readonly strikes: Strikes;
}

/** Added to the strongest pitch, so that the loudest speck of a silence is not a note. */
const HUSH = 0.03;
/** The windows cannot resolve the pitch of a note shorter than this. */
const SHORTEST_SECONDS = 0.09;

const shareIn = ({ own, strongest }: Sounding): number => own / (strongest + HUSH);

function soundingOfNote({ roll, expected }: Scene, note: TimedNote): Sounding {
  const body = bodyOf(note);
  const sounding = soundingOf(roll, expected, note.pitch, body);
  if (!note.glide && !note.roll) return sounding;
  // A bend or a slide passes through its neighbours, and may be at its written pitch only at one end.
  const ends = [-1, 1, 2, 3, 4, -2].map((step) => meanOver(strengthsOf(roll, note.pitch + step), body));
  return { ...sounding, own: Math.min(sounding.strongest, sounding.own + sum(ends)) };
}

function hearNote(scene: Scene, note: TimedNote, sounding: Sounding, usualShare: number): NoteHearing {
  const { roll, expected, strikes } = scene;
  if (!note.placed || !strengthsOf(roll, note.pitch)) return UNCLEAR;
  const strike = strikes.onsetOf.get(note.seconds);
  if (note.dead) return strike === undefined ? UNCLEAR : { status: 'heard', presence: 0.8, onsetSeconds: strike };

  const { heardShare, heard, absent } = METHOD.pitch;
  const { own, rival, rivalPitch, strongest } = sounding;
  const relative = shareIn(sounding) / Math.max(usualShare, 2 * heardShare);
  const presence = clamp(relative / (relative + absent + (0.25 * rival) / (strongest + HUSH)), 0, 1);
  if (shareIn(sounding) >= heardShare && presence >= heard) {
    const isUnstruck = scene.isOwnStem && strikes.isStruck && strike === undefined && !note.legato && !note.grace;
    const rise = riseSeconds(roll, note, own);
    if (isUnstruck && rise === undefined) return UNCLEAR;
    return { status: 'heard', presence, onsetSeconds: strikes.isStruck ? (strike ?? rise) : rise };
  }
  const { from } = bodyOf(note);
  const isOutsung = rival > Math.max(2 * own, 0.1 * strongest, HUSH);
  const mayBeHidden =
    !isOutsung &&
    PARTIALS.some((step) => expected.at(note.pitch - step, from) === REASON.written) &&
    own > 0.02 * strongest;
  const isFaint = note.grace || note.ghost || note.glide || note.endSeconds - note.seconds < SHORTEST_SECONDS;
  if (presence > 0.5 || mayBeHidden || isFaint) return { ...UNCLEAR, presence };
  return { status: 'absent', presence, heardInstead: isOutsung ? rivalPitch : undefined };
}

function hearLane(scene: Scene, lane: TimedLane): Omit<LaneHearing, 'strays'> {
  const pitched = lane.notes.filter((note) => note.placed && !note.dead);
  const soundings = new Map(pitched.map((note) => [note, soundingOfNote(scene, note)]));
  const usualShare = quantile([...soundings.values()].map(shareIn), 0.5);
  const { semitones, writtenSoundsToo, chance } = transpositionOf(pitched, scene.roll, scene.expected);
  const shifted = `The whole track sounds ${describeShift(semitones)} than it is written.`;
  // In a mix, the octave below may be another instrument that doubles this one.
  const isShifted =
    semitones !== 0 && pitched.length >= METHOD.density.deafNotes && (scene.isOwnStem || !writtenSoundsToo);
  const notes = lane.notes.map((note): NoteHearing => {
    const sounding = soundings.get(note) ?? { own: 0, rival: 0, rivalPitch: 0, strongest: 0 };
    if (isShifted && soundings.has(note))
      return { status: 'absent', presence: 0.05, heardInstead: note.pitch + semitones };
    return hearNote(scene, note, sounding, usualShare);
  });
  const doubts =
    semitones !== 0 && !isShifted
      ? [`Its line also sounds ${describeShift(semitones)}, which no track has. Its own stem would settle its octave.`]
      : [];
  return { track: lane.track, notes, chance, doubts, faults: isShifted ? [shifted] : [], remarks: [] };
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
  const claims = claimStrays(candidates, lanes).filter(({ stray, fillsRest }) => !stray.mayBePartial || fillsRest);
  const strays = candidates.filter((stray) => !stray.mayBePartial);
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
      (claim) => claim.lane === lane && (!hasStrangers || (claim.fillsRest && !claim.stray.mayBePartial)),
    );
    const found = own.map(({ stray: { seconds, pitch, mayBePartial }, fillsRest }): Stray => {
      return {
        seconds,
        pitch,
        presence: !hasStrangers && !mayBePartial && (fillsRest || setting.isOwnStem) ? 0.8 : 0.4,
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
