// AdamW (Loshchilov and Hutter, 2019) on a network's weights, with a short warm-up and a cosine decay.
import type { LearningGrid } from '../../src/dsp/gradient.js';
import { inputsOf, type Shape, weightsBefore } from '../../src/dsp/network.js';
import { bell, type Random } from '../synth/random.js';

export interface Schedule {
  readonly steps: number;
  readonly rate: number;
  readonly decay: number;
}

/** He et al. (2015). `lastBias` starts the outputs at their base rate. */
export function startingWeights(shape: Shape, lastBias: number, random: Random): Float32Array {
  const weights = new Float32Array(weightsBefore(shape));
  for (const [layer, { taps, channels }] of shape.layers.entries()) {
    const isLast = layer === shape.layers.length - 1;
    const [from, to] = [weightsBefore(shape, layer), weightsBefore(shape, layer + 1) - channels];
    const spread = (isLast ? 0.3 : 1) * Math.sqrt(2 / (taps.length * inputsOf(shape, layer)));
    for (let i = from; i < to; i++) weights[i] = spread * bell(random);
    weights.fill(isLast ? lastBias : 0.02, to, to + channels);
  }
  return weights;
}

/** `batch` runs the grid forward and backward on some examples, and returns their loss. */
export function optimise(
  grid: LearningGrid,
  { steps, rate, decay }: Schedule,
  batch: () => number,
  say: (line: string) => void,
): Float32Array {
  const count = grid.network.weights.length;
  const [means, squares] = [new Float32Array(count), new Float32Array(count)];
  let [loss, reportEvery] = [0, Math.ceil(steps / 10)];
  for (let step = 1; step <= steps; step++) {
    grid.gradient.fill(0);
    loss += batch();
    const [weights, gradient] = [grid.arena.floats(grid.weights, count), grid.gradient];
    const pace = rate * Math.min(1, step / 150) * (0.5 + 0.5 * Math.cos((Math.PI * step) / steps));
    const correction = Math.sqrt(1 - 0.995 ** step) / (1 - 0.9 ** step);
    for (let i = 0; i < count; i++) {
      // The small constants keep a dead unit's numbers out of the slow, denormal range.
      means[i] = 0.9 * means[i] + 0.1 * gradient[i] + 1e-20;
      squares[i] = 0.995 * squares[i] + 0.005 * gradient[i] * gradient[i] + 1e-12;
      weights[i] -= pace * ((correction * means[i]) / Math.sqrt(squares[i]) + decay * weights[i]);
    }
    if (step % reportEvery) continue;
    say(`step ${step} of ${steps}, loss ${(loss / reportEvery).toPrecision(4)}`);
    loss = 0;
  }
  return grid.arena.floats(grid.weights, count).slice();
}
