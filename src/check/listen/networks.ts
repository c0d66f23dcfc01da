// The two networks that listen with no knowledge of the score, and what their outputs mean.
import type { Shape, Tap } from '../../dsp/network.js';
import { DRUM_INPUTS } from './drum-spectra.js';
import { CHANNEL, SEMITONES } from './pitch-spectra.js';

/** From C1 to D#7. A note above that is not judged. */
export const PITCHES = 76;

/** Whose notes an output is about: any pitched instrument or voice, a singer's, or a bass's. */
export type Player = 'any' | 'voice' | 'bass';
/** A pitch's outputs: for each player, that a note starts, and in the next channel that it sounds. */
export const STARTS: Record<Player, number> = { any: 0, voice: 2, bass: 4 };
export const PITCH_OUTPUTS = 8;

const inTime = (...frames: number[]): Tap[] => frames.map((frame) => [frame, 0]);
const inPitch = (...semitones: number[]): Tap[] => semitones.map((semitone) => [0, semitone]);

/** Peaks and rises; then a note's partials and the notes that it may be a partial of (Bittner et al., 2017); then time. */
export const PITCH_NETWORK: Shape = {
  input: { rows: SEMITONES, channels: CHANNEL.count },
  layers: [
    { taps: [...inTime(-2, -1, 0, 1, 2), ...inPitch(-1, 1)], channels: 16, rows: SEMITONES },
    { taps: inPitch(-24, -19, -12, -5, 0, 7, 12, 19, 24, 28, 31, 34, 36), channels: 24, rows: PITCHES },
    { taps: [...inTime(-3, -1, 0, 1, 3), ...inPitch(-1, 1)], channels: 16, rows: PITCHES },
    { taps: [...inTime(-7, -3, 0, 3, 7), ...inPitch(-19, -12, -2, 2, 12)], channels: 16, rows: PITCHES },
    { taps: inTime(-4, 0, 4), channels: PITCH_OUTPUTS, rows: PITCHES },
  ],
};

/** The drum network's outputs. An open hat is a hat too. */
export const DRUM_SOUNDS = ['kick', 'snare', 'tom', 'hat', 'ride', 'crash', 'percussion', 'open hat'] as const;
export type DrumSound = (typeof DRUM_SOUNDS)[number];

type Family = Exclude<DrumSound, 'open hat'>;

/** On a kit that it has not met, the network may take a drum for one of these. */
export const KIN: Record<Family, readonly Family[]> = {
  kick: ['tom'],
  snare: ['tom'],
  tom: ['kick', 'snare'],
  hat: ['ride', 'crash', 'percussion'],
  ride: ['hat', 'crash', 'percussion'],
  crash: ['hat', 'ride'],
  percussion: ['hat', 'ride', 'snare', 'tom'],
};

export const DRUM_NETWORK: Shape = {
  input: { rows: 1, channels: DRUM_INPUTS },
  layers: [
    { taps: inTime(0), channels: 64, rows: 1 },
    { taps: inTime(-2, -1, 0, 1, 2), channels: 64, rows: 1 },
    { taps: inTime(-7, -3, 0, 3, 7, 12), channels: 64, rows: 1 },
    { taps: inTime(-14, -1, 0, 1, 14), channels: 48, rows: 1 },
    { taps: inTime(0), channels: DRUM_SOUNDS.length, rows: 1 },
  ],
};
