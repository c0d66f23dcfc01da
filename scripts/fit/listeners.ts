// Fits the networks that listen with no knowledge of the score.
import type { Activated } from '../../src/check/listen/features.js';
import { DRUM_NETWORK, PITCH_NETWORK } from '../../src/check/listen/networks.js';
import { type Bytes, INPUT_PER_BYTE, logistic } from '../../src/dsp/activations.js';
import { LearningGrid } from '../../src/dsp/gradient.js';
import { inputsOf } from '../../src/dsp/network.js';
import { range } from '../../src/stats.js';
import { pick, type Random } from '../synth/random.js';
import { disguise } from './disguise.js';
import { optimise, startingWeights } from './optimise.js';
import type { Recording } from './recordings.js';
import { type Emphasis, featuresOf, type Kind, Studio } from './scenes.js';
import { drumTargets, pitchTargets, TARGET } from './targets.js';

const PLANS = {
  drums: {
    shape: DRUM_NETWORK,
    targetsOf: drumTargets,
    scenes: 2400,
    sceneSeconds: 10,
    frames: 160,
    edge: 12,
    crops: 8,
    steps: 16_000,
    rate: 0.003,
    decay: 0.08,
  },
  pitched: {
    shape: PITCH_NETWORK,
    targetsOf: pitchTargets,
    scenes: 1900,
    sceneSeconds: 9,
    frames: 56,
    edge: 5,
    crops: 3,
    steps: 14_000,
    rate: 0.004,
    decay: 0.01,
  },
};

interface Lesson {
  readonly levels: Bytes;
  readonly targets: Uint8Array;
}

/** A note is rare among the frames, so a missed one costs this many false ones. */
const YES_WEIGHT = 2.5;

/** Writes the slope of the cross-entropy at each output, and returns a sample of the loss. */
function slopesOf(outputs: Float32Array, targets: Uint8Array, slopes: Float32Array): number {
  let loss = 0;
  for (let i = 0; i < outputs.length; i++) {
    const isIgnored = targets[i] === TARGET.either || (targets[i] === TARGET.no && outputs[i] < -9);
    const error = isIgnored ? 0 : logistic(outputs[i]) - Number(targets[i] === TARGET.yes);
    slopes[i] = error < 0 ? YES_WEIGHT * error : error;
    loss += error * slopes[i];
  }
  return loss;
}

export function fitListener(
  kind: Kind,
  recordings: readonly Recording[],
  emphasis: Emphasis,
  random: Random,
  say: (line: string) => void,
  start?: Float32Array,
): Float32Array {
  const { shape, targetsOf, scenes, sceneSeconds, frames, edge, crops, ...schedule } = PLANS[kind];
  const studio = new Studio(recordings, kind, sceneSeconds, random, emphasis);
  const lessons = range(scenes).map((): Lesson => {
    const scene = studio.next();
    const { drums, pitches } = featuresOf(scene, kind);
    const { levels } = (drums ?? pitches) as Activated;
    return { levels, targets: targetsOf(scene, levels.rows) };
  });
  say(`${scenes} scenes made`);

  const grid = new LearningGrid({ shape, weights: start ?? startingWeights(shape, -4, random) }, frames);
  const depth = shape.layers.length;
  function learn({ levels, targets }: Lesson): number {
    const [first, columns] = [
      Math.floor(random() * (levels.rows - frames + 2 * edge + 1)) - edge,
      targets.length / levels.rows,
    ];
    for (let frame = 0; frame < frames; frame++) {
      const [input, from] = [
        grid.arena.floats(grid.addressOf(0, frame), levels.columns),
        (first + frame) * levels.columns,
      ];
      // Silence lies beyond the scene's ends.
      if (from < 0 || from >= levels.data.length) input.fill(0);
      else for (let i = 0; i < input.length; i++) input[i] = INPUT_PER_BYTE * levels.data[from + i];
    }
    if (kind === 'drums') disguise(grid.arena.floats(grid.values[0], frames * levels.columns), random);
    grid.forward();
    let loss = 0;
    for (let frame = edge; frame < frames - edge; frame++) {
      const slopes = grid.slopes[depth - 1] + 4 * frame * grid.stride * inputsOf(shape, depth);
      const own = targets.subarray((first + frame) * columns);
      loss += slopesOf(
        grid.arena.floats(grid.addressOf(depth, frame), columns),
        own,
        grid.arena.floats(slopes, columns),
      );
    }
    grid.backward();
    return loss;
  }
  return optimise(grid, schedule, () => range(crops).reduce((loss) => loss + learn(pick(random, lessons)), 0), say);
}
