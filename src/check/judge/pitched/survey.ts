// What can be amiss with a pitched lane as a whole: its key, its notes' lengths, or whose line it is.
import { bestOf, evenSample, mean, shareOf } from '../../../stats.js';
import { SHIFTS } from '../../align/key.js';
import type { TimedLane } from '../../align/timed.js';
import { STARTS } from '../../listen/networks.js';
import { METHOD } from '../../method.js';
import type { Finding, LaneSurvey } from '../judge.js';
import { type PlacedLane, type Scene, subjectOf } from './clues.js';
import { barsAnOctaveHigh, tiedUnderOthers } from './covered.js';
import { type Echo, echoFinding } from './echo.js';
import { lengthFindings } from './lengths.js';
import { rhythmFindings } from './rhythm.js';
import { bodyOf, soundingOf } from './sound.js';
import { attacksAt } from './sound-clues.js';
import { type PlacedNote, type Start, startsInside, startsNear } from './starts.js';
import { BEND_SEMITONES } from './written.js';

const LEAST_FOUND_NOTES = 4;
const SHORTEST_ROLL_SECONDS = 0.2;
const { silentRepeats, marks } = METHOD.pitch;

const indexesOf = (notes: readonly PlacedNote[]): number[] => notes.map(({ index }) => index);

function keyOf({ features, written, isOwnStem }: Scene, { placed, player }: PlacedLane): Omit<LaneSurvey, 'track'> {
  const sample = evenSample(placed, METHOD.pitch.mostSampledNotes).filter(({ note }) => !note.dead);
  const soundingAt = (shift: number): number[] =>
    sample.map((own) => soundingOf(features, own.note.pitch + shift, STARTS[player], bodyOf(subjectOf(own))));
  // Another lane's notes are no sign that this one is transposed.
  const freeAt = (shift: number): number =>
    mean(
      soundingAt(shift).map((own, i) =>
        shift && written.isStruck(sample[i].note.pitch + shift, sample[i].seconds) ? own / 2 : own,
      ),
    );
  const chance = mean([-4, -3, -2, -1, 1, 2, 3, 4].map((shift) => shareOf(soundingAt(shift), (own) => own > 0.5)));
  const asWritten = freeAt(0);
  const semitones = asWritten < 0.5 ? bestOf(SHIFTS, freeAt) : 0;
  const { least, lead } = METHOD.pitch.transposed;
  // In a mix, another instrument may play the line in octaves, and louder.
  const isSure = isOwnStem || semitones % 12 !== 0;
  const shifted = freeAt(semitones);
  const confidence = shifted / (shifted + asWritten) / (isSure ? 1 : 2);
  const isOff = sample.length >= METHOD.verdict.leastLaneNotes && shifted > Math.max(least, lead * asWritten);
  return {
    chance,
    findings:
      semitones && isOff ? [{ kind: 'transposed', semitones, isSure, confidence, notes: indexesOf(placed) }] : [],
  };
}

const isMany = (found: readonly unknown[], share: number, placed: readonly PlacedNote[]): boolean =>
  found.length >= Math.max(LEAST_FOUND_NOTES, share * placed.length);

/** A mark excuses a note from sounding as plain notes do, so the mark itself must be heard. */
function markFindings({ features, claimed }: Scene, { placed, starts }: PlacedLane): Finding[] {
  const isStruckAgain = ({ note, seconds }: PlacedNote): boolean =>
    startsNear(starts, (seconds + note.endSeconds) / 2, (note.endSeconds - seconds) / 2 - 0.05).some(
      (start) =>
        !claimed.has(start) &&
        start.probability >= marks.rolled &&
        Math.abs(start.pitch - note.pitch) <= BEND_SEMITONES,
    );
  const isStruck = ({ note }: PlacedNote): boolean =>
    Math.max(...attacksAt(features, note.seconds)) >= marks.mutedAttack;
  const kinds = [
    [
      'unrolled',
      placed.filter(({ note }) => note.roll && note.endSeconds - note.seconds > SHORTEST_ROLL_SECONDS),
      isStruckAgain,
    ],
    ['unmuted', placed.filter(({ note }) => note.dead), isStruck],
  ] as const;
  return kinds.flatMap(([kind, marked, isHeard]) => {
    const unheard = marked.filter((own) => !isHeard(own));
    const isAmiss = unheard.length >= marks.ofMarked * marked.length && isMany(unheard, marks.share, placed);
    return isAmiss ? [{ kind, notes: indexesOf(unheard) }] : [];
  });
}

/** Repeated notes that are one held note, and held notes that are struck again. Another note's attack makes a ringing one seem to start. */
function strikeFindings({ features, written, claimed }: Scene, { placed, starts, player }: PlacedLane): Finding[] {
  const { unstruck, struck, heldShare, againShare } = METHOD.pitch.repeats;
  const held = placed.filter(
    ({ note, start, seconds }) =>
      !note.legato && !note.dead && (start?.probability ?? 0) < unstruck && written.ringing(note.pitch, seconds) > 0.5,
  );
  const again = placed.flatMap((own) => {
    const { note } = own;
    const inside = note.roll ? [] : startsInside(starts, own);
    // A bend or a slide reaches its other pitches with no attack.
    if (note.glide)
      return inside.filter(
        (start) => start.isSharp && !claimed.has(start) && Math.abs(start.pitch - note.pitch) <= BEND_SEMITONES,
      );
    const goesOn = (start: Start): boolean =>
      soundingOf(features, note.pitch, STARTS[player], bodyOf({ ...start, endSeconds: start.seconds + 0.15 })) > 0.5;
    return inside.filter(
      (start) =>
        start.pitch === note.pitch &&
        start.probability > struck &&
        !claimed.has(start) &&
        !written.hasStroke(start.seconds) &&
        goesOn(start),
    );
  });
  const silent = held.filter(
    ({ note, start }) =>
      (start?.probability ?? 0) < silentRepeats.start && note.endSeconds - note.seconds > silentRepeats.leastSeconds,
  );
  const isHeld = isMany(held, heldShare, placed) || isMany(silent, silentRepeats.share, placed);
  return [
    ...(isHeld ? [{ kind: 'held', notes: indexesOf(held) } as const] : []),
    ...(isMany(again, againShare, placed)
      ? [{ kind: 'struck-again', notes: [], seconds: again.map(({ seconds }) => seconds) } as const]
      : []),
  ];
}

/** The audio cannot show that a second kind of instrument plays a line that another track has too. */
function doubling(lane: TimedLane, lanes: readonly TimedLane[]): Finding[] {
  const kindOf = ({ program = 0 }: TimedLane): number => program >> 3;
  function isIn(part: TimedLane, whole: TimedLane): boolean {
    const notes = new Set(whole.notes.map(({ quarter, pitch }) => `${quarter} ${pitch}`));
    return shareOf(part.notes, ({ quarter, pitch }) => notes.has(`${quarter} ${pitch}`)) > 0.9;
  }
  // Of two that are the same, the first is believed.
  const original = lanes.find(
    (other, i) =>
      kindOf(other) !== kindOf(lane) && isIn(lane, other) && (i < lanes.indexOf(lane) || !isIn(other, lane)),
  );
  return original ? [{ kind: 'doubles', track: original.track, notes: [...lane.notes.keys()] }] : [];
}

/** `lanes` are all those on the same file. */
export function surveyLane(
  scene: Scene,
  lane: TimedLane,
  placed: PlacedLane,
  lanes: readonly TimedLane[],
  echo?: Echo,
): LaneSurvey {
  const { chance, findings } = keyOf(scene, placed);
  const [alone, isCovered] = [strikeFindings(scene, placed), lanes.length > 1];
  const strikes = isCovered && !alone.length ? tiedUnderOthers(scene, placed) : alone;
  return {
    track: lane.track,
    chance,
    findings: [
      ...findings,
      ...lengthFindings(scene, placed),
      ...(echo ? [echoFinding(echo)] : []),
      // An echo strikes a held note again too.
      ...strikes.filter(({ kind }) => !echo || kind !== 'struck-again'),
      ...(isCovered ? barsAnOctaveHigh(scene, placed) : []),
      ...markFindings(scene, placed),
      ...rhythmFindings(placed.placed),
      ...doubling(lane, lanes),
    ],
  };
}
