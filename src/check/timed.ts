import type { Lane } from '../score/lanes.js';
import type { Clock } from './clock/clock.js';
import type { TimedLane } from './hearing.js';

/** Puts a lane's notes on the recording's clock. */
export function timedLane({ notes, ...lane }: Lane, clock: Clock, audioSeconds: number, judged: boolean): TimedLane {
  const timed = notes.map((note) => {
    const seconds = clock.secondsAt(note.quarter);
    const placed = clock.holds(note.quarter) && seconds > -0.03 && seconds < audioSeconds - 0.03;
    // Just short of its end, so that a note before a pause does not last through it.
    return { ...note, seconds, endSeconds: clock.secondsAt(note.quarter + 0.999 * note.quarters), placed };
  });
  return { ...lane, notes: timed, judged };
}
