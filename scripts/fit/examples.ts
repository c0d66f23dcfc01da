// A judge's questions about wrong scores of known scenes, with their true answers.
import type { TimedLane } from '../../src/check/align/timed.js';
import { CYMBALS } from '../../src/check/judge/drums/kit.js';
import { JUDGES } from '../../src/check/judge/hear.js';
import type { Question } from '../../src/check/judge/judge.js';
import type { Activated, Features } from '../../src/check/listen/features.js';
import { activate } from '../../src/dsp/activations.js';
import type { Network } from '../../src/dsp/network.js';
import { type DrumFamily, drumFamily } from '../../src/score/drums.js';
import { laneLabel } from '../../src/score/lanes.js';
import { bestOf, groupBy } from '../../src/stats.js';
import type { Random } from '../synth/random.js';
import { draftOf, type Habit } from './drafts.js';
import { misheard } from './mishear.js';
import type { WrittenNote } from './plant.js';
import { featuresOf, type Kind, type Scene } from './scenes.js';
import { type PlayedPart, secondsOf } from './sound.js';

export interface HeardScene extends Omit<Scene, 'samples'> {
  readonly features: Features;
  readonly seconds: number;
}

export interface Example {
  readonly question: Question;
  readonly isPlayed: boolean;
  /** Whether the score is wrong here by a habit. */
  readonly isHabitual: boolean;
  readonly weight: number;
}

export function heardScene(scene: Scene, kind: Kind, listener: Network): HeardScene {
  const [features, { samples: _, ...rest }] = [featuresOf(scene, kind), scene];
  const { levels, activations } = (features.drums ?? features.pitches) as Activated;
  activate(listener, levels, activations, 0, levels.rows);
  return { ...rest, features, seconds: secondsOf(scene) };
}

const TRACK_NAMES: Record<PlayedPart['player'], string> = {
  drums: 'Drums',
  any: 'Guitar',
  voice: 'Vocals',
  bass: 'Bass',
};
/** Notes this near an end of a scene are cut, and teach nothing. */
const EDGE_SECONDS = 0.2;
/** A draft has no tempo. At this quick one, no moved note is near enough to pass as loosely played. */
const QUARTER_SECONDS = 0.4;

function laneOf(track: string, notes: readonly WrittenNote[], seconds: number, midi?: number): TimedLane {
  const timed = notes.map(({ pitch, gridSeconds, endSeconds, ghost, dead, glide }) => {
    const placed = gridSeconds > -0.05 && gridSeconds < seconds - 0.03;
    return {
      bar: 1,
      quarter: gridSeconds,
      quarters: (endSeconds - gridSeconds) / QUARTER_SECONDS,
      velocity: 95,
      pitch,
      ghost,
      dead,
      glide,
      seconds: gridSeconds,
      endSeconds,
      placed,
    };
  });
  return { track, midi, notes: timed, judged: true };
}

/** A made-up kit's softest cymbal strokes can leave no trace even on its own stem. Nobody would have written those. */
const isLostInRing = ({ ghost, pitch }: WrittenNote, { hasOnset }: Question): boolean =>
  Boolean(ghost) && !hasOnset && CYMBALS.includes(drumFamily(pitch));

export function examplesOf(scene: HeardScene, kind: Kind, random: Random, habit?: Habit): Example[] {
  const { features, seconds, pieces } = scene;
  const own = scene.parts.filter(
    ({ player, notes }) => (player === 'drums') === (kind === 'drums') && notes.length >= 8,
  );
  // In a mix, the score may lack some of the players. Their notes are then no lane's.
  const parts =
    kind === 'drums'
      ? [{ ...own[0], notes: own.flatMap(({ notes }) => notes).sort((a, b) => a.seconds - b.seconds) }]
      : own.filter((_, i) => !i || scene.isOwnStem || random() < 0.75);
  if (!own.length) return [];
  const drafts = new Map(
    parts.map((part, i) => [`${TRACK_NAMES[part.player]} ${i}`, { part, ...draftOf(part, random, habit) }]),
  );
  const writtenIn = new Map<string, readonly WrittenNote[]>();
  const lanes = [...drafts].flatMap(([track, { written }]) =>
    [...groupBy(written, ({ pitch }) => (kind === 'drums' ? pitch : undefined))].map(([midi, notes]) => {
      writtenIn.set(laneLabel({ track, midi }), notes);
      return { ...laneOf(track, notes, seconds, midi), judged: pieces?.includes(drumFamily(midi ?? 0)) ?? true };
    }),
  );
  if (!lanes.length) return [];
  // A lone file may be a stem whose name does not say so.
  const isOwnStem = scene.isOwnStem && random() < 0.85;
  const setting = {
    isOwnStem,
    pieces: pieces as DrumFamily[] | undefined,
    seeksOtherDrums: true,
    seeksOtherPlayers: false,
    extent: { from: 0, to: seconds },
  };
  const { questions } = JUDGES[kind].examine(lanes, misheard(features, random), setting);

  const strays = questions.filter(({ note }) => note === undefined);
  const played = new Map(
    [...drafts.values()].flatMap(({ unwritten, part }) =>
      unwritten.flatMap((note) => {
        const isSame = ({ pitch }: Question): boolean =>
          kind === 'drums' ? drumFamily(pitch) === drumFamily(note.pitch) : pitch === note.pitch;
        const near = strays.filter(
          (stray) => isSame(stray) && Math.abs(stray.seconds - note.seconds) < 1.2 * part.slackSeconds,
        );
        return near.length ? [[bestOf(near, (stray) => -Math.abs(stray.seconds - note.seconds)), note] as const] : [];
      }),
    ),
  );
  return questions
    .filter((question) => question.seconds > EDGE_SECONDS && question.seconds < seconds - EDGE_SECONDS)
    .flatMap((question) => {
      const written =
        question.note === undefined ? undefined : writtenIn.get(laneLabel(question.lane))?.[question.note];
      if (kind === 'drums' && scene.isOwnStem && written?.isPlayed && isLostInRing(written, question)) return [];
      const note = written ?? played.get(question);
      return {
        question,
        weight: Math.min(...[...drafts.values()].map((draft) => draft.weight)),
        isPlayed: written?.isPlayed ?? played.has(question),
        isHabitual: note !== undefined && [...drafts.values()].some(({ habitual }) => habitual.has(note)),
      };
    });
}
