// What the clock search follows: curves from the audio, and marks that say where the score expects each to be high.
import { type Matrix, rowOf, sharedMatrix } from '../../dsp/matrix.js';
import { type DrumFamily, drumFamily } from '../../score/drums.js';
import type { Note } from '../../score/ir.js';
import type { Lane } from '../../score/lanes.js';
import { groupBy, sum } from '../../stats.js';
import { isSoft } from '../drums/kit.js';
import type { Features } from '../features.js';
import { METHOD } from '../method.js';
import { REGISTER } from '../onsets.js';
import { type PianoRoll, strengthsOf } from '../pitched/piano-roll.js';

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
  /** The frames of the clearer onsets: where a chance control cuts the audio. */
  readonly cuts: readonly number[];
  /** Scales the cost of waits and skips at bar lines. */
  readonly jumpShare?: number;
}

/** An attack curve mixes registers of sharp and loud novelty, and is half-way up at `knee` times its own level. */
interface Ear {
  readonly sharp: Partial<Record<keyof typeof REGISTER, number>>;
  readonly loud: Partial<Record<keyof typeof REGISTER, number>>;
  readonly knee: number;
}

const EARS = {
  kick: { sharp: {}, loud: { low: 1 }, knee: 0.5 },
  snare: { sharp: {}, loud: { body: 1, middle: 1 }, knee: 0.5 },
  tom: { sharp: {}, loud: { low: 1, body: 1 }, knee: 0.4 },
  cymbal: { sharp: { high: 1 }, loud: {}, knee: 0.3 },
  any: { sharp: { low: 0.5, body: 1, middle: 1, high: 0.5 }, loud: {}, knee: 0.4 },
} satisfies Record<string, Ear>;
type Sound = keyof typeof EARS | number;

const { framesPerSecond } = METHOD.clock;
const FINE_FRAMES = METHOD.spectra.framesPerSecond / framesPerSecond;
/** An attack counts for less as it lies further off, and for nothing at 35 ms. */
const REACH = 7;

function drumSound(note: Note): Sound {
  const family: DrumFamily = drumFamily(note.pitch);
  if (family === 'kick') return family;
  if (family === 'snare' || family === 'tom') return isSoft(note) || note.pitch === 37 ? 'any' : family;
  return family === 'percussion' ? 'any' : 'cymbal';
}

function drawAttacks(features: Features, { knee, ...mixes }: Ear, curve: Float32Array): void {
  const mixed = new Float32Array(features.sharp.columns);
  for (const kind of ['sharp', 'loud'] as const) {
    for (const [register, weight] of Object.entries(mixes[kind])) {
      const row = rowOf(features[kind], REGISTER[register as keyof typeof REGISTER]);
      for (let i = 0; i < mixed.length; i++) mixed[i] += weight * row[i];
    }
  }
  let [squares, cubes] = [0, 0];
  for (let i = 0; i < mixed.length; i++) {
    squares += mixed[i] * mixed[i];
    cubes += mixed[i] * mixed[i] * mixed[i];
  }
  const half = Math.max(0.02, (knee * cubes) / (squares || 1)) ** 2;
  for (let i = 0; i < mixed.length; i++) {
    if ((i > 0 && mixed[i] < mixed[i - 1]) || mixed[i] <= (i + 1 < mixed.length ? mixed[i + 1] : 0)) continue;
    const height = (mixed[i] * mixed[i]) / (mixed[i] * mixed[i] + half);
    for (let frame = Math.max(0, Math.ceil((i - REACH) / FINE_FRAMES)); frame * FINE_FRAMES < i + REACH; frame++) {
      const away = (frame * FINE_FRAMES - i) / REACH;
      const value = height * (1 - away * away);
      if (value > curve[frame]) curve[frame] = value;
    }
  }
}

/** The octaves count for a little, so that a track written in the wrong one is still placed. */
function drawPitch(roll: PianoRoll, pitch: number, curve: Float32Array): void {
  const values = new Float32Array(roll.strongest.length + 1);
  for (const octave of [-12, 0, 12]) {
    const [row, weight] = [strengthsOf(roll, pitch + octave) ?? [], octave ? 0.35 : 1];
    for (let i = 0; i < row.length; i++)
      values[i] = Math.max(values[i], (weight * row[i]) / (roll.strongest[i] + 0.05));
  }
  for (let i = 0; i < values.length; i++) values[i] = (values[i] * values[i]) / (values[i] * values[i] + 0.1);
  const rollFrames = METHOD.pitch.framesPerSecond / framesPerSecond;
  for (let frame = 0; frame * rollFrames < values.length - 1; frame++) {
    const value = (values[Math.floor(frame * rollFrames)] + values[Math.ceil(frame * rollFrames)]) / 2;
    if (value > curve[frame]) curve[frame] = value;
  }
}

type RowOf = (sound: Sound) => number;

function drumMarks(lane: Lane, rowFor: RowOf): Mark[] {
  return lane.notes.map((note) => {
    const weight = isSoft(note) ? 0.3 : 1;
    return {
      quarter: note.quarter,
      quarters: 0,
      row: rowFor(drumSound(note)),
      weight,
      isDrum: true,
      fermata: note.fermata,
    };
  });
}

function pitchedMarks(lane: Lane, rowFor: RowOf): Mark[] {
  return [...groupBy(lane.notes, (note) => note.quarter)].flatMap(([quarter, chord]) => [
    { quarter, quarters: 0, row: rowFor('any'), weight: METHOD.clock.attackWeight, isDrum: false },
    ...chord
      .filter((note) => !note.dead && note.quarters > 0)
      .map(({ quarters, pitch, fermata }) => ({
        quarter,
        quarters,
        row: rowFor(pitch),
        weight: 1 / Math.sqrt(chord.length),
        isDrum: false,
        fermata,
      })),
  ]);
}

function cutsOf(sources: readonly Features[]): number[] {
  const frames = sources.flatMap(({ onsets }) => {
    const typical = sum(onsets.strengths.map((strength) => strength ** 2)) / sum(onsets.strengths);
    return [...onsets.seconds]
      .filter((_, i) => onsets.strengths[i] > 0.25 * typical)
      .map((at) => Math.round(at * framesPerSecond));
  });
  return frames.sort((a, b) => a - b);
}

export function buildGuide(voices: readonly Voice[]): Guide {
  const sources = [...new Set(voices.flatMap((voice) => voice.sources))];
  const rows = new Map<string, { row: number; sound: Sound; sources: readonly Features[] }>();
  const marks = voices.flatMap(({ lane, sources: own }) => {
    const where = own.map((source) => sources.indexOf(source)).join();
    const rowFor: RowOf = (sound) => {
      const entry = rows.get(`${where} ${sound}`) ?? { row: rows.size, sound, sources: own };
      rows.set(`${where} ${sound}`, entry);
      return entry.row;
    };
    return lane.midi === undefined ? pitchedMarks(lane, rowFor) : drumMarks(lane, rowFor);
  });

  const curves = sharedMatrix(
    rows.size,
    Math.ceil(Math.max(...sources.map((source) => source.seconds)) * framesPerSecond),
  );
  for (const { row, sound, sources: own } of rows.values()) {
    for (const source of own) {
      if (typeof sound === 'string') drawAttacks(source, EARS[sound], rowOf(curves, row));
      else if (source.roll) drawPitch(source.roll, sound, rowOf(curves, row));
    }
  }
  return { curves, marks, cuts: cutsOf(sources) };
}
