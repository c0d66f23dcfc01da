// A long recording through a network. Its spectra and the network's outputs are kept as bytes, a quarter of the size.

import { FixedGrid, VALUE_BITS } from './fixed-grid.js';
import { type Matrix, sliceRows } from './matrix.js';
import { contextOf, type Network } from './network.js';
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

/** By a byte of level: the amplitude, times the gain that it was compressed with. */
export const AMPLITUDE: Float32Array = Float32Array.from({ length: 256 }, (_, byte) =>
  Math.expm1(byte / BYTES_PER_NEPER),
);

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

function isUnchanging({ rows, columns, data }: Bytes, from: number, to: number): boolean {
  const [earlier, later] = [0, 1].map((by) => data.subarray((from + by) * columns, (to - 1 + by) * columns));
  return from >= 0 && to <= rows && Buffer.compare(earlier, later) === 0;
}

/** Writes the network's outputs for the frames from `from` to `to`. They do not depend on how a recording is split up. */
export function activate(network: Network, levels: Bytes, out: Bytes, from: number, to: number): void {
  const context = contextOf(network.shape);
  const grid = new FixedGrid(network, Math.min(BLOCK_FRAMES, to - from) + 2 * context);
  const { arena } = grid;
  const scratch = arena.zeros(Math.max(levels.columns, out.columns));
  const bytes = arena.bytes(scratch, Math.max(levels.columns, out.columns));
  for (let first = from; first < to; first += BLOCK_FRAMES) {
    const last = Math.min(to, first + BLOCK_FRAMES);
    // A stem is silent for minutes on end, and every frame of a silence gives the same outputs.
    const isStill = isUnchanging(levels, first - context, last + context);
    const frames = 2 * context + (isStill ? 1 : last - first);
    for (let frame = 0, at = first - context; frame < frames; frame++, at++) {
      // Silence lies beyond the recording's ends.
      if (at >= 0 && at < levels.rows) bytes.set(levels.data.subarray(at * levels.columns, (at + 1) * levels.columns));
      else bytes.fill(0);
      arena.kernels.widenBytes(scratch, levels.columns, INPUT_PER_BYTE * 2 ** VALUE_BITS, grid.inputAt(frame));
    }
    grid.forward(frames);
    for (let frame = first; frame < last; frame++) {
      const outputs = grid.outputAt(context + (isStill ? 0 : frame - first));
      arena.kernels.narrowToBytes(outputs, out.columns, VALUE_BITS - Math.log2(BYTES_PER_LOGIT), EVEN_ODDS, scratch);
      out.data.set(bytes.subarray(0, out.columns), frame * out.columns);
    }
  }
}
