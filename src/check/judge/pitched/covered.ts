// Faults of a lane that another lane on the same file covers up. Note by note they leave too little doubt.
import { groupBy } from '../../../stats.js';
import { METHOD } from '../../method.js';
import type { Finding } from '../judge.js';
import type { PlacedLane, Scene } from './clues.js';
import { type PlacedNote, type Start, startsNear } from './starts.js';
import { TOGETHER_SECONDS } from './written.js';

const { tied, octave } = METHOD.pitch.covered;

/** The starts of one pitch, within `reachSeconds` of a time, that no written note accounts for. */
function freeStarts(
  { claimed, written }: Scene,
  { starts }: PlacedLane,
  pitch: number,
  seconds: number,
  reachSeconds: number,
): Start[] {
  return startsNear(starts, seconds, reachSeconds).filter(
    (start) => start.pitch === pitch && !claimed.has(start) && !written.isStruck(pitch, start.seconds),
  );
}

/** Under another lane's strokes a held note often seems to start again, but seldom so plainly. */
export function tiedUnderOthers(scene: Scene, lane: PlacedLane): Finding[] {
  const again = lane.placed
    .filter(({ note }) => !note.roll && !note.glide)
    .flatMap(({ note, seconds }) => {
      const [from, to] = [seconds + 0.1, note.endSeconds - 0.08];
      return freeStarts(scene, lane, note.pitch, (from + to) / 2, (to - from) / 2);
    })
    .filter(({ probability }) => probability > tied.plainStart);
  const isMany = again.length >= Math.max(tied.leastNotes, tied.share * lane.placed.length);
  return isMany ? [{ kind: 'struck-again', notes: [], seconds: again.map(({ seconds }) => seconds) }] : [];
}

/** A note that is written an octave high is heard as the true one's overtone. A bar of them leaves the true ones over. */
export function barsAnOctaveHigh(scene: Scene, lane: PlacedLane): Finding[] {
  const isHigh = ({ note, seconds, start }: PlacedNote): boolean =>
    freeStarts(scene, lane, note.pitch - 12, seconds, TOGETHER_SECONDS).some(
      ({ probability }) => probability > Math.max(octave.leastStart, start?.probability ?? 0),
    );
  const notes = [...groupBy(lane.placed, ({ note }) => note.bar).values()].flatMap((bar) => {
    const high = bar.filter(isHigh);
    return high.length >= Math.max(octave.leastNotes, octave.share * bar.length) ? high.map(({ index }) => index) : [];
  });
  return notes.length ? [{ kind: 'octave-high', notes }] : [];
}
