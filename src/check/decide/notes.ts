// From a lane's probabilities to its notes as the record has them: their statuses, causes and alternatives.
import type { Cause } from '../../evidence/causes.js';
import type { JudgedNote, UnwrittenNote } from '../../evidence/check-record.js';
import { isSoft } from '../../score/dynamics.js';
import type { Bar } from '../../score/ir.js';
import type { LaneId } from '../../score/lanes.js';
import { barAt, endQuarter } from '../../score/time.js';
import { clamp, rounded } from '../../stats.js';
import type { Clock } from '../align/clock.js';
import type { TimedNote } from '../align/timed.js';
import type { NoteHearing, Stray } from '../judge/hear.js';
import { METHOD } from '../method.js';

/** Where the audio of one lane lies in the score. */
export interface Grid {
  readonly bars: readonly Bar[];
  readonly clock: Pick<Clock, 'quarterAt'>;
  /** How far the lane's file runs behind the clock. */
  readonly lateSeconds: number;
}

/** With one of these the audio cannot show a note at all, whatever its probability. */
const UNANSWERED: readonly Cause[] = ['beyond-audio', 'silent-stem', 'dropout', 'other-stem', 'out-of-range'];

/** With one of these, what is heard may be another note's sound. */
const MAY_BE_ANOTHER: readonly Cause[] = ['other-sound', 'doubled', 'no-attack'];

export function statusOf({ presence, causes }: Pick<NoteHearing, 'presence' | 'causes'>): JudgedNote['status'] {
  if (causes.some((cause) => UNANSWERED.includes(cause))) return 'unclear';
  if (presence >= METHOD.notes.heard)
    return causes.some((cause) => MAY_BE_ANOTHER.includes(cause)) ? 'unclear' : 'heard';
  return presence < METHOD.notes.absent && !causes.includes('no-treble') ? 'absent' : 'unclear';
}

export const isUnwritten = ({ midi }: LaneId, presence: number): boolean =>
  presence >= METHOD.notes.unwritten[midi === undefined ? 'pitched' : 'drums'];

/** The nearest sixteenth, unless a triplet is clearly nearer. */
export function onGrid(quarters: number): number {
  const [sixteenth, finer] = [4, 6].map((parts) => Math.round(parts * quarters) / parts);
  return Math.abs(sixteenth - quarters) < Math.abs(finer - quarters) + 0.05 ? sixteenth : finer;
}

export function quarterOf(seconds: number, { bars, clock, lateSeconds }: Grid): number {
  const quarter = clamp(clock.quarterAt(seconds - lateSeconds), 0, endQuarter(bars) - 0.25);
  const start = barAt(bars, quarter).quarter;
  return rounded(start + onGrid(quarter - start), 4);
}

export function unwrittenNote({ pitch, seconds, endSeconds, presence }: Stray, grid: Grid): UnwrittenNote {
  const quarter = quarterOf(seconds, grid);
  const quarters =
    grid.clock.quarterAt(endSeconds - grid.lateSeconds) - grid.clock.quarterAt(seconds - grid.lateSeconds);
  return {
    bar: barAt(grid.bars, quarter).number,
    seconds: rounded(seconds, 3),
    quarter,
    quarters: Math.max(0.25, Math.round(4 * quarters) / 4),
    pitch,
    presence: rounded(presence, 2),
  };
}

function alternativeTo(
  { presence, instead, soundsLike }: NoteHearing,
  grid: Grid,
): Pick<JudgedNote, 'alternative' | 'heardInstead' | 'cause'> {
  if (soundsLike !== undefined && (instead?.presence ?? 0) < METHOD.notes.sure) {
    const alternative = { op: 'repitch', to: soundsLike, confidence: METHOD.judge.renamed } as const;
    return { cause: 'other-sound', heardInstead: soundsLike, alternative };
  }
  if (!instead) return { alternative: { op: 'remove', confidence: rounded(1 - presence, 2) } };
  const confidence = rounded(Math.min(1 - presence, instead.presence), 2);
  return instead.isMoved
    ? { alternative: { op: 'move', to: quarterOf(instead.seconds, grid), confidence } }
    : { heardInstead: instead.pitch, alternative: { op: 'repitch', to: instead.pitch, confidence } };
}

export function judgedNote(note: TimedNote, hearing: NoteHearing, grid: Grid): JudgedNote {
  const { bar, quarter, pitch, seconds } = note;
  const status = statusOf(hearing);
  const onsetSeconds = status === 'absent' ? undefined : hearing.onsetSeconds;
  return {
    bar,
    quarter,
    pitch,
    ...(isSoft(note) && { ghost: true }),
    seconds: rounded(onsetSeconds ?? seconds, 3),
    status,
    presence: rounded(hearing.presence, 2),
    ...(onsetSeconds !== undefined && { residualMs: rounded(1000 * (onsetSeconds - seconds), 1) }),
    ...(status === 'unclear' && { cause: hearing.causes[0] ?? 'faint' }),
    ...(status === 'absent' && alternativeTo(hearing, grid)),
  };
}
