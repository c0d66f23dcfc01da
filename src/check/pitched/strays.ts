// Pitches that begin to sound where no lane on this audio accounts for them.

import { bestOf, firstAtLeast, range, within } from '../../stats.js';
import type { Stray, TimedLane } from '../hearing.js';
import { METHOD } from '../method.js';
import { type Expected, meanOver, PARTIALS, REASON } from './notes.js';
import { PITCHES, type PianoRoll, strengthsOf } from './piano-roll.js';
import { LOWEST_PITCH } from './semitones.js';

export interface StrayPitch extends Stray {
  readonly pitch: number;
  readonly endSeconds: number;
  /** Whether it is weak, or may be no more than a partial of a lower note. */
  readonly isFaint: boolean;
}

const { framesPerSecond } = METHOD.pitch;

function runsAt(roll: PianoRoll, expected: Expected, pitch: number): StrayPitch[] {
  const { leastStrayShare, leastStrayStrength, leastStraySeconds } = METHOD.pitch;
  const strengths = strengthsOf(roll, pitch) as Float32Array;
  const sounds = (frame: number): boolean =>
    strengths[frame] > Math.max(leastStrayStrength, leastStrayShare * roll.strongest[frame]) / 2;
  const runs: StrayPitch[] = [];
  for (let from = 0, to = 0; from < strengths.length; from = to + 1) {
    to = from;
    while (sounds(to) && expected.at(pitch, to) < REASON.ringing) to++;
    if (to - from < leastStraySeconds * framesPerSecond) continue;
    // A note that is held past its written length does not begin again.
    const body = { from, to };
    const begins = meanOver(strengths, { from: from - 6, to: from - 2 }) < 0.4 * meanOver(strengths, body);
    const isWeak =
      meanOver(strengths, body) < Math.max(leastStrayStrength, leastStrayShare * meanOver(roll.strongest, body));
    const isFaint =
      isWeak ||
      expected.at(pitch, (from + to) >> 1) === REASON.partial ||
      PARTIALS.some((step) => meanOver(strengthsOf(roll, pitch - step), body) > 0.3 * meanOver(strengths, body));
    if (begins)
      runs.push({
        pitch,
        seconds: from / framesPerSecond,
        endSeconds: to / framesPerSecond,
        presence: 1,
        isFaint,
      });
  }
  return runs;
}

/** Far above the highest written note there are only upper partials. */
export function findStrays(roll: PianoRoll, expected: Expected, highestPitch: number): StrayPitch[] {
  return range(Math.min(PITCHES, Math.max(0, highestPitch + 25 - LOWEST_PITCH)))
    .flatMap((row) => runsAt(roll, expected, LOWEST_PITCH + row))
    .sort((a, b) => a.seconds - b.seconds);
}

function neighboursOf({ notes }: TimedLane, starts: readonly number[], seconds: number): TimedLane['notes'] {
  const next = firstAtLeast(starts, seconds);
  return notes.slice(Math.max(0, next - 8), next + 4);
}

export interface Claim {
  readonly stray: StrayPitch;
  readonly lane: TimedLane;
  /** Whether the lane rests there, and the pitch is in its range. */
  readonly fillsRest: boolean;
}

/** Gives each stray to the lane that most likely played it: one that rests, and whose notes around it are near in pitch. */
export function claimStrays(strays: readonly StrayPitch[], lanes: readonly TimedLane[]): Claim[] {
  const starts = lanes.map((lane) => lane.notes.map((note) => note.seconds));
  return strays.map((stray) => {
    const middle = (stray.seconds + stray.endSeconds) / 2;
    const claims = lanes.map((lane, i) => {
      const around = neighboursOf(lane, starts[i], middle);
      const semitones = Math.min(...around.map((note) => Math.abs(note.pitch - stray.pitch)));
      const rests = !around.some((note) => note.seconds < middle && note.endSeconds > middle);
      return { stray, lane, fillsRest: rests && semitones <= 5, cost: semitones + (rests ? 0 : 6) };
    });
    return bestOf(claims, (claim) => -claim.cost);
  });
}

/** Drops the strays that are only the other half of a wrong note, which is disputed already. */
export function withoutReplacements(
  strays: readonly StrayPitch[],
  replaced: readonly { seconds: number; pitch: number }[],
): StrayPitch[] {
  const sorted = replaced.toSorted((a, b) => a.seconds - b.seconds);
  const times = sorted.map((note) => note.seconds);
  return strays.filter((stray) => !within(times, stray.seconds, 0.4).some((i) => sorted[i].pitch === stray.pitch));
}
