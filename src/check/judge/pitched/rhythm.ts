// Whether a lane's rhythm is written wrong. A note is looked for more than a sixteenth from its place, and the clock
// bends to meet a lone player, so each stroke is measured against its two neighbours alone.
import { groupBy, median } from '../../../stats.js';
import { METHOD } from '../../method.js';
import type { Finding } from '../judge.js';
import type { PlacedNote } from './starts.js';

const { clearStart, mostSpanSeconds, steadyPace, leastSixteenths, leastSeconds, leastStrokes, share, alike } =
  METHOD.pitch.rhythm;
/** The pace is taken over this many strokes either side. */
const NEAR_STROKES = 6;

export function rhythmFindings(placed: readonly PlacedNote[]): Finding[] {
  const clear = placed.filter(({ note, start }) => !note.grace && (start?.probability ?? 0) > clearStart);
  const strokes = [...groupBy(clear, ({ note }) => note.quarter)].map(([quarter, notes]) => ({
    quarter,
    notes,
    seconds: median(notes.map(({ seconds }) => seconds)),
  }));
  const between = strokes.slice(1, -1).map(({ quarter, seconds, notes }, i) => {
    const [before, after] = [strokes[i], strokes[i + 2]];
    const spanSeconds = after.seconds - before.seconds;
    const quarterSeconds = spanSeconds / (after.quarter - before.quarter);
    const lateSeconds = seconds - before.seconds - (quarter - before.quarter) * quarterSeconds;
    return {
      quarter,
      notes,
      spanSeconds,
      quarterSeconds,
      lateSeconds,
      lateSixteenths: (4 * lateSeconds) / quarterSeconds,
    };
  });
  // A fermata moves the later neighbour too.
  const steady = between.filter(({ spanSeconds, quarterSeconds }, i) => {
    const near = between.slice(Math.max(0, i - NEAR_STROKES), i + NEAR_STROKES + 1);
    const pace = quarterSeconds / median(near.map((own) => own.quarterSeconds));
    return spanSeconds <= mostSpanSeconds && Math.abs(pace - 1) < steadyPace;
  });
  const astray = steady.filter(
    ({ lateSeconds, lateSixteenths }) =>
      Math.abs(lateSeconds) >= leastSeconds && Math.abs(lateSixteenths) >= leastSixteenths,
  );
  // A free singer hides each such slip, but not that all the notes just after a beat, say, are sung on it.
  const leaning = [1, 3].map((sixteenth) => {
    const own = steady.filter(({ quarter }) => Math.abs(4 * (quarter % 1) - sixteenth) < 0.01);
    const usual = median(own.map(({ lateSixteenths }) => lateSixteenths));
    return own.length >= alike.leastStrokes && Math.abs(usual) >= alike.leastSixteenths ? own : [];
  });
  const notesOf = (own: typeof steady): number[] => own.flatMap((stroke) => stroke.notes.map(({ index }) => index));
  const found = [astray, ...leaning].find(
    (own) => own.length >= leastStrokes && notesOf(own).length >= share * placed.length,
  );
  return found ? [{ kind: 'off-beat', notes: notesOf(found) }] : [];
}
