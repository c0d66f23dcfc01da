// Matrices are row-major, and the length of every row is a multiple of 4.
import { addProduct, at } from './simd';

/** target += scale × source, over `count` numbers. */
export function addScaled(target: usize, source: usize, scale: f32, count: i32): void {
  const factor = f32x4.splat(scale);
  for (let i = 0; i < count; i += 4) {
    v128.store(at(target, i), addProduct(v128.load(at(target, i)), v128.load(at(source, i)), factor));
  }
}

/** Writes the columns × rows transpose. */
export function transpose(matrix: usize, rows: i32, columns: i32, out: usize): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      store<f32>(at(out, column * rows + row), load<f32>(at(matrix, row * columns + column)));
    }
  }
}

/** out = a × b, for a of rows × inner and b of inner × columns. `rows` is a multiple of 4 too. */
export function multiply(a: usize, b: usize, rows: i32, inner: i32, columns: i32, out: usize): void {
  const aRow = <usize>inner << 2, bRow = <usize>columns << 2;
  for (let row = 0; row < rows; row += 4) {
    for (let column = 0; column < columns; column += 8) {
      // A block of 4 × 8 stays in registers. The last block of an odd width repeats its first half.
      const second: usize = column + 8 <= columns ? 16 : 0;
      let s0 = f32x4.splat(0), s1 = s0, s2 = s0, s3 = s0, t0 = s0, t1 = s0, t2 = s0, t3 = s0;
      let left = at(a, row * inner), right = at(b, column);
      for (const end = left + aRow; left < end; left += 4, right += bRow) {
        const u = v128.load(right), v = v128.load(right + second);
        let x = v128.load32_splat(left);
        s0 = addProduct(s0, x, u);
        t0 = addProduct(t0, x, v);
        x = v128.load32_splat(left + aRow);
        s1 = addProduct(s1, x, u);
        t1 = addProduct(t1, x, v);
        x = v128.load32_splat(left + 2 * aRow);
        s2 = addProduct(s2, x, u);
        t2 = addProduct(t2, x, v);
        x = v128.load32_splat(left + 3 * aRow);
        s3 = addProduct(s3, x, u);
        t3 = addProduct(t3, x, v);
      }
      const cell = at(out, row * columns + column);
      v128.store(cell, s0);
      v128.store(cell + second, t0);
      v128.store(cell + bRow, s1);
      v128.store(cell + bRow + second, t1);
      v128.store(cell + 2 * bRow, s2);
      v128.store(cell + 2 * bRow + second, t2);
      v128.store(cell + 3 * bRow, s3);
      v128.store(cell + 3 * bRow + second, t3);
    }
  }
}
