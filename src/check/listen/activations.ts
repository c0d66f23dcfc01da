// Reads the networks' outputs.
import { PROBABILITY } from '../../dsp/activations.js';
import { METHOD } from '../method.js';
import type { DrumFeatures, PitchFeatures } from './features.js';
import { PITCH_OUTPUTS, PITCHES } from './networks.js';
import { LOWEST_PITCH } from './pitch-spectra.js';

export const isInRange = (pitch: number): boolean => pitch >= LOWEST_PITCH && pitch < LOWEST_PITCH + PITCHES;

/** The column of a pitch's output, or -1 for a pitch that the network does not cover. */
export const pitchColumn = (pitch: number, channel: number): number =>
  isInRange(pitch) ? (pitch - LOWEST_PITCH) * PITCH_OUTPUTS + channel : -1;

export const pitchFrameAt = (seconds: number): number => Math.round(seconds * METHOD.pitch.framesPerSecond);
export const drumFrameAt = (seconds: number): number => Math.round(seconds * METHOD.drums.framesPerSecond);

type Outputs = Pick<DrumFeatures | PitchFeatures, 'activations'>;

/** The greatest output of a column from one frame to another, both included, as its byte. */
export function peakByte(
  { activations: { rows, columns, data } }: Outputs,
  column: number,
  from: number,
  to: number,
): number {
  let peak = 0;
  for (let frame = Math.max(0, from); column >= 0 && frame <= to && frame < rows; frame++)
    if (data[frame * columns + column] > peak) peak = data[frame * columns + column];
  return peak;
}

/** The mean probability in a column from one frame to another, both included. */
export function meanProbability(
  { activations: { rows, columns, data } }: Outputs,
  column: number,
  from: number,
  to: number,
): number {
  let total = 0;
  for (let frame = Math.max(0, from); column >= 0 && frame <= to && frame < rows; frame++)
    total += PROBABILITY[data[frame * columns + column]];
  return total / (to - from + 1);
}
