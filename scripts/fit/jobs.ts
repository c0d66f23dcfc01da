// The jobs of a fit, each of which runs in a thread of its own and writes its own files.
import { DRUM_NETWORK, PITCH_NETWORK } from '../../src/check/listen/networks.js';
import { encodeWeights, readWeights, type WeightsName, weightsFile } from '../../src/check/weights.js';
import { writeWhole } from '../../src/files.js';
import { range, sumOf } from '../../src/stats.js';
import { seeded } from '../synth/random.js';
import { type Habit, padLane } from './drafts.js';
import { examplesOf, type HeardScene, heardScene } from './examples.js';
import { heldOutFolder } from './folders.js';
import { anyHabit } from './habits.js';
import { fitJudge, habitRowsOf, type Row, rowsOf } from './judges.js';
import { fitListener } from './listeners.js';
import { HALVES, type Half, recordingsOf } from './recordings.js';
import { type Emphasis, type Kind, Studio } from './scenes.js';

export interface Job {
  readonly name: string;
  readonly kind: Kind;
  /** For a listener, the half that it must not hear. */
  readonly without?: Half;
}

const NETWORKS = {
  drums: { listener: 'drum-listener', judge: 'drum-judge', shape: DRUM_NETWORK },
  pitched: { listener: 'pitch-listener', judge: 'pitch-judge', shape: PITCH_NETWORK },
} as const;
/** A listener's rounds. The one that ships has a second, on more of what it will meet. */
const ROUNDS: readonly Emphasis[] = [
  { madeKits: 2.5, leadIns: 0, soundFont: 0 },
  { madeKits: 1, leadIns: 18, soundFont: 14 },
];
/** A judge learns from so many scenes of each half, each with so many wrong scores. */
const LESSONS = {
  drums: { scenes: 700, drafts: 5, habitDrafts: 4 },
  pitched: { scenes: 1600, drafts: 3, habitDrafts: 0 },
};
const SCENE_SECONDS = 22;

const sayFor =
  ({ name }: Job) =>
  (line: string): void =>
    void process.stdout.write(`${name}: ${line}\n`);

const save = (name: WeightsName, weights: Float32Array, without?: Half): Promise<void> =>
  writeWhole(weightsFile(name, without === undefined ? undefined : heldOutFolder(without)), encodeWeights(weights));

/** The listener that ships goes on from one of the two that were fitted on a half, with new scenes in each round. */
export async function listener(job: Job): Promise<void> {
  const [{ kind, without }, name] = [job, NETWORKS[job.kind].listener];
  const recordings = await recordingsOf(HALVES.filter((half) => half !== without));
  let weights = without === undefined ? readWeights(name, heldOutFolder(1)) : undefined;
  for (const [round, emphasis] of ROUNDS.slice(0, without === undefined ? undefined : 1).entries()) {
    weights = fitListener(kind, recordings, emphasis, seeded(1 + (without ?? 2 + round)), sayFor(job), weights);
    await save(name, weights, without);
  }
}

/** The stems of cymbals are few among the scenes, and are where users bring padded lanes, so each has such a draft more. */
const draftHabits = ({ pieces }: HeardScene, kind: Kind): (Habit | undefined)[] => [
  ...range(LESSONS[kind].drafts).map(() => undefined),
  ...(pieces?.some((piece) => piece === 'hat' || piece === 'ride') ? [padLane] : []),
];

/** A half's songs are heard by the listener that never met them, so a judge learns how far to trust it on new songs. */
async function rowsIn(half: Half, kind: Kind): Promise<{ notes: Row[]; habits: Row[] }> {
  const { listener: name, shape } = NETWORKS[kind];
  const network = { shape, weights: readWeights(name, heldOutFolder(half)) };
  const studio = new Studio(await recordingsOf([half]), kind, SCENE_SECONDS, seeded(10 + half));
  const [forNotes, forHabits] = [seeded(20 + half), seeded(40 + half)];
  const rows = range(LESSONS[kind].scenes).map(() => {
    const scene = heardScene(studio.next(), kind, network);
    return {
      notes: draftHabits(scene, kind).flatMap((habit) => rowsOf(examplesOf(scene, kind, forNotes, habit), forNotes)),
      habits: range(LESSONS[kind].habitDrafts).flatMap(() =>
        habitRowsOf(examplesOf(scene, kind, forHabits, anyHabit), forHabits),
      ),
    };
  });
  return { notes: rows.flatMap(({ notes }) => notes), habits: rows.flatMap(({ habits }) => habits) };
}

export async function judge(job: Job): Promise<void> {
  const halves = [await rowsIn(0, job.kind), await rowsIn(1, job.kind)];
  sayFor(job)(`${sumOf(halves, ({ notes, habits }) => notes.length + habits.length)} examples made`);
  for (const without of [...HALVES, undefined]) {
    const own = halves.filter((_, half) => half !== without);
    const fitAs = (name: WeightsName, rows: readonly Row[]): Promise<void> =>
      save(name, fitJudge(job.kind, rows, seeded(30), sayFor(job)), without);
    await fitAs(
      NETWORKS[job.kind].judge,
      own.flatMap(({ notes }) => notes),
    );
    if (job.kind === 'drums')
      await fitAs(
        'drum-habits',
        own.flatMap(({ habits }) => habits),
      );
  }
}
