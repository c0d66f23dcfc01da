// Whether one written drum note is heard, absent or unclear. Each rule holds the model to what the audio can show.
import type { DrumFamily } from '../../score/drums.js';
import { type NoteHearing, type TimedNote, UNCLEAR } from '../hearing.js';
import { METHOD } from '../method.js';
import type { Contrast } from './carried.js';
import type { FamilyClues, Scene } from './clues.js';
import { type DrumEvent, isAlone, isHidden, isMasked } from './events.js';
import { CYMBALS, isSoft } from './kit.js';
import type { Reading } from './reading.js';

export interface LaneReading {
  readonly scene: Scene;
  readonly clues: FamilyClues;
  readonly reading: Reading;
  readonly contrast: Contrast;
  readonly laneNotes: number;
  /** Whether most of its notes are struck with a drum that could hide them, and never without. */
  readonly isAlwaysHidden: boolean;
  /** Whether most of its notes are struck with another drum of its own family. */
  readonly isShadow: boolean;
}

/** Without this much treble, a cymbal that is not heard may still have been played. */
const CYMBAL_HZ = 7000;
/** The presences of an absence that is sure enough to refute with, and of one that is not. */
const [SURE, LIKELY] = [0.05, 0.3];

/** Whether an earlier note of this stroke is of the same family, and so accounts for the sound. */
export const isSecond = (event: DrumEvent, note: TimedNote, family: DrumFamily): boolean =>
  !note.grace && event.hits.find((hit) => hit.family === family && !hit.note.grace)?.note !== note;

function presenceOf(
  { scene, clues, reading, contrast, laneNotes, isAlwaysHidden, isShadow }: LaneReading,
  note: TimedNote,
  index: number,
): number | undefined {
  const { heard, absent, leastExamples, leastClarity, mostDin } = METHOD.drums;
  const { family, padded, examples, clarity, attacks, dins } = clues;
  const [event, presence] = [scene.events[index], reading.presences[index]];
  if (reading.standIns.has(index)) return presence;
  // The second stroke of a flam has no attack left to show, and a ghost note little.
  const isFaint = isMasked(scene.events, index, family) || (isSoft(note) && event.strength > 0);
  if (isFaint && !padded && presence < heard) return undefined;
  if (clues.empty[index] && !(family === 'tom' && contrast.addsNothing) && (padded || presence <= absent)) {
    // A compressor ducks a cymbal under every kick, and noise buries it, so a whole class of notes may only seem empty.
    const mayBeDucked = event.hits.some(
      (hit) => hit.family !== family && (CYMBALS.includes(family) || !CYMBALS.includes(hit.family)),
    );
    if (padded && (mayBeDucked || dins[index] > mostDin)) return undefined;
    return attacks[index] < 0.6 && dins[index] < 1 ? Math.min(SURE, presence) : LIKELY;
  }
  // A tom is too loud to leave a stroke unchanged.
  if (contrast.addsNothing && !isAlone(event, family)) return family === 'tom' ? SURE : undefined;
  // Two toms or two crashes may be struck together now and then. Two hats may not.
  if (isSecond(event, note, family) && (isShadow || !['tom', 'crash', 'percussion'].includes(family))) return undefined;

  // A timekeeper that is sound wherever it can be tested is believed where another drum always hides it. Nothing else is.
  const isBelieved =
    (scene.isKitPiece || (!padded && !isSoft(note))) && family !== 'tom' && family !== 'percussion' && !isAlwaysHidden;
  if (contrast.untested.has(index) && isHidden(event, family) && !isBelieved && presence > absent) return undefined;
  // A model that has not learnt this drum, or this articulation, may say no to anything.
  const isLearnt =
    Math.min(examples.length, laneNotes) >= leastExamples &&
    clarity >= leastClarity &&
    (scene.isKitPiece || !(padded && isSoft(note)));
  if (!isLearnt) return presence >= heard && clues.clues.likeness[index] > 0.5 ? presence : undefined;
  return presence;
}

export function hearNote(lane: LaneReading, note: TimedNote, index: number): NoteHearing {
  const source = lane.scene.events[lane.reading.standIns.get(index) ?? index];
  const onsetSeconds = source.strength ? source.seconds : undefined;
  const presence = presenceOf(lane, note, index);
  if (presence === undefined) return { ...UNCLEAR, onsetSeconds };
  if (presence >= METHOD.drums.heard) return { status: 'heard', presence, onsetSeconds };
  const couldBeMissed = note.grace || (CYMBALS.includes(lane.clues.family) && lane.scene.topHz < CYMBAL_HZ);
  return presence <= METHOD.drums.absent && !couldBeMissed
    ? { status: 'absent', presence }
    : { status: 'unclear', presence, onsetSeconds };
}
