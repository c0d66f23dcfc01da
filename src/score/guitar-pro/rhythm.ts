// Positions in a bar, as note values. Each quarter of the bar is divided evenly, in the simplest way that fits.

/** A note value, such as a dotted eighth or one sixteenth of a triplet. */
export interface Value {
  readonly quarter: number;
  /** 4 for a quarter note, 8 for an eighth. */
  readonly duration: number;
  readonly dots: number;
  readonly tuplet?: readonly [notes: number, inTheTimeOf: number];
}

/** The unit of time in alphaTab's model and its synthesiser. */
export const MODEL_TICKS_PER_QUARTER = 960;

const PLAIN = [1, 2, 4, 3, 8, 6, 16, 12];
const DIVISIONS = [...PLAIN, 5, 10, 7, 9, 32, 24, 11, 13, 14, 15, 18, 20, 28, 36, 40, 48, 56, 64, 96];
/** A tick of the coarsest MIDI files that hold tuplets well. */
const TOLERANCE_QUARTERS = 1 / 400;
const EPSILON = 1e-6;

export interface Grid {
  snap(quarter: number): number;
  /** The shortest step at a position. */
  step(quarter: number): number;
  /** Values that fill the time between two snapped positions. */
  values(from: number, to: number): Value[];
}

/** A grid that holds every onset exactly, and the ends where they are simple. Undefined when none does. */
export function gridFor(onsets: readonly number[], ends: readonly number[]): Grid | undefined {
  const cellOf = (quarter: number): number => Math.floor(quarter + EPSILON);
  const fits = (quarters: readonly number[], cell: number, division: number): boolean =>
    quarters.every((q) => cellOf(q) !== cell || Math.abs(q - Math.round(q * division) / division) < TOLERANCE_QUARTERS);
  const divisions = new Map<number, number>();
  for (const cell of new Set([...onsets, ...ends].map(cellOf))) {
    const holding = DIVISIONS.filter((n) => fits(onsets, cell, n));
    if (holding.length === 0) return undefined;
    const holdsEnds = holding.find((n) => (PLAIN.includes(n) || n === holding[0]) && fits(ends, cell, n));
    divisions.set(cell, holdsEnds ?? (holding[0] <= 2 ? 4 : holding[0]));
  }
  const divisionAt = (quarter: number): number => divisions.get(cellOf(quarter)) ?? 1;
  return {
    snap: (quarter) => Math.round(quarter * divisionAt(quarter)) / divisionAt(quarter),
    step: (quarter) => 1 / divisionAt(quarter),
    values(from, to) {
      const values: Value[] = [];
      for (let quarter = from; quarter < to - EPSILON; ) {
        const spansCells = Math.abs(quarter - cellOf(quarter)) < EPSILON && to - quarter > 1 - EPSILON;
        const tuplet = spansCells ? undefined : tupletOf(divisionAt(quarter));
        const wholeCells = tupletOf(divisionAt(to)) ? cellOf(to) : to;
        const room = (spansCells ? wholeCells : Math.min(to, cellOf(quarter) + 1)) - quarter;
        const scale = tuplet ? tuplet[1] / tuplet[0] : 1;
        const plain = Math.min(4, 2 ** Math.floor(Math.log2(room / scale) + EPSILON));
        const dots = room / scale > 1.5 * plain - EPSILON && plain < 4 ? 1 : 0;
        values.push({ quarter, duration: 4 / plain, dots, tuplet });
        quarter += plain * (dots ? 1.5 : 1) * scale;
      }
      return values;
    },
  };
}

function tupletOf(division: number): Value['tuplet'] {
  const odd = division / (division & -division);
  return odd === 1 ? undefined : [odd, 2 ** Math.floor(Math.log2(odd))];
}
