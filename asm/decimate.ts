import { at, dot } from './simd';

/** Filters with `tapCount` taps, a multiple of 4, and keeps every `factor`th sample: `count` of them. */
export function decimate(samples: usize, taps: usize, tapCount: i32, factor: i32, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) store<f32>(at(out, i), dot(at(samples, i * factor), taps, tapCount));
}
