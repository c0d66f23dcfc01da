import { fft } from './fft';
import { addProduct, at } from './simd';

/** Windows four frames and transposes them, so that each pair of samples becomes one complex point. */
function gatherFrames(samples: usize, startsI32: usize, window: usize, size: i32, data: usize): void {
  const a = at(samples, load<i32>(startsI32)), b = at(samples, load<i32>(startsI32, 4));
  const c = at(samples, load<i32>(startsI32, 8)), d = at(samples, load<i32>(startsI32, 12));
  for (let byte: usize = 0; byte < <usize>size << 2; byte += 16) {
    const w = v128.load(window + byte), out = data + (byte << 2);
    const wa = f32x4.mul(v128.load(a + byte), w), wb = f32x4.mul(v128.load(b + byte), w);
    const wc = f32x4.mul(v128.load(c + byte), w), wd = f32x4.mul(v128.load(d + byte), w);
    const abLow = f32x4.shuffle(wa, wb, 0, 4, 1, 5), abHigh = f32x4.shuffle(wa, wb, 2, 6, 3, 7);
    const cdLow = f32x4.shuffle(wc, wd, 0, 4, 1, 5), cdHigh = f32x4.shuffle(wc, wd, 2, 6, 3, 7);
    v128.store(out, f32x4.shuffle(abLow, cdLow, 0, 1, 4, 5));
    v128.store(out, f32x4.shuffle(abLow, cdLow, 2, 3, 6, 7), 16);
    v128.store(out, f32x4.shuffle(abHigh, cdHigh, 0, 1, 4, 5), 32);
    v128.store(out, f32x4.shuffle(abHigh, cdHigh, 2, 3, 6, 7), 48);
  }
}

/** Untangles the half-size complex transform into the power of bins 0 to `points` of the real one, two bins a step. */
function realPower(data: usize, points: i32, twiddles: usize, reversedI32: usize, power: usize): void {
  const quarter = f32x4.splat(0.25);
  for (let k = 0; k <= points >> 1; k++) {
    const z = data + (<usize>load<i32>(at(reversedI32, k)) << 5);
    const mirror = data + (<usize>load<i32>(at(reversedI32, (points - k) & (points - 1))) << 5);
    const zRe = v128.load(z), zIm = v128.load(z, 16), mRe = v128.load(mirror), mIm = v128.load(mirror, 16);
    const evenRe = f32x4.add(zRe, mRe), evenIm = f32x4.sub(zIm, mIm);
    const oddRe = f32x4.add(zIm, mIm), oddIm = f32x4.sub(mRe, zRe);
    const cos = v128.load32_splat(at(twiddles, 2 * k)), sin = v128.load32_splat(at(twiddles, 2 * k), 4);
    const turnedRe = f32x4.sub(f32x4.mul(oddRe, cos), f32x4.mul(oddIm, sin));
    const turnedIm = addProduct(f32x4.mul(oddRe, sin), oddIm, cos);
    const lowRe = f32x4.add(evenRe, turnedRe), lowIm = f32x4.add(evenIm, turnedIm);
    const highRe = f32x4.sub(evenRe, turnedRe), highIm = f32x4.sub(evenIm, turnedIm);
    v128.store(at(power, 4 * k), f32x4.mul(quarter, addProduct(f32x4.mul(lowRe, lowRe), lowIm, lowIm)));
    v128.store(at(power, 4 * (points - k)), f32x4.mul(quarter, addProduct(f32x4.mul(highRe, highRe), highIm, highIm)));
  }
}

/**
 * Writes `frames` × `bands` amplitudes: the root of each band's weighted power. `frames` is a multiple of 4.
 * `spansI32` holds each band's first bin and bin count, and `work` has room for 6 × size + 4 numbers.
 */
export function stftBands(
  samples: usize, startsI32: usize, frames: i32, size: i32, window: usize, twiddles: usize, reversedI32: usize,
  spansI32: usize, weights: usize, bands: i32, work: usize, out: usize,
): void {
  const points = size >> 1, power = at(work, 4 * size);
  for (let frame = 0; frame < frames; frame += 4) {
    gatherFrames(samples, at(startsI32, frame), window, size, work);
    fft(work, points, twiddles);
    realPower(work, points, twiddles, reversedI32, power);
    let weight = weights;
    for (let band = 0; band < bands; band++) {
      let bin = at(power, 4 * load<i32>(at(spansI32, 2 * band))), sum = f32x4.splat(0);
      for (let left = load<i32>(at(spansI32, 2 * band), 4); left > 0; left--, bin += 16, weight += 4) {
        sum = addProduct(sum, v128.load(bin), v128.load32_splat(weight));
      }
      const amplitude = f32x4.sqrt(sum), cell = at(out, frame * bands + band);
      v128.store32_lane(cell, amplitude, 0);
      v128.store32_lane(at(cell, bands), amplitude, 1);
      v128.store32_lane(at(cell, 2 * bands), amplitude, 2);
      v128.store32_lane(at(cell, 3 * bands), amplitude, 3);
    }
  }
}
