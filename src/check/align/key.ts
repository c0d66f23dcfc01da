// Tracks that are written in another key, found before there is a clock.
import { PROBABILITY } from '../../dsp/activations.js';
import type { Note } from '../../score/ir.js';
import { bestOf, groupBy, range, sumOf } from '../../stats.js';
import type { PitchFeatures } from '../listen/features.js';
import { PITCH_OUTPUTS, PITCHES, type Player, STARTS } from '../listen/networks.js';
import { LOWEST_PITCH } from '../listen/pitch-spectra.js';
import { playerOf } from '../pairing.js';
import type { Voice } from './guide.js';

/** Up to two octaves either way, the nearest first. */
export const SHIFTS: readonly number[] = range(49).map((i) => (i % 2 ? -(i + 1) / 2 : i / 2));
/** The pitches must be this much more like the audio's for a shift to be worth a search. */
const LEAST_LEAD = 1.2;

function likelyShift(
  notes: readonly Note[],
  player: Player,
  { activations: { rows, columns, data } }: PitchFeatures,
): number {
  const heard = new Float64Array(PITCHES);
  for (let frame = 0; frame < rows; frame += 4)
    for (let row = 0; row < PITCHES; row++)
      heard[row] += PROBABILITY[data[frame * columns + row * PITCH_OUTPUTS + STARTS[player] + 1]];
  const written = new Float64Array(128);
  for (const note of notes) written[note.pitch] += note.quarters;
  const likeness = (shift: number): number =>
    sumOf([...heard], (own, row) => own * (written[LOWEST_PITCH + row - shift] ?? 0));
  const best = bestOf(SHIFTS, likeness);
  return likeness(best) > LEAST_LEAD * likeness(0) ? best : 0;
}

/** The voices, each file's moved to the key that it most likely plays them in. None when that is the written one. */
export function inLikelyKey(voices: readonly Voice[]): Voice[] | undefined {
  const pitched = groupBy(voices, ({ lane, sources }) => (lane.midi === undefined ? sources[0].pitches : undefined));
  const shifts = new Map(
    [...pitched].flatMap(([pitches, own]) => {
      const player = own.length === 1 ? playerOf(own[0].lane) : 'any';
      const shift = pitches
        ? likelyShift(
            own.flatMap(({ lane }) => lane.notes),
            player,
            pitches,
          )
        : 0;
      return own.map((voice) => [voice, shift] as const);
    }),
  );
  if (![...shifts.values()].some(Boolean)) return undefined;
  return voices.map((voice) => {
    const notes = voice.lane.notes.map((note) => ({ ...note, pitch: note.pitch + (shifts.get(voice) ?? 0) }));
    return { ...voice, lane: { ...voice.lane, notes } };
  });
}
