/** Row-major numbers. Plain data, so that it crosses between threads. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly data: Float32Array;
}

export const matrix = (rows: number, columns: number): Matrix => ({
  rows,
  columns,
  data: new Float32Array(rows * columns),
});

/** A matrix that every thread of the pool sees without a copy. */
export const sharedMatrix = (rows: number, columns: number): Matrix => ({
  rows,
  columns,
  data: new Float32Array(new SharedArrayBuffer(4 * rows * columns)),
});

export const rowOf = ({ columns, data }: Matrix, row: number): Float32Array =>
  data.subarray(row * columns, (row + 1) * columns);

export function pickRows(source: Matrix, rows: readonly number[]): Matrix {
  const picked = matrix(rows.length, source.columns);
  for (const [i, row] of rows.entries()) picked.data.set(rowOf(source, row), i * source.columns);
  return picked;
}

/** The kernels take sizes in whole SIMD vectors. */
export const roundUp = (count: number, multiple = 4): number => Math.ceil(count / multiple) * multiple;

export const sliceRows = ({ columns, data }: Matrix, from: number, to: number): Matrix => {
  const part = data.subarray(from * columns, to * columns);
  return { rows: part.length / columns, columns, data: part };
};
