// A layer in 16-bit fixed point, for whole recordings. One instruction does eight products where floats do four.

@inline function addPairs(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

@inline function storeCell(cell: usize, low: v128, high: v128, shift: i32, least: v128): void {
  v128.store(cell, i16x8.max_s(least, i16x8.narrow_i32x4_s(i32x4.shr_s(low, shift), i32x4.shr_s(high, shift))));
}

/**
 * As `convolve`, with `outputs` a multiple of 8. Values are i16 and biases i32. The weights of two neighbouring inputs lie
 * side by side for each output. `tapsI32` holds each tap's byte offset, and each sum is shifted right by `shift`.
 */
export function convolveFixed(
  input: usize, inputs: i32, tapsI32: usize, taps: i32, weights: usize, biasI32: usize, outputs: i32, shift: i32, floor: i32, cells: i32, out: usize,
): void {
  const inRow = <usize>inputs << 1, outRow = <usize>outputs << 1, pairRow = <usize>outputs << 2;
  const least = i16x8.splat(<i16>floor), lastTap = tapsI32 + (<usize>taps << 2);
  for (let cell: usize = 0; cell < <usize>cells; cell += 4) {
    for (let column: usize = 0; column < pairRow; column += 32) {
      let s0 = v128.load(biasI32 + column), s1 = s0, s2 = s0, s3 = s0;
      let t0 = v128.load(biasI32 + column, 16), t1 = t0, t2 = t0, t3 = t0, right = weights + column;
      for (let tap = tapsI32; tap < lastTap; tap += 4) {
        let left = input + cell * inRow + load<i32>(tap);
        for (const end = left + inRow; left < end; left += 4, right += pairRow) {
          const u = v128.load(right), v = v128.load(right, 16);
          let x = v128.load32_splat(left);
          s0 = addPairs(s0, x, u);
          t0 = addPairs(t0, x, v);
          x = v128.load32_splat(left + inRow);
          s1 = addPairs(s1, x, u);
          t1 = addPairs(t1, x, v);
          x = v128.load32_splat(left + 2 * inRow);
          s2 = addPairs(s2, x, u);
          t2 = addPairs(t2, x, v);
          x = v128.load32_splat(left + 3 * inRow);
          s3 = addPairs(s3, x, u);
          t3 = addPairs(t3, x, v);
        }
      }
      const first = out + cell * outRow + (column >> 1);
      storeCell(first, s0, t0, shift, least);
      storeCell(first + outRow, s1, t1, shift, least);
      storeCell(first + 2 * outRow, s2, t2, shift, least);
      storeCell(first + 3 * outRow, s3, t3, shift, least);
    }
  }
}

/** Writes bytes as i16, times `scale`, which is under 8. `count` is a multiple of 8. */
export function widenBytes(bytesU8: usize, count: i32, scale: f32, outI16: usize): void {
  const factor = i16x8.splat(<i16>nearest(scale * 4096));
  for (let i = 0; i < count; i += 8) {
    v128.store(outI16 + 2 * i, i16x8.q15mulr_sat_s(i16x8.shl(v128.load8x8_u(bytesU8 + i), 3), factor));
  }
}

/** Writes `zero` plus each i16 shifted right, rounded and held to a byte. `count` is a multiple of 8. */
export function narrowToBytes(valuesI16: usize, count: i32, shift: i32, zero: i32, outU8: usize): void {
  for (let i = 0; i < count; i += 8) {
    const rounded = i16x8.shr_s(i16x8.add_sat_s(v128.load(valuesI16 + 2 * i), i16x8.splat(<i16>((<i32>1) << (shift - 1)))), shift);
    const moved = i16x8.add(rounded, i16x8.splat(<i16>zero));
    v128.store64_lane(outU8 + i, i8x16.narrow_i16x8_u(moved, moved), 0);
  }
}
