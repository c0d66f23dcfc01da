// Faults of a lane that another lane on the same file covers up. Note by note they leave too little doubt.
import { groupBy, median, shareOf, sumOf } from '../../../stats.js';
import { METHOD } from '../../method.js';
import type { Finding } from '../judge.js';
import { isFree, type PlacedLane, type Scene } from './clues.js';
import { heldSecondsOf, type PlacedNote, startsInside, startsNear } from './starts.js';
import { TOGETHER_SECONDS } from './written.js';

const { tied, octave } = METHOD.pitch.covered;

/** Under another lane's strokes a held note often seems to start again, but seldom so plainly, or so often for its length. */
export function tiedUnderOthers(scene: Scene, { placed, starts }: PlacedLane): Finding[] {
  const plain = placed.filter(({ note }) => !note.roll && !note.glide);
  const again = plain.flatMap((own) =>
    startsInside(starts, own).filter(
      (start) => start.pitch === own.note.pitch && start.probability > tied.plainStart && isFree(scene, start),
    ),
  );
  const least = Math.max(tied.leastNotes, tied.share * placed.length, tied.perSecond * sumOf(plain, heldSecondsOf));
  return again.length >= least
    ? [{ kind: 'struck-again', notes: [], seconds: again.map(({ seconds }) => seconds) }]
    : [];
}

/** A note that is written an octave high is heard as the true one's overtone. A bar of them leaves the true ones over. */
export function barsAnOctaveHigh(scene: Scene, { placed, starts }: PlacedLane): Finding[] {
  const isHigh = ({ note, seconds, start }: PlacedNote): boolean =>
    startsNear(starts, seconds, TOGETHER_SECONDS).some(
      (lower) =>
        lower.pitch === note.pitch - 12 &&
        lower.probability > Math.max(octave.leastStart, start?.probability ?? 0) &&
        isFree(scene, lower),
    );
  const bars = [...groupBy(placed, ({ note }) => note.bar).values()];
  // An organ, or a guitar through an octave pedal, sounds the octave below in every bar.
  if (median(bars.map((bar) => shareOf(bar, isHigh))) >= octave.share) return [];
  const notes = bars.flatMap((bar) => {
    const high = bar.filter(isHigh);
    return high.length >= Math.max(octave.leastNotes, octave.share * bar.length) ? high.map(({ index }) => index) : [];
  });
  return notes.length ? [{ kind: 'octave-high', notes }] : [];
}
