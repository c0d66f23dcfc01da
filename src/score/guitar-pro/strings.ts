// Guitar Pro 7 and 8 keep every note as a string and a fret, also on drums and pianos. Without them a note is lost.
import { model } from '@coderline/alphatab';
import { clamp, range } from '../../stats.js';
import { staffSteps } from '../drum-key.js';
import { standardTuning } from './frets.js';
import { drumOf } from './notes.js';

export const DRUM_STRINGS = 6;
/** Guitar Pro's limit. */
const MOST_STRINGS = 10;
const FOURTH = 5;

export const beatsOf = ({ bars }: model.Staff): model.Beat[] =>
  bars.flatMap(({ voices }) => voices.flatMap(({ beats }) => beats));
const writtenPitch = ({ octave, tone }: model.Note): number => 12 * octave + tone;

/** Each note on the first of its `choices` that is free, and a tied note where it was. The top string is 0. */
function spread(staff: model.Staff, choices: (note: model.Note) => readonly number[]): Map<model.Note, number> {
  const startOf = ({ beat }: model.Note): number => beat.absoluteDisplayStart;
  const notes = beatsOf(staff)
    .flatMap((beat) => beat.notes)
    .sort(
      (a, b) =>
        startOf(a) - startOf(b) ||
        Number(b.isTieDestination) - Number(a.isTieDestination) ||
        writtenPitch(b) - writtenPitch(a),
    );
  const stringOf = new Map<model.Note, number>();
  const busyUntil: number[] = [];
  for (const note of notes) {
    const held = note.tieOrigin ? stringOf.get(note.tieOrigin) : undefined;
    const wanted = held === undefined ? choices(note) : [held, ...choices(note)];
    const string = wanted.find((each) => !(busyUntil[each] > startOf(note))) ?? wanted[0];
    busyUntil[string] = startOf(note) + Math.max(1, note.beat.displayDuration);
    stringOf.set(note, string);
  }
  return stringOf;
}

/** The lines of the drum tab, from 0 at the top, those nearest to the drum's place on the staff first. */
export function linesFor(drum: number): number[] {
  const usual = clamp(1 + staffSteps(drum) / 2, 0, DRUM_STRINGS - 1);
  return range(DRUM_STRINGS).sort((a, b) => Math.abs(a - usual) - Math.abs(b - usual));
}

export const drumStrings = (staff: model.Staff): Map<model.Note, number> =>
  spread(staff, (note) => linesFor(drumOf(note)));

/** Gives a pitched staff that has no strings a standard tuning, with as many lower strings as its notes need. */
export function addStrings(staff: model.Staff): void {
  const notes = beatsOf(staff).flatMap((beat) => beat.notes);
  if (notes.length === 0 ? staff.isStringed : notes.some(({ isStringed }) => isStringed)) return;
  const standard = standardTuning(staff.track.playbackInfo.program).toReversed();
  const tuning = [...standard];
  while (tuning.length < MOST_STRINGS) tuning.push(Math.max(0, tuning[tuning.length - 1] - FOURTH));
  // A string that is too high comes last: the fret is then negative, which still gives the pitch.
  const stringOf = spread(staff, (note) => [
    ...[...tuning.keys()].filter((string) => tuning[string] <= writtenPitch(note)),
    ...[...tuning.keys()].reverse(),
  ]);
  const count = [...stringOf.values()].reduce((most, string) => Math.max(most, string + 1), standard.length);
  staff.stringTuning.tunings = tuning.slice(0, count);
  Object.assign(staff, { capo: 0, showTablature: false });
  for (const [note, string] of stringOf) {
    const fret = writtenPitch(note) - tuning[string];
    // Such a note was written as it sounds.
    Object.assign(note, { string: count - string, fret, harmonicType: model.HarmonicType.None });
  }
}
