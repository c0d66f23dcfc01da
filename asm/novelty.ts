// Spectra are frames × bands, and `bands` is a multiple of 4.
import { addProduct, at, dot, log4 } from './simd';

/** Adds each band's sum of squares and sum of cubes to `squares` and `cubes`. */
export function bandLevels(spectra: usize, frames: i32, bands: i32, squares: usize, cubes: usize): void {
  for (let frame = 0; frame < frames; frame++) {
    for (let band = 0; band < bands; band += 4) {
      const x = v128.load(at(spectra, frame * bands + band)), square = f32x4.mul(x, x);
      v128.store(at(squares, band), f32x4.add(v128.load(at(squares, band)), square));
      v128.store(at(cubes, band), addProduct(v128.load(at(cubes, band)), square, x));
    }
  }
}

/**
 * SuperFlux (Böck and Widmer, 2013): the rise of log(1 + gain × amplitude) over the widened frame `lag` frames before,
 * summed under each of `groups` rows of weights. Writes groups × frames. `work` is (lag + 2) × (bands + 2) zeros.
 */
export function novelty(
  spectra: usize, frames: i32, bands: i32, gains: usize, lag: i32, weights: usize, groups: i32, work: usize, out: usize,
): void {
  const stride = bands + 2, rise = at(work, (lag + 1) * stride), zero = f32x4.splat(0), one = f32x4.splat(1);
  for (let frame = 0; frame < frames; frame++) {
    const now = at(work, ((frame + lag) % (lag + 1)) * stride), before = at(work, (frame % (lag + 1)) * stride);
    for (let band = 0; band < bands; band += 4) {
      const level = log4(addProduct(one, v128.load(at(spectra, frame * bands + band)), v128.load(at(gains, band))));
      const old = at(before, band);
      const widened = f32x4.pmax(f32x4.pmax(v128.load(old), v128.load(old, 4)), v128.load(old, 8));
      v128.store(at(now, band), level, 4);
      v128.store(at(rise, band), f32x4.pmax(zero, f32x4.sub(level, widened)));
    }
    for (let group = 0; group < groups; group++) {
      store<f32>(at(out, group * frames + frame), dot(rise, at(weights, group * bands), bands));
    }
  }
}
