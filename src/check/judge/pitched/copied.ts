// A fault that is copied with a riff or a chord. The judge excuses each of its notes, as it would a weak string or an overtone.
import { groupBy, shareOf } from '../../../stats.js';
import { METHOD } from '../../method.js';
import type { Finding } from '../judge.js';
import type { PlacedLane, Scene } from './clues.js';
import type { PlacedNote, Start } from './starts.js';
import { PARTIALS, type Written } from './written.js';

const { faint, lacking } = METHOD.pitch.copied;

const isOvertone = (written: Written, pitch: number, seconds: number): boolean =>
  PARTIALS.some((step) => written.isStruck(pitch - step, seconds));

/** A pitch whose notes often have no start, in a lane whose other notes mostly have one. */
function faintPitches({ placed }: PlacedLane): Finding[] {
  const struck = placed.filter(({ note }) => !note.dead && !note.legato && !note.glide && !note.ghost && !note.grace);
  const isFaint = ({ start }: PlacedNote): boolean => (start?.probability ?? 0) < faint.start;
  const all = struck.filter(isFaint);
  return [...groupBy(struck, ({ note }) => note.pitch)].flatMap(([pitch, own]): Finding[] => {
    const found = own.filter(isFaint);
    const elsewhere = (all.length - found.length) / (struck.length - own.length + 1);
    const least = Math.max(faint.leastNotes, faint.ofLane * placed.length, (faint.ofPitch + elsewhere) * own.length);
    return found.length >= least ? [{ kind: 'faint-pitch', pitch, notes: found.map(({ index }) => index) }] : [];
  });
}

/** A pitch that often starts on the lane's strokes, and is neither written there nor an overtone of what is. */
function lackingPitches({ written, isOwnStem }: Scene, { placed }: PlacedLane, strays: readonly Start[]): Finding[] {
  const plain = (isOwnStem ? strays : []).filter(
    ({ pitch, seconds, probability }) =>
      probability > lacking.start &&
      written.hasStroke(seconds) &&
      written.ringing(pitch, seconds) < lacking.ringing &&
      !isOvertone(written, pitch, seconds),
  );
  // An organ sounds pitches that are not written all through, so the one must stand out.
  const least = Math.max(lacking.leastNotes, lacking.ofLane * placed.length, lacking.ofAll * plain.length);
  return [...groupBy(plain, ({ pitch }) => pitch)].flatMap(([pitch, own]): Finding[] =>
    own.length >= least
      ? [{ kind: 'lacking-pitch', pitch, notes: [], seconds: own.map(({ seconds }) => seconds) }]
      : [],
  );
}

/** Any other finding explains these too, except that an octave which is added to a repeated note is no held note. */
export function orCopiedFaults(
  found: readonly Finding[],
  scene: Scene,
  lane: PlacedLane,
  strays: readonly Start[],
): readonly Finding[] {
  const copied = [...faintPitches(lane), ...lackingPitches(scene, lane, strays)];
  const isAddedOctave = ({ kind, notes }: Finding): boolean => {
    const indexes = new Set(kind === 'held' ? notes : []);
    const held = lane.placed.filter(({ index }) => indexes.has(index));
    return (
      held.length > 0 && shareOf(held, ({ note, seconds }) => isOvertone(scene.written, note.pitch, seconds)) > 0.5
    );
  };
  return copied.length && found.every(isAddedOctave) ? copied : found;
}
