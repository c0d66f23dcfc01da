// The judge of drum lanes.
import type { Cause } from '../../../evidence/causes.js';
import { type DrumFamily, drumFamily } from '../../../score/drums.js';
import { isSoft } from '../../../score/dynamics.js';
import { type LaneId, sameLane } from '../../../score/lanes.js';
import { bestOf, firstAtLeast, median, range, sum, within } from '../../../stats.js';
import type { TimedLane, TimedNote } from '../../align/timed.js';
import type { DrumFeatures, Features } from '../../listen/features.js';
import { METHOD } from '../../method.js';
import type { Examination, Judge, LaneSurvey, Question, Setting } from '../judge.js';
import { FamilyClues } from './clues.js';
import { eventsOf, has, isHidden, isMasked } from './events.js';
import { habitualNotes, habitualOmissions, hiddenNotes, misplacedNotes, type Weighed, weigh } from './habits.js';
import { CYMBALS, FAMILIES, KIT } from './kit.js';
import { learnKit } from './learn.js';
import { probabilityAt, type Scene, sceneOf } from './scene.js';
import { leftOutCymbal, type StruckNote, surveyDrum, unwrittenDrum } from './survey.js';

/** Two strokes of one drum this close are a flam, or the same stroke found twice. */
const FLAM_SECONDS = 0.06;
/** Without this much treble, a cymbal that is not heard may still have been played. */
const CYMBAL_HZ = 7000;
const STROKE_SECONDS = 0.1;
const SLOWEST_ROLL_SECONDS = 0.2;

/** An unwritten hit is named after the family's articulation that is most in use around it. */
function laneAround(lanes: readonly TimedLane[]): (seconds: number) => TimedLane {
  const times = new Map(lanes.map((lane) => [lane, lane.notes.map((note) => note.seconds)]));
  return (seconds) =>
    bestOf(lanes, (lane) => {
      const own = times.get(lane) ?? [];
      const next = firstAtLeast(own, seconds);
      return sum(own.slice(Math.max(0, next - 8), next + 8).map((time) => 1 / (1 + (time - seconds) ** 2)));
    });
}

function causesOf(scene: Scene, family: DrumFamily, { note, written, event }: StruckNote): Cause[] {
  const { events, features } = scene;
  const stroke = events[written];
  // A few such notes can teach the judge that another drum's ring is their sound.
  const isRing = !events[event].strength && probabilityAt(scene, event, family) < METHOD.drums.identity.leastOwn;
  const causes: (Cause | false)[] = [
    CYMBALS.includes(family) && features.topHz < CYMBAL_HZ && 'no-treble',
    !note.grace && stroke.hits.find((hit) => hit.family === family && !hit.note.grace)?.note !== note && 'doubled',
    isRing && !isSoft(note) && 'no-attack',
    isSoft(note) && 'soft',
    (isHidden(stroke, family) || isMasked(events, written, family)) && 'masked',
  ];
  return causes.filter((cause) => cause !== false);
}

/** `struck` has the notes of each of the family's `lanes`. */
function surveyFamily(
  scene: Scene,
  family: DrumFamily,
  lanes: readonly TimedLane[],
  struck: readonly (readonly StruckNote[])[],
  weighed: readonly Weighed[],
): LaneSurvey[] {
  const busiest = bestOf(lanes, (lane) => lane.notes.length);
  const omissions = [...leftOutCymbal(scene, family), ...habitualOmissions(scene, family, weighed)].slice(0, 1);
  return lanes.map((lane, i) => {
    const habits = weighed.flatMap(({ question, habit }) =>
      question.note !== undefined && sameLane(question.lane, lane) ? habit : [],
    );
    const ofCymbal = CYMBALS.includes(family)
      ? [...misplacedNotes(scene, weighed, lane), ...hiddenNotes(scene, family, struck[i], habits)]
      : [];
    const named = [...surveyDrum(scene, family, struck[i]), ...ofCymbal];
    const findings = [
      ...(named.length ? named : habitualNotes(scene, weighed, lane)),
      ...(lane === busiest ? omissions : []),
    ];
    return { track: lane.track, midi: lane.midi, findings };
  });
}

/** `lanes` are the family's judged ones. With none, hits go to the lane `lacking`. */
function examineFamily(clues: FamilyClues, lanes: readonly TimedLane[], lacking: LaneId): Examination {
  const { scene, family, lesson } = clues;
  const { events } = scene;
  const times = events.map(({ seconds }) => seconds);
  const appeal = events.map((_, i) => probabilityAt(scene, i, family) + (lesson?.first[i] ?? 0));
  const eventOf = new Map<TimedNote, number>(
    events.flatMap(({ hits }, i) => hits.map(({ note }) => [note, i] as const)),
  );
  const taken = new Set(range(events.length).filter((i) => has(events[i], family)));

  // A kick and a hat that are written together may be struck far enough apart to make two onsets.
  const struck = lanes.map((lane) =>
    lane.notes.flatMap((note, index): StruckNote[] => {
      const written = eventOf.get(note);
      if (written === undefined) return [];
      const free = within(times, note.seconds, FLAM_SECONDS + 0.01).filter((i) => !taken.has(i));
      const event = bestOf([written, ...free], (i) => appeal[i] + (i === written ? 0.25 : 0));
      taken.add(event);
      return [{ index, note, written, event }];
    }),
  );
  const ask = (lane: LaneId, event: number): Omit<Question, 'causes' | 'clues'> => ({
    lane: { track: lane.track, midi: lane.midi },
    pitch: lane.midi ?? 0,
    seconds: times[event],
    endSeconds: times[event] + STROKE_SECONDS,
    hasOnset: events[event].strength > 0,
    activation: probabilityAt(scene, event, family),
  });
  const notes = struck.flatMap((own, lane) =>
    own.map((hit) => ({
      ...ask(lanes[lane], hit.event),
      note: hit.index,
      causes: causesOf(scene, family, hit),
      clues: clues.at(hit.event, hit.note, hit.written),
      group: clues.groupOf(hit.written, hit.note),
    })),
  );

  for (const { seconds, endSeconds } of lanes.flatMap((lane) => lane.notes).filter((note) => note.roll)) {
    const strokes = within(times, (seconds + endSeconds) / 2, (endSeconds - seconds) / 2).filter(
      (i) => appeal[i] > 0.5,
    );
    // Strokes that come slowly are notes of their own, however they are marked.
    const isSlow =
      strokes.length > 1 && median(strokes.slice(1).map((i, k) => times[i] - times[strokes[k]])) > SLOWEST_ROLL_SECONDS;
    for (let i = firstAtLeast(times, seconds); !isSlow && times[i] < endSeconds; i++) taken.add(i);
  }
  const laneAt = lanes.length ? laneAround(lanes) : (): LaneId => lacking;
  const strays = range(events.length).flatMap((event) => {
    if (appeal[event] < METHOD.drums.leastAppeal) return [];
    const near = within(times, times[event], FLAM_SECONDS);
    if (near.some((i) => taken.has(i)) || bestOf(near, (i) => appeal[i]) !== event) return [];
    return [{ ...ask(laneAt(times[event]), event), causes: [], clues: clues.at(event), group: clues.groupOf(event) }];
  });
  const questions = [...notes, ...strays];
  return {
    questions,
    survey(presences) {
      return lanes.length
        ? surveyFamily(scene, family, lanes, struck, weigh(scene, questions, presences))
        : [{ ...lacking, findings: unwrittenDrum(scene, family) }];
    },
  };
}

function examine(
  lanes: readonly TimedLane[],
  { drums, loudness }: Features,
  { pieces, seeksOtherDrums, extent }: Setting,
): Examination {
  const features = drums as DrumFeatures;
  const events = eventsOf(lanes, features, extent);
  const scene = sceneOf(events, features, loudness, pieces);
  const lanesOf = (family: DrumFamily): TimedLane[] => lanes.filter(({ midi }) => drumFamily(midi ?? 0) === family);
  const families = FAMILIES.filter((family) =>
    lanesOf(family).length
      ? lanesOf(family).some((lane) => lane.judged)
      : seeksOtherDrums && (pieces ?? FAMILIES).includes(family),
  );
  const lessons = learnKit(scene, families);
  const examined = families.map((family) => {
    const clues = new FamilyClues(scene, family, lessons.get(family));
    return examineFamily(
      clues,
      lanesOf(family).filter((lane) => lane.judged),
      { track: lanes[0].track, midi: KIT[family].midi },
    );
  });
  return {
    questions: examined.flatMap((own) => own.questions),
    survey(presences) {
      const left = [...presences];
      return examined.flatMap((own) => own.survey(left.splice(0, own.questions.length)));
    },
  };
}

export const DRUM_JUDGE: Judge = { weights: 'drum-judge', insteadSeconds: 0.03, examine };
