// Which of a file's lanes played a note that none of them has. The numbers are fitted on the scenes that the judge learns from.
import { firstAtLeast, shareOf, sumOf } from '../../../stats.js';
import type { PlacedNote, Start } from './starts.js';
import { TOGETHER_SECONDS } from './written.js';

const NEAR_NOTES = 24;
const NEAR_SEMITONES = 1.5;
/** What a note of a nearby pitch, and an unheard one on the same stroke, count for beside a note of the same pitch. */
const [NEARBY, UNHEARD] = [0.05, 8];
/** How well a moment suits a line of single notes: on one of its strokes, while it holds a note, and while it rests. */
const SINGLE = { struck: 0.1, holding: 0.4, resting: 1.5 };

/** How often a lane plays this pitch around then, times how well the moment suits it. `times` are those of its notes. */
export function claimTo({ pitch, seconds }: Start, placed: readonly PlacedNote[], times: readonly number[]): number {
  const next = firstAtLeast(times, seconds);
  const near = placed.slice(Math.max(0, next - NEAR_NOTES), next + NEAR_NOTES);
  const nearness = ({ note }: PlacedNote): number => Math.exp(-Math.abs(note.pitch - pitch) / NEAR_SEMITONES);
  const usual = sumOf(
    near,
    (own) => (Number(own.note.pitch === pitch) + NEARBY * nearness(own)) / (1 + Math.abs(own.seconds - seconds)),
  );
  const chordShare = shareOf([...near.keys()], (i) => near[i].note.seconds === near[i - 1]?.note.seconds);
  const stroke = near.filter((own) => Math.abs(own.seconds - seconds) < TOGETHER_SECONDS);
  const unheard = sumOf(stroke, (own) => (1 - (own.start?.probability ?? 0)) ** 2 * nearness(own));
  const isHolding = near.some(({ note }) => note.seconds < seconds && note.endSeconds > seconds + 0.1);
  const moment = stroke.length
    ? chordShare + SINGLE.struck
    : (isHolding ? SINGLE.holding : SINGLE.resting) * (1 - chordShare) ** 2;
  return usual * moment + UNHEARD * unheard;
}
