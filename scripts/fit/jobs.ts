// The jobs of a fit, each of which runs in a thread of its own and writes its own files.
import { DRUM_NETWORK, PITCH_NETWORK } from '../../src/check/listen/networks.js';
import { encodeWeights, readWeights, type WeightsName, weightsFile } from '../../src/check/weights.js';
import { writeWhole } from '../../src/files.js';
import { range } from '../../src/stats.js';
import { seeded } from '../synth/random.js';
import { examplesOf, heardScene } from './examples.js';
import { heldOutFolder } from './folders.js';
import { fitJudge, type Row, rowsOf } from './judges.js';
import { fitListener } from './listeners.js';
import { HALVES, type Half, recordingsOf } from './recordings.js';
import { type Kind, Studio } from './scenes.js';

export interface Job {
  readonly name: string;
  readonly kind: Kind;
  /** For a listener, the half that it must not hear. */
  readonly without?: Half;
}

const NETWORKS = {
  drums: { listener: 'drum-listener', judge: 'drum-judge', shape: DRUM_NETWORK, lastRounds: 1 },
  pitched: { listener: 'pitch-listener', judge: 'pitch-judge', shape: PITCH_NETWORK, lastRounds: 2 },
} as const;
/** A judge learns from so many scenes of each half, each with so many wrong scores. */
const [SCENES, SCENE_SECONDS, DRAFTS] = [700, 22, 2];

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
  for (const round of range(without === undefined ? NETWORKS[kind].lastRounds : 1)) {
    weights = fitListener(kind, recordings, seeded(1 + (without ?? 2 + round)), sayFor(job), weights);
    await save(name, weights, without);
  }
}

/** A half's songs are heard by the listener that never met them, so a judge learns how far to trust it on new songs. */
async function rowsIn(half: Half, kind: Kind): Promise<Row[]> {
  const { listener: name, shape } = NETWORKS[kind];
  const network = { shape, weights: readWeights(name, heldOutFolder(half)) };
  const [studio, random] = [
    new Studio(await recordingsOf([half]), kind, SCENE_SECONDS, seeded(10 + half)),
    seeded(20 + half),
  ];
  return range(SCENES).flatMap(() => {
    const scene = heardScene(studio.next(), kind, network);
    return range(DRAFTS).flatMap(() => rowsOf(examplesOf(scene, kind, random), random));
  });
}

export async function judge(job: Job): Promise<void> {
  const rows = [await rowsIn(0, job.kind), await rowsIn(1, job.kind)];
  sayFor(job)(`${rows.flat().length} examples made`);
  for (const without of [...HALVES, undefined]) {
    const own = rows.filter((_, half) => half !== without).flat();
    await save(NETWORKS[job.kind].judge, fitJudge(job.kind, own, seeded(30), sayFor(job)), without);
  }
}
