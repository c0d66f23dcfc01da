// Judges the drum lanes on one audio file.
import { type DrumFamily, drumFamily, drumName } from '../../score/drums.js';
import type { Features } from '../features.js';
import {
  type LaneHearing,
  type NoteHearing,
  type Stray,
  type TimedLane,
  type TimedNote,
  UNCLEAR,
  unheard,
} from '../hearing.js';
import { METHOD } from '../method.js';
import { bestOf, groupBy, range, within } from '../stats.js';
import { type Contrast, contrastOf } from './carried.js';
import { type FamilyClues, gatherClues, isFirm, type Scene } from './clues.js';
import { type DrumEvent, eventsOf, has } from './events.js';
import { leftOutDrums, misfitOf } from './identity.js';
import { CYMBALS, isSoft } from './kit.js';
import { presenceOf } from './presence.js';

/** Two strokes of one drum this close are a flam, or the same stroke found twice. */
const FLAM_SECONDS = 0.06;
/** Without this much treble, a cymbal that is not heard may still have been played. */
const CYMBAL_HZ = 7000;

/** One family's presence at each event, and which of its unwritten events stand in for a written note beside them. */
interface Reading {
  readonly presences: readonly number[];
  readonly standIns: ReadonlyMap<number, number>;
  readonly strays: readonly (Stray & { readonly event: number })[];
}

function read({ events }: Scene, clues: FamilyClues): Reading {
  const { family } = clues;
  const presences = events.map((event, i) => presenceOf(clues, i, has(event, family)));
  const times = events.map((event) => event.seconds);
  const rolls = events.flatMap((event) => event.hits.filter((hit) => hit.family === family && hit.note.roll));
  const standIns = new Map<number, number>();
  const strays = range(events.length).flatMap((event) => {
    const [seconds, presence] = [times[event], presences[event]];
    if (has(events[event], family) || presence < METHOD.drums.faintStray || clues.silent[event]) return [];
    if (rolls.some(({ note }) => seconds > note.seconds && seconds < note.endSeconds)) return [];
    const near = within(times, seconds, FLAM_SECONDS);
    // A kick and a hat that are written together may be struck far enough apart to make two onsets.
    const written = near.find((other) => has(events[other], family));
    if (written !== undefined && presence > Math.max(0.5, presences[written])) standIns.set(written, event);
    return written === undefined && bestOf(near, (other) => presences[other]) === event
      ? [{ event, seconds, presence }]
      : [];
  });
  return { presences, standIns, strays };
}

function statusOf(presence: number): NoteHearing['status'] {
  return presence >= METHOD.drums.heard ? 'heard' : presence <= METHOD.drums.absent ? 'absent' : 'unclear';
}

/** One articulation cannot be struck twice at once, so only the first note of such a stroke can be heard. */
const isDouble = (event: DrumEvent, note: TimedNote, family: DrumFamily): boolean =>
  !['tom', 'crash', 'percussion'].includes(family) &&
  !note.grace &&
  event.hits.find((hit) => hit.family === family && !hit.note.grace)?.note !== note;

function hearNote(
  scene: Scene,
  clues: FamilyClues,
  reading: Reading,
  contrast: Contrast,
  lane: TimedLane,
  note: TimedNote,
  index: number,
): NoteHearing {
  const { family, silent, padded, examples } = clues;
  const source = reading.standIns.get(index) ?? index;
  const event = scene.events[index];
  const presence = reading.presences[source];
  const onsetSeconds = scene.events[source].strength ? scene.events[source].seconds : undefined;
  const isCymbal = CYMBALS.includes(family);
  const isShared = event.hits.some((hit) => hit.family !== family);
  const unclear = { ...UNCLEAR, onsetSeconds };
  const absent = (most: number): NoteHearing =>
    isCymbal && scene.features.topHz < CYMBAL_HZ ? unclear : { status: 'absent', presence: Math.min(most, presence) };

  if (silent[source] && (padded || !onsetSeconds || presence < METHOD.drums.heard))
    return note.grace ? unclear : absent(0.05);
  if (contrast.addsNothing && isShared) return family === 'tom' && contrast.hidden.has(index) ? absent(0.05) : unclear;
  if (isDouble(event, note, family)) return unclear;
  const needsProof =
    padded ||
    !isFirm(event, family) ||
    family === 'tom' ||
    family === 'percussion' ||
    contrast.untested.size > 0.75 * lane.notes.length;
  if (needsProof && contrast.untested.has(index)) return presence <= METHOD.drums.absent ? absent(1) : unclear;
  // With few examples the model has not learnt this drum or this articulation, and its "no" means little.
  if (Math.min(examples.length, lane.notes.length) < METHOD.drums.leastExamples || (padded && isSoft(note))) {
    return presence >= METHOD.drums.heard ? { status: 'heard', presence, onsetSeconds } : unclear;
  }
  const status = statusOf(presence);
  return status === 'absent' ? absent(1) : { status, presence, onsetSeconds };
}

function judgeFamily(scene: Scene, clues: FamilyClues, lanes: readonly TimedLane[]): LaneHearing[] {
  const { events } = scene;
  const reading = read(scene, clues);
  const misfit = misfitOf(scene, clues);
  const eventOf = new Map(events.flatMap((event, index) => event.hits.map(({ note }) => [note, index] as const)));
  const articulations = lanes.map((lane) => drumName(lane.midi ?? 0));
  const straysOf = groupBy(reading.strays, ({ seconds }) => nearestLane(lanes, seconds));

  return lanes.map((lane) => {
    const own = lane.notes.flatMap((note) => eventOf.get(note) ?? []);
    const contrast = contrastOf(events, clues, own);
    const notes = lane.notes.map((note) => {
      const index = eventOf.get(note);
      const hearing = index === undefined ? UNCLEAR : hearNote(scene, clues, reading, contrast, lane, note, index);
      return misfit && hearing.status === 'heard' ? { ...hearing, ...UNCLEAR } : hearing;
    });
    return {
      track: lane.track,
      midi: lane.midi,
      notes,
      strays:
        misfit || contrast.addsNothing
          ? []
          : (straysOf.get(lane) ?? []).map(({ seconds, presence }) => ({ seconds, presence })),
      doubts: [
        misfit,
        contrast.addsNothing && 'The strokes that it shares with other drums sound the same without it.',
      ].filter((doubt) => typeof doubt === 'string'),
      faults: [],
      remarks:
        lanes.length > 1
          ? [`Judged as one instrument: the audio is not asked to tell ${articulations.join(' from ')}.`]
          : [],
    };
  });
}

/** An unwritten hit is named after the family's articulation that is most in use around it. */
function nearestLane(lanes: readonly TimedLane[], seconds: number): TimedLane {
  if (lanes.length === 1) return lanes[0];
  return bestOf(lanes, ({ notes }) =>
    notes.reduce((total, note) => total + 1 / (1 + (note.seconds - seconds) ** 2), 0),
  );
}

/** `lanes` are all the score's drum lanes. `open` are the families that it lacks, and that this file could hold. */
export function judgeDrums(
  lanes: readonly TimedLane[],
  features: Features,
  open: readonly DrumFamily[],
): LaneHearing[] {
  const events = eventsOf(lanes, features.onsets);
  const byFamily = groupBy(
    lanes.filter((lane) => lane.judged),
    (lane) => drumFamily(lane.midi ?? 0),
  );
  const scene = gatherClues(events, features, [...byFamily.keys()]);
  const judged = [...byFamily].flatMap(([family, own]) => {
    const clues = scene.families.find((found) => found.family === family);
    return clues ? judgeFamily(scene, clues, own) : own.map((lane) => unheard(lane));
  });
  return [...judged, ...leftOutDrums(scene, lanes[0].track, open)];
}
