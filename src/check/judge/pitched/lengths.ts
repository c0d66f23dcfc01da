// Whether a lane's notes are written too short, or too long.
import { count, firstAtLeast } from '../../../stats.js';
import { pitchFrameAt } from '../../listen/activations.js';
import { STARTS } from '../../listen/networks.js';
import { METHOD } from '../../method.js';
import type { Finding } from '../judge.js';
import type { PlacedLane, Scene } from './clues.js';
import { soundingOf } from './sound.js';
import type { PlacedNote } from './starts.js';

const { ofAll, overlapping } = METHOD.pitch.wrongLengths;

/** Two thirds of the way through it. */
const lateIn = ({ note }: PlacedNote): number => (note.seconds + 2 * note.endSeconds) / 3;

/** Strings ring on under later notes as a matter of course, so only a written silence of the whole lane is held to. */
export function lengthFindings({ features }: Scene, { placed, player }: PlacedLane): Finding[] {
  const heard = placed.filter(
    ({ note, start }) => (start?.probability ?? 0) > 0.5 && !note.glide && !note.grace && !note.roll,
  );
  const times = placed.map(({ note }) => note.seconds);
  const nextStroke = ({ note }: PlacedNote): number => times[firstAtLeast(times, note.seconds + 0.01)] ?? Infinity;
  const soundsOver = ({ note, seconds }: PlacedNote, fromShare: number, toShare: number): number => {
    const [from, to] = [fromShare, toShare].map((share) =>
      pitchFrameAt(seconds + share * (note.endSeconds - note.seconds)),
    );
    return soundingOf(features, note.pitch, STARTS[player], { from, to });
  };
  const tooShort = heard.filter((own) => {
    const { seconds, endSeconds, letRing } = own.note;
    return !letRing && nextStroke(own) - seconds > 1.8 * (endSeconds - seconds) && soundsOver(own, 1.35, 1.7) > 0.6;
  });
  const tooLong = heard.filter((own) => {
    const { seconds, endSeconds, staccato, pitch } = own.note;
    const again = placed.slice(firstAtLeast(times, seconds + 0.01), firstAtLeast(times, lateIn(own)));
    return (
      !staccato &&
      (again.some(({ note }) => note.pitch === pitch) ||
        (endSeconds - seconds < 3 && soundsOver(own, 0.65, 0.85) < 0.3))
    );
  });

  const isMany = (notes: number, least: number): boolean => notes >= Math.max(METHOD.density.deafNotes, least);
  // A tab may fill the time to the next stroke with a note that is played shorter. One that it holds past that is meant.
  const overlaps = (own: PlacedNote): boolean => nextStroke(own) < lateIn(own);
  const isOverlong = isMany(
    count(tooLong, overlaps),
    Math.max(overlapping.ofAll * heard.length, overlapping.ofOwn * count(heard, overlaps)),
  );
  const kinds = [
    ['too-short', tooShort, isMany(tooShort.length, ofAll * heard.length)],
    ['too-long', tooLong, isMany(tooLong.length, ofAll * heard.length) || isOverlong],
  ] as const;
  return kinds.flatMap(([kind, notes, isAmiss]) => (isAmiss ? [{ kind, notes: notes.map(({ index }) => index) }] : []));
}
