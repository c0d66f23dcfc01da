// Small convolutional networks over a grid of frames × rows, each cell of which holds some channels.
// With one row and one tap a layer is dense, and each frame is an example of its own.
import { sumOf } from '../stats.js';
import { type Matrix, matrix, roundUp } from './matrix.js';
import { Arena } from './wasm.js';

/** Where a layer reads, from the cell that it writes. */
export type Tap = readonly [frames: number, rows: number];

export interface Layer {
  readonly taps: readonly Tap[];
  /** A multiple of 4, as `rows` is unless it is 1. */
  readonly channels: number;
  readonly rows: number;
}

/** Every layer but the last is rectified. */
export interface Shape {
  readonly input: Omit<Layer, 'taps'>;
  readonly layers: readonly Layer[];
}

export interface Network {
  readonly shape: Shape;
  /** Layer by layer: taps × input channels × channels, then a bias for each channel. */
  readonly weights: Float32Array;
}

export const denseShape = (inputs: number, ...widths: number[]): Shape => ({
  input: { rows: 1, channels: inputs },
  layers: widths.map((channels) => ({ taps: [[0, 0]], channels, rows: 1 })),
});

export const inputsOf = ({ input, layers }: Shape, layer: number): number => (layers[layer - 1] ?? input).channels;

/** Where a layer's weights start. One past the last layer gives their count. */
export const weightsBefore = (shape: Shape, layer: number = shape.layers.length): number =>
  sumOf(shape.layers.slice(0, layer), ({ taps, channels }, i) => (taps.length * inputsOf(shape, i) + 1) * channels);

export const reachOf = ({ taps }: Layer, axis: 0 | 1): number => Math.max(...taps.map((tap) => Math.abs(tap[axis])));

/** How many frames either side of an output bear on it. */
export const contextOf = ({ layers }: Shape): number => sumOf(layers, (layer) => reachOf(layer, 0));

/** A network's values for some frames, in the kernels' memory, with zeros all round them for the taps to read. */
export class Grid {
  readonly arena: Arena = new Arena();
  readonly weights: number;
  /** The address of the input's first cell, then of each layer's. */
  readonly values: readonly number[];
  /** Cells from one frame to the next. */
  readonly stride: number;
  readonly #margin: number;
  readonly #taps: readonly number[];

  constructor(
    readonly network: Network,
    readonly frames: number,
  ) {
    const { input, layers } = network.shape;
    this.stride = input.rows + Math.max(...layers.map((layer) => reachOf(layer, 1)));
    this.#margin = this.stride * (4 + Math.max(...layers.map((layer) => reachOf(layer, 0))));
    this.weights = this.arena.put(network.weights);
    this.values = [input, ...layers].map(({ channels }) => this.cells(channels));
    this.#taps = layers.map(({ taps, channels }, i) => this.segments(taps, inputsOf(network.shape, i), channels));
  }

  /** Room for another value in each cell. */
  cells(channels: number): number {
    return this.arena.zeros((this.frames * this.stride + 2 * this.#margin) * channels) + 4 * this.#margin * channels;
  }

  segments(taps: readonly Tap[], inputs: number, outputs: number): number {
    const offsets = taps.flatMap(([frames, rows], i) => [(frames * this.stride + rows) * inputs, i * inputs * outputs]);
    return this.arena.put(Int32Array.from(offsets, (offset) => 4 * offset));
  }

  /** Calls `visit` for each unbroken run of cells, with its first cell and its length. */
  eachRun(rows: number, visit: (cell: number, cells: number) => void): void {
    if (this.stride === 1) visit(0, roundUp(this.frames));
    else for (let frame = 0; frame < this.frames; frame++) visit(frame * this.stride, rows);
  }

  floorOf(layer: number): number {
    return layer === this.network.shape.layers.length - 1 ? -Infinity : 0;
  }

  /** One frame's cells, at the input (0) or after a layer. */
  addressOf(depth: number, frame: number): number {
    return this.values[depth] + 4 * frame * this.stride * inputsOf(this.network.shape, depth);
  }

  forward(): void {
    const { shape } = this.network;
    for (const [i, { taps, channels, rows }] of shape.layers.entries()) {
      const inputs = inputsOf(shape, i);
      const [weights, end] = [i, i + 1].map((layer) => this.weights + 4 * weightsBefore(shape, layer));
      const layer = [inputs, this.#taps[i], taps.length, weights, end - 4 * channels, channels, this.floorOf(i)];
      this.eachRun(rows, (cell, cells) => {
        const [input, out] = [this.values[i] + 4 * cell * inputs, this.values[i + 1] + 4 * cell * channels];
        this.arena.kernels.convolve(input, ...layer, cells, out);
      });
    }
  }
}

const BLOCK_EXAMPLES = 256;

/** A dense network's outputs for each row of `examples`. */
export function predict(network: Network, examples: Matrix): Matrix {
  const { layers } = network.shape;
  const result = matrix(examples.rows, inputsOf(network.shape, layers.length));
  const grid = new Grid(network, Math.min(BLOCK_EXAMPLES, examples.rows));
  for (let from = 0; from < examples.rows; from += BLOCK_EXAMPLES) {
    const block = examples.data.subarray(from * examples.columns, (from + BLOCK_EXAMPLES) * examples.columns);
    grid.arena.floats(grid.values[0], block.length).set(block);
    grid.forward();
    const count = (block.length / examples.columns) * result.columns;
    result.data.set(grid.arena.floats(grid.values[layers.length], count), from * result.columns);
  }
  return result;
}
