import { type Matrix, roundUp } from './matrix.js';
import { Arena } from './wasm.js';

/** data ≈ activations × templates. An entry that starts at zero stays there, which is how a score masks them. */
export interface Factors {
  readonly activations: Matrix;
  readonly templates: Matrix;
}

function factorise(data: Matrix, start: Factors, rounds: number, learnsTemplates: boolean): Factors {
  const arena = new Arena();
  const [rows, parts, columns] = [data.rows, start.templates.rows, data.columns].map((size) => roundUp(size));
  const [input, activations, templates] = [data, start.activations, start.templates].map((m) => arena.putMatrix(m));
  const work = arena.zeros(rows * columns + parts * (rows + columns + 1));
  for (let round = 0; round < rounds; round++) {
    arena.kernels.updateActivations(input, activations, templates, rows, parts, columns, work);
    if (learnsTemplates) arena.kernels.updateTemplates(input, activations, templates, rows, parts, columns, work);
  }
  return {
    activations: arena.getMatrix(activations, data.rows, start.templates.rows),
    templates: arena.getMatrix(templates, start.templates.rows, data.columns),
  };
}

/** KL-NMF of both factors. */
export const learnFactors = (data: Matrix, start: Factors, rounds: number): Factors =>
  factorise(data, start, rounds, true);

/** KL-NMF with the templates fixed. */
export const fitActivations = (data: Matrix, start: Factors, rounds: number): Matrix =>
  factorise(data, start, rounds, false).activations;
