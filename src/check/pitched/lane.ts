// Whether each note of one pitched lane is heard, absent or unclear.

import { bestOf, median, shareOf, sum, sumOf } from '../../stats.js';
import { type LaneHearing, type NoteHearing, type TimedLane, type TimedNote, UNCLEAR } from '../hearing.js';
import { METHOD } from '../method.js';
import { riseSeconds, type Strikes } from './attacks.js';
import {
  BENDS,
  bodyOf,
  type Expected,
  type Frames,
  HUSH,
  hasStops,
  meanOver,
  PARTIALS,
  REASON,
  type Sounding,
  soundingOf,
} from './notes.js';
import { type PianoRoll, strengthsOf } from './piano-roll.js';
import { describeShift, transpositionOf } from './transposition.js';

export interface PitchScene {
  readonly roll: PianoRoll;
  readonly expected: Expected;
  readonly strikes: Strikes;
  /** Whether the file is a stem of these lanes, so that all its sound is theirs to explain. */
  readonly isOwnStem: boolean;
}

/** How a lane's notes sound as a rule. */
interface Norm {
  readonly usualShare: number;
  /** Whether nearly all of them stand out, so that one that does not is telling. */
  readonly isClear: boolean;
}

/** The windows cannot resolve the pitch of a note shorter than this. */
const SHORTEST_SECONDS = 0.09;
/** The presence of a note that is likely absent, but not surely enough to refute with. */
const LIKELY_ABSENT = 0.3;

const shareIn = ({ own, strongest }: Sounding): number => own / (strongest + HUSH);

function soundingOfNote({ roll, expected }: PitchScene, lane: TimedLane, note: TimedNote): Sounding {
  const body = bodyOf(note);
  const sounding = soundingOf(roll, expected, note.pitch, body);
  // A bend or a slide passes through its neighbours, and may be at its written pitch only at one end.
  const steps = [...(note.glide || note.roll ? BENDS : []), ...(hasStops(lane) ? [-12, 12] : [])];
  const elsewhere = sum(steps.map((step) => meanOver(strengthsOf(roll, note.pitch + step), body)));
  return { ...sounding, own: Math.min(sounding.strongest, sounding.own + elsewhere) };
}

function hearNote(
  scene: PitchScene,
  note: TimedNote,
  sounding: Sounding | undefined,
  { usualShare, isClear }: Norm,
): NoteHearing {
  const { roll, expected, strikes, isOwnStem } = scene;
  const strike = strikes.onsetOf.get(note.seconds);
  if (note.dead && note.placed && strike !== undefined) return { status: 'heard', presence: 0.8, onsetSeconds: strike };
  if (!sounding) return UNCLEAR;

  const { heardShare, heard, halfPresence } = METHOD.pitch;
  const { own, rival, rivalPitch, strongest } = sounding;
  const relative = shareIn(sounding) / Math.max(usualShare, 2 * heardShare);
  const presence = relative / (relative + halfPresence + (0.25 * rival) / (strongest + HUSH));
  if (shareIn(sounding) >= heardShare && presence >= heard) {
    const rise = riseSeconds(roll, note, own);
    const needsStrike = strikes.isStruck && !note.legato && !note.grace;
    if (needsStrike && (strike ?? rise) === undefined) return UNCLEAR;
    // A bowed or blown note swells, so the rise of its pitch alone is a worse time than the clock's.
    const isOwnStrike = strikes.isStruck || Math.abs((strike ?? Infinity) - (rise ?? 0)) < 0.03;
    return { status: 'heard', presence, onsetSeconds: isOwnStrike ? strike : undefined };
  }

  const isFaint = note.grace || note.ghost || note.glide || note.endSeconds - note.seconds < SHORTEST_SECONDS;
  const isOutsung = rival > Math.max(2 * own, (isClear ? 0.1 : 0.4) * strongest, HUSH);
  if (presence > 0.5 || isFaint) return { ...UNCLEAR, presence: Math.max(0.5, presence) };
  if (isOutsung)
    return { status: 'absent', presence: isClear || isOwnStem ? presence : LIKELY_ABSENT, heardInstead: rivalPitch };
  // With nothing in its place, it may have been taken for a partial of a lower note, or be buried with its whole lane.
  const isPartial = PARTIALS.some((step) => expected.at(note.pitch - step, bodyOf(note).from) === REASON.written);
  const isSilence = strongest < 2 * HUSH;
  const couldHide = !isSilence && (isClear ? isPartial && own > 0.02 * strongest : isPartial || !isOwnStem);
  return couldHide
    ? { ...UNCLEAR, presence }
    : { status: 'absent', presence: isSilence ? presence : Math.max(presence, LIKELY_ABSENT) };
}

/** Long notes that are half a beat out still overlap the played ones, so the lane's starts are tried earlier and later. */
function lagOf({ roll }: PitchScene, notes: readonly TimedNote[]): number {
  const { framesPerSecond, lagLead } = METHOD.pitch;
  const shareOver = (pitch: number, frames: Frames): number =>
    meanOver(strengthsOf(roll, pitch), frames) / (meanOver(roll.strongest, frames) + HUSH);
  const changes = notes.filter((note, i) => note.pitch !== notes[i - 1]?.pitch);
  const riseAt = (lagSeconds: number): number =>
    sumOf(changes, ({ pitch, seconds, endSeconds }) => {
      const start = Math.round((seconds + lagSeconds) * framesPerSecond);
      const frames = Math.ceil(Math.min(0.25, endSeconds - seconds) * framesPerSecond) || 1;
      return (
        shareOver(pitch, { from: start, to: start + frames }) - shareOver(pitch, { from: start - frames, to: start })
      );
    });
  const best = bestOf([-0.3, -0.15, 0.15, 0.3], riseAt);
  // A lane whose pitches do not rise anywhere says nothing about its time.
  return riseAt(best) > Math.max(lagLead * riseAt(0), 0.05 * changes.length) ? best : 0;
}

export function hearLane(scene: PitchScene, lane: TimedLane): Omit<LaneHearing, 'strays'> {
  // One sound cannot bear out the same note twice.
  const isTwin = (note: TimedNote, i: number): boolean =>
    lane.notes[i - 1]?.quarter === note.quarter && lane.notes[i - 1].pitch === note.pitch;
  const pitched = lane.notes.filter(
    (note, i) => note.placed && !note.dead && !isTwin(note, i) && strengthsOf(scene.roll, note.pitch),
  );
  const soundings = new Map(pitched.map((note) => [note, soundingOfNote(scene, lane, note)]));
  const shares = [...soundings.values()].map(shareIn);
  const norm = {
    usualShare: median(shares),
    isClear: shareOf(shares, (share) => share >= METHOD.pitch.heardShare) >= METHOD.pitch.clearShare,
  };

  const { semitones, writtenSoundsToo, chance } = transpositionOf(pitched, scene.roll, scene.expected);
  const isOff =
    semitones !== 0 && pitched.length >= METHOD.density.deafNotes && !(hasStops(lane) && semitones % 12 === 0);
  // The octave below may be another instrument that doubles this one, or the difference tone of a distorted chord.
  const isShifted = isOff && !writtenSoundsToo;
  const isLine = new Set(pitched.map((note) => note.quarter)).size > 0.7 * pitched.length;
  const lag = isShifted || pitched.length < METHOD.verdict.leastLaneNotes ? 0 : lagOf(scene, pitched);
  const notes = lane.notes.map(
    (note): NoteHearing =>
      isShifted && soundings.has(note)
        ? { status: 'absent', presence: 0.05, heardInstead: note.pitch + semitones }
        : hearNote(scene, note, soundings.get(note), norm),
  );
  return {
    track: lane.track,
    notes,
    chance,
    faults: isShifted ? [`The whole track sounds ${describeShift(semitones)} than it is written.`] : [],
    doubts: [
      isOff &&
        !isShifted &&
        isLine &&
        `Its line also sounds ${describeShift(semitones)}, so it may be written in the wrong octave.`,
      lag !== 0 && `Its notes fit better ${lag < 0 ? 'earlier' : 'later'} than they are written.`,
    ].filter((doubt) => typeof doubt === 'string'),
    remarks: [],
  };
}
