/** The address of the `index`th 32-bit number. */
@inline export function at(base: usize, index: i32): usize {
  return base + (<usize>index << 2);
}

@inline export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

@inline export function sumLanes(v: v128): f32 {
  return f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1) + (f32x4.extract_lane(v, 2) + f32x4.extract_lane(v, 3));
}

/** `count` is a multiple of 4. */
@inline export function dot(a: usize, b: usize, count: i32): f32 {
  let even = f32x4.splat(0), odd = even, i = 0;
  for (; i + 8 <= count; i += 8) {
    even = addProduct(even, v128.load(at(a, i)), v128.load(at(b, i)));
    odd = addProduct(odd, v128.load(at(a, i), 16), v128.load(at(b, i), 16));
  }
  if (i < count) even = addProduct(even, v128.load(at(a, i)), v128.load(at(b, i)));
  return sumLanes(f32x4.add(even, odd));
}

/** Natural logarithm of positive numbers, within 2e-5: the exponent, plus the atanh series of the mantissa. */
@inline export function log4(x: v128): v128 {
  const one = f32x4.splat(1);
  const exponent = f32x4.convert_i32x4_s(i32x4.sub(i32x4.shr_u(x, 23), i32x4.splat(127)));
  const mantissa = v128.or(v128.and(x, i32x4.splat(0x007fffff)), one);
  const z = f32x4.div(f32x4.sub(mantissa, one), f32x4.add(mantissa, one));
  const z2 = f32x4.mul(z, z);
  let series = addProduct(f32x4.splat(2.0 / 5), z2, f32x4.splat(2.0 / 7));
  series = addProduct(f32x4.splat(2.0 / 3), z2, series);
  series = addProduct(f32x4.splat(2), z2, series);
  return addProduct(f32x4.mul(z, series), exponent, f32x4.splat(0.69314718));
}

/** e to the power of numbers up to 0, within 1e-5 of the result: a power of two times a Taylor series. */
@inline export function exp4(x: v128): v128 {
  const clamped = f32x4.pmax(x, f32x4.splat(-30));
  const twos = f32x4.nearest(f32x4.mul(clamped, f32x4.splat(1.44269504)));
  const rest = addProduct(clamped, twos, f32x4.splat(-0.69314718));
  let series = addProduct(f32x4.splat(1.0 / 24), rest, f32x4.splat(1.0 / 120));
  series = addProduct(f32x4.splat(1.0 / 6), rest, series);
  series = addProduct(f32x4.splat(0.5), rest, series);
  series = addProduct(f32x4.splat(1), rest, series);
  series = addProduct(f32x4.splat(1), rest, series);
  return f32x4.mul(series, i32x4.shl(i32x4.add(i32x4.trunc_sat_f32x4_s(twos), i32x4.splat(127)), 23));
}
