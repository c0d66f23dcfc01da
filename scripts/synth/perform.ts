// A seeded, human-like performance of a score, with the true time of every bar and note.

import type { Note, Score, Track } from '../../src/score/ir.js';
import { endQuarter, writtenSeconds } from '../../src/score/time.js';
import { clamp, sum } from '../../src/stats.js';
import { bell, seeded } from './random.js';

export interface Style {
  readonly seed: number;
  /** Where bar 1 starts. */
  readonly introSeconds: number;
  /** The furthest that the tempo wanders from the written one, as a share of it. */
  readonly drift: number;
  /** The standard deviation of each player's timing. */
  readonly timingMs: number;
}

export interface PlayedNote extends Note {
  readonly seconds: number;
  readonly endSeconds: number;
}

export interface PlayedTrack extends Omit<Track, 'notes'> {
  readonly notes: readonly PlayedNote[];
}

export interface Performance {
  readonly barSeconds: readonly number[];
  /** Where the last bar ends. */
  readonly endSeconds: number;
  readonly tracks: readonly PlayedTrack[];
}

/** The drift is a slow wave and a faster, smaller one. Their shares add up to 1. */
const WAVES = [
  { share: 0.7, periodSeconds: 170 },
  { share: 0.3, periodSeconds: 47 },
];
const VELOCITY_SPREAD = 4;
/** Players let go a little before the next note. */
const RELEASE_SECONDS = 0.03;

export function perform(score: Score, style: Style): Performance {
  const random = seeded(style.seed);
  const written = writtenSeconds(score.tempos);
  const waves = WAVES.map(({ share, periodSeconds }) => ({
    depth: share * style.drift,
    speed: (2 * Math.PI) / periodSeconds,
    phase: 2 * Math.PI * random(),
  }));
  const secondsAt = (quarter: number): number => {
    const time = written(quarter);
    const lag = waves.map(
      ({ depth, speed, phase }) => (depth / speed) * (Math.sin(speed * time + phase) - Math.sin(phase)),
    );
    return style.introSeconds + time + sum(lag);
  };
  const playTrack = (track: Track): PlayedTrack => {
    let lateSeconds = 0;
    const notes = track.notes.map((note, i): PlayedNote => {
      // The notes of a chord fall together, and a drummer's limbs do not.
      const together = track.kind === 'pitched' && track.notes[i - 1]?.quarter === note.quarter;
      if (!together) lateSeconds = (bell(random) * style.timingMs) / 1000;
      const seconds = Math.max(0, secondsAt(note.quarter) + lateSeconds);
      return {
        ...note,
        velocity: clamp(Math.round(note.velocity + VELOCITY_SPREAD * bell(random)), 1, 127),
        seconds,
        endSeconds: Math.max(seconds + RELEASE_SECONDS, secondsAt(note.quarter + note.quarters) - RELEASE_SECONDS),
      };
    });
    return { ...track, notes };
  };
  return {
    barSeconds: score.bars.map(({ quarter }) => secondsAt(quarter)),
    endSeconds: secondsAt(endQuarter(score.bars)),
    tracks: score.tracks.map(playTrack),
  };
}
