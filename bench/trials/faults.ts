// Ways to make a right score wrong.

import { shuffled } from '../../src/random.js';
import { drumFamily } from '../../src/score/drums.js';
import type { Note, Score } from '../../src/score/ir.js';
import { barAt, endQuarter } from '../../src/score/time.js';
import { groupBy, range } from '../../src/stats.js';

export function edited(score: Score, edit: (notes: readonly Note[], track: number) => Note[]): Score {
  const tracks = score.tracks.map((track, index) => {
    const notes = edit(track.notes, index)
      .filter((note) => note.quarter < endQuarter(score.bars))
      .map((note) => ({ ...note, bar: barAt(score.bars, note.quarter).number }));
    return { ...track, notes: notes.sort((a, b) => a.quarter - b.quarter || a.pitch - b.pitch) };
  });
  return { ...score, tracks: tracks.filter((track) => track.notes.length) };
}

export const inPart = (score: Score, part: number, edit: (notes: readonly Note[]) => Note[]): Score =>
  edited(score, (notes, track) => (track === part ? edit(notes) : [...notes]));

export const raised =
  (semitones: number) =>
  (notes: readonly Note[]): Note[] =>
    notes.map((note) => ({ ...note, pitch: note.pitch + semitones }));

/** Writes each drum that `to` names as another. */
export const relabelled = (score: Score, to: Record<number, number>): Score =>
  edited(score, (notes, track) =>
    notes.map((note) =>
      score.tracks[track].kind === 'drums' ? { ...note, pitch: to[note.pitch] ?? note.pitch } : note,
    ),
  );

export const drumNotes = (score: Score): readonly Note[] => score.tracks[0].notes;

/** The drums that have a verdict of their own. */
export const largeLanes = (score: Score): number[] =>
  [...groupBy(drumNotes(score), (note) => note.pitch)].filter(([, notes]) => notes.length >= 12).map(([midi]) => midi);

const strokesOf = (notes: readonly Note[]): number[] => [...new Set(notes.map((note) => note.quarter))];

/** The places at which `midi` could be added: no drum of its family is within a fifth of a beat. */
const freeOf = (places: readonly number[], notes: readonly Note[], midi: number): number[] =>
  places.filter(
    (quarter) =>
      !notes.some((note) => drumFamily(note.pitch) === drumFamily(midi) && Math.abs(note.quarter - quarter) < 0.2),
  );

export const noteAt = (quarter: number, pitch: number): Note => ({
  bar: 1,
  quarter,
  quarters: 0.125,
  pitch,
  velocity: 95,
});

/** A note of `midi` at every stroke that lacks one. */
export const fillFor = (score: Score, midi: number): Note[] =>
  freeOf(strokesOf(drumNotes(score)), drumNotes(score), midi).map((quarter) => noteAt(quarter, midi));

/** In each large lane, takes out `share` of the notes and puts in as many: half on other drums' strokes, half anywhere. */
export function withSlips(
  score: Score,
  share: number,
  random: () => number,
): { score: Score; removed: Note[]; added: Note[] } {
  const notes = drumNotes(score);
  const sixteenths = range(Math.floor(4 * notes[notes.length - 1].quarter))
    .map((i) => i / 4)
    .filter((quarter) => quarter > notes[0].quarter);
  const [removed, added]: Note[][] = [[], []];
  for (const midi of largeLanes(score)) {
    const own = notes.filter((note) => note.pitch === midi);
    for (const note of shuffled(own, random).slice(0, Math.max(1, Math.round(share * own.length)))) {
      removed.push(note);
      const [place] = shuffled(
        freeOf(random() < 0.5 ? strokesOf(notes) : sixteenths, [...notes, ...added], midi),
        random,
      );
      if (place !== undefined) added.push(noteAt(place, midi));
    }
  }
  return {
    score: edited(score, (all) => [...all.filter((note) => !removed.includes(note)), ...added]),
    removed,
    added,
  };
}

/** Writes bar `number` `times` times: 0 leaves it out. The corpus keeps one meter and one tempo to a song. */
export function withBarTimes(score: Score, number: number, times: number): Score {
  const { quarter, quarters } = score.bars[number - 1];
  const bars = range(score.bars.length + times - 1).map((i) => ({
    ...score.bars[0],
    number: i + 1,
    written: i + 1,
    quarter: i * quarters,
  }));
  const moved = (note: Note, by: number): Note => ({ ...note, quarter: note.quarter + by * quarters });
  return edited({ ...score, bars }, (notes) =>
    notes.flatMap((note) =>
      note.quarter < quarter
        ? [note]
        : note.bar === number
          ? range(times).map((i) => moved(note, i))
          : [moved(note, times - 1)],
    ),
  );
}
