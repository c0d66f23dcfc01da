// Back-propagation through a Grid, for fitting its weights.
import { roundUp } from './matrix.js';
import { Grid, inputsOf, type Network, weightsBefore } from './network.js';

export class LearningGrid extends Grid {
  /** The loss's slope at each layer's values. The caller writes the last layer's. */
  readonly slopes: readonly number[];
  readonly #gradient: number;
  readonly #turned: number;
  readonly #noBias: number;
  readonly #backTaps: readonly number[];
  readonly #runs: readonly number[];

  constructor(network: Network, frames: number) {
    super(network, frames);
    const { shape, weights } = network;
    this.slopes = shape.layers.map(({ channels }) => this.cells(channels));
    [this.#gradient, this.#turned, this.#noBias] = [0, 1, 2].map(() => this.arena.zeros(weights.length));
    this.#backTaps = shape.layers.map(({ taps, channels }, i) =>
      this.segments(
        taps.map(([later, higher]) => [-later, -higher]),
        channels,
        inputsOf(shape, i),
      ),
    );
    this.#runs = shape.layers.map(({ rows, channels }, i) => {
      const offsets: number[] = [];
      this.eachRun(rows, (cell) => offsets.push(4 * cell * inputsOf(shape, i), 4 * cell * channels));
      return this.arena.put(Int32Array.from(offsets));
    });
  }

  /** The sum over every `backward` since the caller last cleared it. */
  get gradient(): Float32Array {
    return this.arena.floats(this.#gradient, this.network.weights.length);
  }

  backward(): void {
    const { shape } = this.network;
    const { kernels } = this.arena;
    for (let i = shape.layers.length - 1; i >= 0; i--) {
      const [{ taps, channels, rows }, inputs, slopes] = [shape.layers[i], inputsOf(shape, i), this.slopes[i]];
      const biasGradient = this.#gradient + 4 * (weightsBefore(shape, i + 1) - channels);
      this.eachRun(rows, (cell, cells) => {
        const at = 4 * cell * channels;
        kernels.passWhereActive(slopes + at, this.values[i + 1] + at, this.floorOf(i), cells, channels, biasGradient);
      });
      const runs = this.stride === 1 ? [1, roundUp(this.frames)] : [this.frames, rows];
      for (const [tap, [later, higher]] of taps.entries()) {
        const at = 4 * (weightsBefore(shape, i) + tap * inputs * channels);
        const input = this.values[i] + 4 * (later * this.stride + higher) * inputs;
        kernels.addProducts(
          input,
          4,
          4 * inputs,
          slopes,
          this.#runs[i],
          ...runs,
          inputs,
          channels,
          this.#gradient + at,
        );
        if (i) kernels.transpose(this.weights + at, inputs, channels, this.#turned + 4 * tap * inputs * channels);
      }
      if (!i) break;
      const back = [channels, this.#backTaps[i], taps.length, this.#turned, this.#noBias, inputs, -Infinity];
      this.eachRun(shape.layers[i - 1].rows, (cell, cells) =>
        kernels.convolve(slopes + 4 * cell * channels, ...back, cells, this.slopes[i - 1] + 4 * cell * inputs),
      );
    }
  }
}
