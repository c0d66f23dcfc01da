// What the clock search follows: curves from the audio, and marks that say where the score expects each to be high.
import { type Matrix, rowOf, sharedMatrix } from '../../dsp/matrix.js';
import { drumFamily } from '../../score/drums.js';
import { isSoft } from '../../score/dynamics.js';
import type { Lane } from '../../score/lanes.js';
import { groupBy } from '../../stats.js';
import type { Features } from '../listen/features.js';
import { METHOD } from '../method.js';
import { playerOf } from '../pairing.js';
import { type Curve, drawCurve } from './curves.js';

/** A lane and the audio that may hold it. */
export interface Voice {
  readonly lane: Lane;
  readonly sources: readonly Features[];
}

export interface Mark {
  readonly quarter: number;
  /** 0 for an attack. A pitch earns its weight for each step that it lasts. */
  readonly quarters: number;
  readonly row: number;
  readonly weight: number;
  readonly isDrum: boolean;
  readonly fermata?: boolean;
}

export interface Guide {
  /** Rows × frames, from 0 to 1. */
  readonly curves: Matrix;
  readonly marks: readonly Mark[];
  /** For each row, the first of the voices that it is drawn for, and whether it shows attacks. */
  readonly rows: readonly { readonly voice: number; readonly isAttack: boolean }[];
}

type RowOf = (curve: Curve) => number;

function drumMarks(lane: Lane, rowFor: RowOf): Mark[] {
  const row = rowFor({ drum: drumFamily(lane.midi ?? 0) });
  return lane.notes.map((note) => {
    const weight = isSoft(note) ? METHOD.clock.softWeight : 1;
    return { quarter: note.quarter, quarters: 0, row, weight, isDrum: true, fermata: note.fermata };
  });
}

function pitchedMarks(lane: Lane, rowFor: RowOf): Mark[] {
  const player = playerOf(lane);
  const pitched = lane.notes.filter((note) => !note.dead);
  return [...groupBy(pitched.length ? pitched : lane.notes, (note) => note.quarter)].flatMap(([quarter, chord]) =>
    chord.flatMap(({ quarters, pitch, fermata }) => {
      const weight = 1 / Math.sqrt(chord.length);
      const start = { quarter, quarters: 0, row: rowFor({ player, pitch, isStart: true }), weight, isDrum: false };
      if (!quarters) return [start];
      const row = rowFor({ player, pitch, isStart: false });
      return [start, { ...start, quarters, row, weight: METHOD.clock.heldWeight * weight, fermata }];
    }),
  );
}

/** `lateSeconds` says, for each voice, how much later than the others its audio runs. */
export function buildGuide(voices: readonly Voice[], lateSeconds: readonly number[] = []): Guide {
  const sources = [...new Set(voices.flatMap((voice) => voice.sources))];
  const rows = new Map<string, { row: number; curve: Curve; voice: number }>();
  const marks = voices.flatMap(({ lane, sources: own }, voice) => {
    const where = own.map((source) => sources.indexOf(source)).join();
    const rowFor: RowOf = (curve) => {
      const key = `${where} ${Object.values(curve)}`;
      const entry = rows.get(key) ?? { row: rows.size, curve, voice };
      rows.set(key, entry);
      return entry.row;
    };
    return lane.midi === undefined ? pitchedMarks(lane, rowFor) : drumMarks(lane, rowFor);
  });

  const { framesPerSecond } = METHOD.clock;
  const curves = sharedMatrix(rows.size, Math.ceil(Math.max(...sources.map((own) => own.toSeconds)) * framesPerSecond));
  for (const { row, curve, voice } of rows.values()) {
    const [values, late] = [rowOf(curves, row), Math.round((lateSeconds[voice] ?? 0) * framesPerSecond)];
    for (const source of voices[voice].sources) drawCurve(source, curve, values);
    if (late > 0) values.copyWithin(0, late).fill(0, -late);
    if (late < 0) values.copyWithin(-late, 0).fill(0, 0, -late);
  }
  return {
    curves,
    marks,
    rows: [...rows.values()].map(({ voice, curve }) => ({ voice, isAttack: 'drum' in curve || curve.isStart })),
  };
}
