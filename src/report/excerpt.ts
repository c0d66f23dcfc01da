// One bar of one track as a score of its own, tidied for notation, with the unwritten notes put in.
import type { Note, Score, Track } from '../score/ir.js';
import { indexAt } from '../score/time.js';
import type { LaneNote } from './spots.js';

const GHOST_VELOCITY = 60;
const EPSILON = 0.01;

export interface Excerpt {
  readonly score: Score;
  /** Where a note of the record stands in the excerpt. */
  place(note: LaneNote): { quarter: number; pitch: number };
}

const isOn = (quarter: number, division: number): boolean =>
  Math.abs(quarter - Math.round(quarter * division) / division) < EPSILON;

/** Guitars and basses are written an octave above their sound. */
const writtenOctave = ({ kind, program = 0 }: Track): number =>
  kind === 'pitched' && program >= 24 && program < 40 ? 12 : 0;

/** A beat keeps its own division where one fits all its notes. A loosely played one is drawn in sixteenths. */
function snapper(onsets: readonly number[]): (quarter: number) => number {
  const divisionOf = (beat: number): number => {
    const inBeat = onsets.filter((onset) => Math.floor(onset + EPSILON) === beat);
    return [4, 3, 6, 8, 5, 7, 12, 16].find((division) => inBeat.every((onset) => isOn(onset, division))) ?? 4;
  };
  return (quarter) => {
    const division = divisionOf(Math.floor(quarter + EPSILON));
    return Math.round(quarter * division) / division;
  };
}

export function excerptOf(score: Score, track: Track, barNumber: number, unwritten: readonly LaneNote[]): Excerpt {
  const bar = score.bars[barNumber - 1];
  const isDrums = track.kind === 'drums';
  const written = track.notes.filter(
    (note) =>
      note.bar === barNumber || (!isDrums && note.bar < barNumber && note.quarter + note.quarters > bar.quarter + 0.1),
  );
  const snap = snapper(written.map(({ quarter }) => Math.max(0, quarter - bar.quarter)));
  const place: Excerpt['place'] = ({ quarter, pitch = 60 }) => {
    const snapped = snap(Math.max(0, quarter - bar.quarter));
    return {
      quarter: snapped < bar.quarters - EPSILON ? snapped : snap(bar.quarters - 0.25),
      pitch: pitch + writtenOctave(track),
    };
  };
  const added = unwritten.flatMap(({ quarter, pitch }): Note[] =>
    pitch === undefined ? [] : [{ bar: barNumber, quarter, quarters: 0.5, pitch, velocity: GHOST_VELOCITY }],
  );
  const placed = [...written, ...added].map((note) => {
    const at = place({ ...note, seconds: 0, status: 'heard' });
    return {
      ...note,
      ...at,
      bar: 1,
      quarters: Math.max(0, snap(note.quarter + note.quarters - bar.quarter) - at.quarter),
    };
  });
  // A drum has no length, so it is drawn up to the next stroke or the end of its beat, which spares the rests.
  const untilNext = ({ quarter }: Note): number =>
    Math.min(
      Math.floor(quarter + EPSILON) + 1,
      ...placed.flatMap((note) => (note.quarter > quarter ? note.quarter : [])),
    ) - quarter;
  const notes = [...new Map(placed.toReversed().map((note) => [`${note.quarter} ${note.pitch}`, note])).values()]
    .map((note) => (isDrums ? { ...note, quarters: untilNext(note) } : note))
    .sort((a, b) => a.quarter - b.quarter || a.pitch - b.pitch);
  const key = score.keySignatures?.[indexAt(score.keySignatures, bar.quarter)];
  return {
    place,
    score: {
      format: score.format,
      title: '',
      bars: [{ number: 1, written: 1, quarter: 0, quarters: bar.quarters, meter: bar.meter }],
      tempos: [],
      keySignatures: key && !isDrums ? [{ ...key, quarter: 0 }] : undefined,
      chords: [],
      tracks: [{ name: '', kind: track.kind, notes }],
    },
  };
}
