// Multiplicative updates for KL-NMF (Lee and Seung, 2001): data ≈ activations × templates.
// data is rows × columns, activations rows × parts, templates parts × columns; all three sizes are multiples of 4.
// `work` has room for rows × columns + parts × (rows + columns + 1) numbers.
import { multiply, transpose } from './matrix';
import { at } from './simd';

// Keeps quotients finite, and keeps dying numbers out of the slow subnormal range.
const TINY: f32 = 1e-9;

function dataOverModel(data: usize, activations: usize, templates: usize, rows: i32, parts: i32, columns: i32, out: usize): void {
  multiply(activations, templates, rows, parts, columns, out);
  for (let i = 0; i < rows * columns; i += 4) {
    v128.store(at(out, i), f32x4.div(v128.load(at(data, i)), f32x4.add(v128.load(at(out, i)), f32x4.splat(TINY))));
  }
}

function sumColumns(matrix: usize, rows: i32, columns: i32, out: usize): void {
  for (let column = 0; column < columns; column += 4) {
    let sum = f32x4.splat(TINY);
    for (let row = 0; row < rows; row++) sum = f32x4.add(sum, v128.load(at(matrix, row * columns + column)));
    v128.store(at(out, column), sum);
  }
}

@inline function scaleBy(cell: usize, numerator: v128, denominator: v128): void {
  const scaled = f32x4.mul(v128.load(cell), f32x4.div(numerator, denominator));
  v128.store(cell, v128.and(scaled, f32x4.gt(scaled, f32x4.splat(TINY))));
}

export function updateActivations(
  data: usize, activations: usize, templates: usize, rows: i32, parts: i32, columns: i32, work: usize,
): void {
  const turned = at(work, rows * columns), numerators = at(turned, parts * columns), sums = at(numerators, rows * parts);
  dataOverModel(data, activations, templates, rows, parts, columns, work);
  transpose(templates, parts, columns, turned);
  multiply(work, turned, rows, columns, parts, numerators);
  sumColumns(turned, columns, parts, sums);
  for (let row = 0; row < rows; row++) {
    for (let part = 0, i = row * parts; part < parts; part += 4, i += 4) {
      scaleBy(at(activations, i), v128.load(at(numerators, i)), v128.load(at(sums, part)));
    }
  }
}

export function updateTemplates(
  data: usize, activations: usize, templates: usize, rows: i32, parts: i32, columns: i32, work: usize,
): void {
  const turned = at(work, rows * columns), numerators = at(turned, parts * rows), sums = at(numerators, parts * columns);
  dataOverModel(data, activations, templates, rows, parts, columns, work);
  transpose(activations, rows, parts, turned);
  multiply(turned, work, parts, rows, columns, numerators);
  sumColumns(activations, rows, parts, sums);
  for (let part = 0; part < parts; part++) {
    for (let i = part * columns; i < (part + 1) * columns; i += 4) {
      scaleBy(at(templates, i), v128.load(at(numerators, i)), v128.load32_splat(at(sums, part)));
    }
  }
}
