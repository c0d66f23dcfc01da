// A long recording through a network. Its spectra and the network's outputs are kept as bytes, a quarter of the size.
import { type Matrix, sliceRows } from './matrix.js';
import { contextOf, Grid, type Network } from './network.js';
import { Arena } from './wasm.js';

/** Frames × columns, which every thread of the pool sees without a copy. */
export interface Bytes {
  readonly rows: number;
  readonly columns: number;
  readonly data: Uint8Array;
}

export const sharedBytes = (rows: number, columns: number): Bytes => ({
  rows,
  columns,
  data: new Uint8Array(new SharedArrayBuffer(rows * columns)),
});

/** A byte of level is about a third of a decibel, and a network reads it as this much. */
const BYTES_PER_NEPER = 24;
export const INPUT_PER_BYTE = 1 / 100;
/** A byte of output holds log-odds from -9 to 7. */
const [BYTES_PER_LOGIT, EVEN_ODDS] = [16, 144];

export const logistic = (logit: number): number => 1 / (1 + Math.exp(-logit));
export const logitOf = (byte: number): number => (byte - EVEN_ODDS) / BYTES_PER_LOGIT;
/** By a byte of output. */
export const PROBABILITY: Float32Array = Float32Array.from({ length: 256 }, (_, byte) => logistic(logitOf(byte)));

const BLOCK_FRAMES = 400;

/** log(1 + gain × amplitude), with a gain for each frame. The spectra have a multiple of 4 bands. */
export function logLevels(spectra: Matrix, gains: Float32Array): Uint8Array {
  const levels = new Uint8Array(spectra.data.length);
  for (let from = 0; from < spectra.rows; from += BLOCK_FRAMES) {
    const arena = new Arena();
    const { rows, columns, data } = sliceRows(spectra, from, from + BLOCK_FRAMES);
    const block = arena.put(data);
    arena.kernels.compress(block, rows, columns, arena.put(gains.subarray(from, from + rows)));
    arena.kernels.toBytes(block, data.length, BYTES_PER_NEPER, 0, block);
    levels.set(arena.bytes(block, data.length), from * columns);
  }
  return levels;
}

/** Fills a grid's input from frame `first` of `levels` on. Silence lies beyond their ends. */
export function loadLevels(grid: Grid, { rows, columns, data }: Bytes, first: number, scratch: number): void {
  const bytes = grid.arena.bytes(scratch, columns);
  for (let frame = 0, at = first; frame < grid.frames; frame++, at++) {
    if (at >= 0 && at < rows) bytes.set(data.subarray(at * columns, (at + 1) * columns));
    else bytes.fill(0);
    grid.arena.kernels.fromBytes(scratch, columns, INPUT_PER_BYTE, grid.addressOf(0, frame));
  }
}

/** Writes the network's outputs for the frames from `from` to `to`. They do not depend on how a recording is split up. */
export function activate(network: Network, levels: Bytes, out: Bytes, from: number, to: number): void {
  const [context, depth] = [contextOf(network.shape), network.shape.layers.length];
  const grid = new Grid(network, Math.min(BLOCK_FRAMES, to - from) + 2 * context);
  const scratch = grid.arena.zeros(Math.max(levels.columns, out.columns));
  for (let first = from; first < to; first += BLOCK_FRAMES) {
    loadLevels(grid, levels, first - context, scratch);
    grid.forward();
    for (let frame = first; frame < Math.min(to, first + BLOCK_FRAMES); frame++) {
      const outputs = grid.addressOf(depth, context + frame - first);
      grid.arena.kernels.toBytes(outputs, out.columns, BYTES_PER_LOGIT, EVEN_ODDS, scratch);
      out.data.set(grid.arena.bytes(scratch, out.columns), frame * out.columns);
    }
  }
}
