// Judges the drum lanes on one audio file.
import { type DrumFamily, drumFamily, drumName } from '../../score/drums.js';
import { bestOf, count, firstAtLeast, groupBy, sum } from '../../stats.js';
import type { Features } from '../features.js';
import { type LaneHearing, type TimedLane, UNCLEAR, unheard } from '../hearing.js';
import { METHOD } from '../method.js';
import { contrastOf } from './carried.js';
import { type FamilyClues, gatherClues, type Scene } from './clues.js';
import { eventsOf, isAlone, isHidden } from './events.js';
import { misfitOf } from './identity.js';
import { leftOutDrums, missedKicks, unknownStrokes } from './left-out.js';
import { type Reading, read } from './reading.js';
import { hearNote, isSecond } from './status.js';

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

function judgeFamily(scene: Scene, clues: FamilyClues, reading: Reading, lanes: readonly TimedLane[]): LaneHearing[] {
  const [{ events }, { family }] = [scene, clues];
  const misfit = misfitOf(scene, clues);
  const eventOf = new Map(events.flatMap((event, index) => event.hits.map(({ note }) => [note, index] as const)));
  const laneAt = laneAround(lanes);
  const isUnlearnt = misfit !== undefined || clues.clarity < METHOD.drums.leastClarity;
  const isPlain = isUnlearnt && family === 'kick' && clues.examples.length >= METHOD.drums.leastExamples;
  const straysOf = groupBy(isPlain ? missedKicks(scene) : reading.strays, ({ seconds }) => laneAt(seconds));
  const articulations = lanes.map((lane) => drumName(lane.midi ?? 0)).join(' from ');

  return lanes.map((lane) => {
    const own = lane.notes.flatMap((note) => eventOf.get(note) ?? []);
    const contrast = contrastOf(events, clues, own);
    const isMost = (found: number): boolean => found > 0.75 * own.length;
    const isAlwaysHidden = isMost(count([...contrast.untested], (i) => isHidden(events[i], family)));
    const isShadow = isMost(
      count(lane.notes, (note) => eventOf.has(note) && isSecond(events[eventOf.get(note) ?? 0], note, family)),
    );
    const laneReading = { scene, clues, reading, contrast, laneNotes: own.length, isAlwaysHidden, isShadow };
    const notes = lane.notes.map((note) => {
      const index = eventOf.get(note);
      const hearing = index === undefined ? UNCLEAR : hearNote(laneReading, note, index);
      return misfit && hearing.status === 'heard' ? { ...hearing, ...UNCLEAR } : hearing;
    });
    const unstruck = count(own, (i) => clues.attacks[i] < 1 && !isAlone(events[i], family));
    const doubts = [
      misfit,
      contrast.addsNothing && 'The strokes that it shares with other drums sound the same without it.',
      contrast.unproved > Math.max(3, METHOD.drums.mostUnproved * own.length) &&
        `${contrast.unproved} of the strokes that it shares with other drums do not show it.`,
      unstruck > Math.max(4, METHOD.drums.mostUnstruck * own.length) &&
        `${unstruck} of its notes have no attack of their own.`,
    ].filter((doubt) => typeof doubt === 'string');
    const isTrusted = isPlain || (!isUnlearnt && !contrast.addsNothing);
    const strays = (straysOf.get(lane) ?? []).map(({ seconds, presence }) => ({
      seconds,
      presence: isTrusted ? presence : presence / 2,
    }));
    const remarks =
      lanes.length > 1 ? [`Judged as one instrument: the audio is not asked to tell ${articulations}.`] : [];
    return { track: lane.track, midi: lane.midi, notes, strays, doubts, faults: [], remarks };
  });
}

export interface DrumSetting {
  /** The families that the score lacks, and that this file could hold. */
  readonly open: readonly DrumFamily[];
  readonly isKitPiece: boolean;
}

/** `lanes` are all the score's drum lanes. */
export function judgeDrums(
  lanes: readonly TimedLane[],
  features: Features,
  { open, isKitPiece }: DrumSetting,
): LaneHearing[] {
  const events = eventsOf(lanes, features.onsets);
  const byFamily = groupBy(
    lanes.filter((lane) => lane.judged),
    (lane) => drumFamily(lane.midi ?? 0),
  );
  const scene = gatherClues(events, features, [...byFamily.keys()], isKitPiece);
  const readings = scene.families.map((clues) => read(events, clues));
  const judged = [...byFamily].flatMap(([family, own]) => {
    const index = scene.families.findIndex((clues) => clues.family === family);
    return index < 0
      ? own.map((lane) => unheard(lane))
      : judgeFamily(scene, scene.families[index], readings[index], own);
  });
  const claimed = readings.flatMap(({ strays, standIns }) => [
    ...standIns.values(),
    ...strays.filter((stray) => stray.presence >= 0.5).map((stray) => stray.event),
  ]);
  const unknown = open.length ? unknownStrokes(scene, new Set(claimed)) : [];
  return [
    ...judged.map((hearing, i) => (i === 0 ? { ...hearing, strays: [...hearing.strays, ...unknown] } : hearing)),
    ...leftOutDrums(scene, lanes[0].track, open, new Set(claimed)),
  ];
}
