// Fits a judge's networks on its examples.
import { cluesOf, habitCluesOf, judgeShape } from '../../src/check/judge/network.js';
import { logistic } from '../../src/dsp/activations.js';
import { LearningGrid } from '../../src/dsp/gradient.js';
import { rowOf } from '../../src/dsp/matrix.js';
import { range } from '../../src/stats.js';
import { pick, type Random } from '../synth/random.js';
import type { Example } from './examples.js';
import { optimise, startingWeights } from './optimise.js';
import type { Kind } from './scenes.js';

export interface Row {
  readonly clues: Float32Array;
  readonly answer: boolean;
  /** How many examples it stands for. */
  readonly weight: number;
}

/** Most written notes are right and most strays are nothing, so only this share of those is kept. */
const USUAL_SHARE = 0.3;
const [MEMBERS, BATCH] = [4, 256];
const STEPS: Record<Kind, number> = { drums: 10_000, pitched: 20_000 };
/** The range of the noise that is added to each clue, so that the network cannot know a player by exact numbers. */
const NOISE: Record<Kind, number> = { drums: 1.1, pitched: 0.85 };

export function rowsOf(examples: readonly Example[], random: Random): Row[] {
  const isUsual = ({ question, isPlayed }: Example): boolean => isPlayed === (question.note !== undefined);
  const kept = examples.filter((example) => !isUsual(example) || random() < USUAL_SHARE);
  const clues = cluesOf(kept.map(({ question }) => question));
  return kept.map((example, i) => ({
    clues: rowOf(clues, i),
    answer: example.isPlayed,
    weight: example.weight / (isUsual(example) ? USUAL_SHARE : 1),
  }));
}

export function habitRowsOf(examples: readonly Example[], random: Random): Row[] {
  const clues = habitCluesOf(examples.map(({ question }) => question));
  return examples.flatMap(({ isHabitual }, i) =>
    random() < (isHabitual ? 1 : USUAL_SHARE) / 2
      ? [{ clues: rowOf(clues, i).slice(), answer: isHabitual, weight: isHabitual ? 1 : 1 / USUAL_SHARE }]
      : [],
  );
}

function fitMember(kind: Kind, rows: readonly Row[], random: Random, say: (line: string) => void): Float32Array {
  const columns = rows[0].clues.length;
  const shape = judgeShape(columns);
  const grid = new LearningGrid({ shape, weights: startingWeights(shape, 0, random) }, BATCH);
  const noise = Float32Array.from({ length: 1 << 16 }, () => NOISE[kind] * (random() - 0.5));
  const [depth, outputs] = [shape.layers.length, shape.layers[shape.layers.length - 1].channels];
  function learn(): number {
    const batch = range(BATCH).map(() => pick(random, rows));
    const input = grid.arena.floats(grid.values[0], BATCH * columns);
    for (const [i, { clues }] of batch.entries()) {
      const from = Math.floor(random() * (noise.length - columns));
      for (let k = 0; k < columns; k++) input[i * columns + k] = clues[k] + noise[from + k];
    }
    grid.forward();
    const [logits, slopes] = [grid.values[depth], grid.slopes[depth - 1]].map((at) =>
      grid.arena.floats(at, BATCH * outputs),
    );
    let loss = 0;
    for (const [i, { answer, weight }] of batch.entries()) {
      const error = logistic(logits[i * outputs]) - Number(answer);
      slopes[i * outputs] = weight * error;
      loss += weight * error * error;
    }
    grid.backward();
    return loss;
  }
  return optimise(grid, { steps: STEPS[kind], rate: 0.002, decay: 0.1 }, learn, say);
}

export function fitJudge(kind: Kind, rows: readonly Row[], random: Random, say: (line: string) => void): Float32Array {
  return Float32Array.from(range(MEMBERS).flatMap(() => [...fitMember(kind, rows, random, say)]));
}
