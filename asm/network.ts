// The layers of a small convolutional network, and the bytes that its inputs and outputs are kept in.
import { addProducts } from './matrix';
import { addProduct, at, log4 } from './simd';

/**
 * One layer over `cells` neighbouring cells, a multiple of 4: its bias, plus each tap's input times that tap's weights,
 * and no less than `floor`. `tapsI32` are the segments of addProducts.
 */
export function convolve(
  input: usize, inputs: i32, tapsI32: usize, taps: i32, weights: usize, bias: usize, outputs: i32, floor: f32, cells: i32, out: usize,
): void {
  for (let cell = 0; cell < cells; cell++) {
    for (let i = 0; i < outputs; i += 4) v128.store(at(out, cell * outputs + i), v128.load(at(bias, i)));
  }
  addProducts(input, <usize>inputs << 2, 4, weights, tapsI32, taps, inputs, cells, outputs, out);
  const least = f32x4.splat(floor);
  for (let i = 0; i < cells * outputs; i += 4) v128.store(at(out, i), f32x4.pmax(v128.load(at(out, i)), least));
}

/** Zeroes each gradient whose value a rectifier cut off, and adds the cells' gradients to `sums`. */
export function passWhereActive(gradients: usize, values: usize, floor: f32, cells: i32, channels: i32, sums: usize): void {
  const least = f32x4.splat(floor);
  for (let cell = 0; cell < cells; cell++) {
    for (let channel = 0, i = cell * channels; channel < channels; channel += 4, i += 4) {
      const passed = v128.and(v128.load(at(gradients, i)), f32x4.gt(v128.load(at(values, i)), least));
      v128.store(at(gradients, i), passed);
      v128.store(at(sums, channel), f32x4.add(v128.load(at(sums, channel)), passed));
    }
  }
}

/** In place: log(1 + gain × amplitude), with one gain for each frame. `bands` is a multiple of 4. */
export function compress(spectra: usize, frames: i32, bands: i32, gains: usize): void {
  for (let frame = 0; frame < frames; frame++) {
    const gain = v128.load32_splat(at(gains, frame));
    for (let i = frame * bands; i < (frame + 1) * bands; i += 4) {
      v128.store(at(spectra, i), log4(addProduct(f32x4.splat(1), v128.load(at(spectra, i)), gain)));
    }
  }
}

/** Writes zero + scale × value, rounded and held to a byte. `count` is a multiple of 4. */
export function toBytes(values: usize, count: i32, scale: f32, zero: f32, outU8: usize): void {
  for (let i = 0; i < count; i += 4) {
    const scaled = addProduct(f32x4.splat(zero + 0.5), v128.load(at(values, i)), f32x4.splat(scale));
    const whole = i32x4.trunc_sat_f32x4_s(scaled), shorts = i16x8.narrow_i32x4_s(whole, whole);
    v128.store32_lane(outU8 + i, i8x16.narrow_i16x8_u(shorts, shorts), 0);
  }
}
