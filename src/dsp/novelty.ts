// Spectra are frames × bands, with a multiple of 4 bands.
import { range } from '../stats.js';
import { type Matrix, rowOf, sharedMatrix, sliceRows } from './matrix.js';
import { Arena } from './wasm.js';

/** Frames handed to a kernel at once: few enough to stay in the processor's cache. */
const BLOCK_FRAMES = 1024;

/** How loud each band is when it sounds: its energy-weighted mean, which added silence does not change. */
export function bandLevels(spectra: Matrix | readonly Matrix[]): Float32Array {
  const pieces = [spectra].flat();
  const [{ columns }] = pieces;
  const blocks = pieces.flatMap((piece) =>
    range(Math.ceil(piece.rows / BLOCK_FRAMES)).map((i) => sliceRows(piece, i * BLOCK_FRAMES, (i + 1) * BLOCK_FRAMES)),
  );
  const [squares, cubes] = [new Float64Array(columns), new Float64Array(columns)];
  for (const { data: block } of blocks) {
    const arena = new Arena();
    const [input, sums] = [arena.put(block), arena.zeros(2 * columns)];
    arena.kernels.bandLevels(input, block.length / columns, columns, sums, sums + 4 * columns);
    const result = arena.floats(sums, 2 * columns);
    for (let band = 0; band < columns; band++) {
      squares[band] += result[band];
      cubes[band] += result[columns + band];
    }
  }
  return Float32Array.from(cubes, (cube, band) => (squares[band] ? cube / squares[band] : 0));
}

/**
 * Groups × frames: the rise of log(1 + gain × amplitude) over `lagFrames`, summed under each row of `weights`.
 * Silence is taken to come before the first frame.
 */
export function novelty(spectra: Matrix, gains: Float32Array, lagFrames: number, weights: Matrix): Matrix {
  const { rows: frames, columns: bands } = spectra;
  const result = sharedMatrix(weights.rows, frames);
  for (let from = 0; from < frames; from += BLOCK_FRAMES) {
    const arena = new Arena();
    const lead = Math.min(from, lagFrames);
    const count = lead + Math.min(BLOCK_FRAMES, frames - from);
    const input = arena.put(spectra.data.subarray((from - lead) * bands, (from - lead + count) * bands));
    const [work, out] = [arena.zeros((lagFrames + 2) * (bands + 2)), arena.zeros(weights.rows * count)];
    arena.kernels.novelty(
      input,
      count,
      bands,
      arena.put(gains),
      lagFrames,
      arena.put(weights.data),
      weights.rows,
      work,
      out,
    );
    for (let group = 0; group < weights.rows; group++) {
      rowOf(result, group).set(arena.floats(out + 4 * (group * count + lead), count - lead), from);
    }
  }
  return result;
}
