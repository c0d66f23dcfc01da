// Ways to make the notes of any track wrong, and a measure of how wrong a score is.
import { shuffled } from '../../src/random.js';
import { type DrumFamily, drumFamily } from '../../src/score/drums.js';
import type { Note, Score, Track } from '../../src/score/ir.js';
import { groupBy, range, sumOf } from '../../src/stats.js';
import { edited, withSlips } from './faults.js';

const SIXTEENTH = 0.25;
const SLIP_SEMITONES = [-2, -1, 1, 2, 3];
/** With fewer notes than this, a wrong bar is no more than a slip or two. */
export const FEWEST_IN_BAR = 4;

export const notesOf = (score: Score): Note[] => score.tracks.flatMap(({ notes }) => notes);

export const inPitched = (score: Score, edit: (notes: readonly Note[]) => Note[]): Score =>
  edited(score, (notes, track) => (score.tracks[track].kind === 'pitched' ? edit(notes) : [...notes]));

/** The notes to add, remove or repitch to make one score the other, as a share of the larger. Lengths do not count. */
export function wrongShare(right: Score, wrong: Score): number {
  const strokesOf = ({ tracks }: Score): Map<string, { pitch: number }[]> =>
    groupBy(
      tracks.flatMap(({ name, notes }) => notes.map(({ quarter, pitch }) => ({ place: `${name} ${quarter}`, pitch }))),
      ({ place }) => place,
    );
  const strokes = [strokesOf(right), strokesOf(wrong)];
  const edits = sumOf([...new Set(strokes.flatMap((own) => [...own.keys()]))], (place) => {
    const [a, b] = strokes.map((own) => (own.get(place) ?? []).map(({ pitch }) => pitch));
    return Math.max(a.filter((pitch) => !b.includes(pitch)).length, b.filter((pitch) => !a.includes(pitch)).length);
  });
  return edits / Math.max(notesOf(right).length, notesOf(wrong).length);
}

/** Whether one of `notes` has this note's pitch while it lasts, or within a sixteenth of its start. */
const isPlayed = (note: Note, notes: readonly Note[]): boolean =>
  notes.some(
    ({ pitch, quarter, quarters }) =>
      pitch === note.pitch &&
      quarter < note.quarter + Math.max(note.quarters, SIXTEENTH) &&
      note.quarter < quarter + Math.max(quarters, SIXTEENTH),
  );

/** Gives `share` of the notes a nearby pitch that is not played there, and `marks`. */
export function repitched(
  notes: readonly Note[],
  share: number,
  random: () => number,
  marks: Partial<Note> = {},
): Note[] {
  const chosen = new Set(shuffled(notes, random).slice(0, Math.ceil(share * notes.length)));
  return notes.map((note) => {
    if (!chosen.has(note)) return note;
    const slips = shuffled(SLIP_SEMITONES, random).map((by) => ({ ...note, ...marks, pitch: note.pitch + by }));
    return slips.find((slip) => !isPlayed(slip, notes)) ?? note;
  });
}

export const withTenthWrong = (score: Score, random: () => number): Score =>
  edited(score, (notes, index) => {
    const track = score.tracks[index];
    if (track.kind === 'pitched') return repitched(notes, 0.1, random);
    return notesOf(withSlips({ ...score, tracks: [track] }, 0.06, random).score);
  });

/** Each longer note as repeated ones of this length. */
export const restruck = (notes: readonly Note[], quarters: number): Note[] =>
  notes.flatMap((note) => {
    const strokes = Math.floor(note.quarters / quarters);
    if (strokes < 2) return note;
    return range(strokes).map((i) => ({ ...note, quarter: note.quarter + i * quarters, quarters }));
  });

/** The strokes that have an eighth or more before the next, of which one in three is taken. */
function roomyStrokes(notes: readonly Note[]): Set<number> {
  const strokes = [...new Set(notes.map(({ quarter }) => quarter))].sort((a, b) => a - b);
  return new Set(strokes.filter((quarter, i) => i % 3 === 1 && strokes[i + 1] >= quarter + 2 * SIXTEENTH));
}

export function withLateStrokes(notes: readonly Note[]): Note[] {
  const late = roomyStrokes(notes);
  return notes.map((note) =>
    late.has(note.quarter)
      ? { ...note, quarter: note.quarter + SIXTEENTH, quarters: Math.max(SIXTEENTH, note.quarters - SIXTEENTH) }
      : note,
  );
}

export function withMutedStrokes(notes: readonly Note[]): Note[] {
  const followed = roomyStrokes(notes);
  return notes.flatMap((note) => {
    if (!followed.has(note.quarter)) return note;
    const short = { ...note, quarters: SIXTEENTH };
    return [short, { ...short, quarter: note.quarter + SIXTEENTH, dead: true }];
  });
}

export function withHatsOnKicks(notes: readonly Note[]): Note[] {
  const isCymbal = ({ pitch }: Note): boolean => ['hat', 'ride', 'crash'].includes(drumFamily(pitch));
  const covered = new Set(notes.filter(isCymbal).map(({ quarter }) => quarter));
  // The foot closes an open hat on the next stroke. That sounds, though few write it, so a hat there is no sure fault.
  const followsOpenHat = (quarter: number): boolean =>
    notes.some((note) => note.pitch === 46 && note.quarter < quarter && quarter - note.quarter <= 2 * SIXTEENTH);
  const bare = notes.filter(
    ({ pitch, quarter }) => drumFamily(pitch) === 'kick' && !covered.has(quarter) && !followsOpenHat(quarter),
  );
  return [...notes, ...bare.map((note) => ({ ...note, pitch: 42 }))];
}

export function withPedalOnSnares(notes: readonly Note[]): Note[] {
  const hats = new Set(notes.flatMap(({ pitch, quarter }) => (drumFamily(pitch) === 'hat' ? quarter : [])));
  const snares = notes.filter(({ pitch, quarter }) => drumFamily(pitch) === 'snare' && !hats.has(quarter));
  return [...notes, ...snares.map((note) => ({ ...note, pitch: 44, ghost: undefined, velocity: 95 }))];
}

/** Where the snare plays a plain backbeat, one bar loses it. */
export function withoutBackbeat(notes: readonly Note[]): Note[] {
  const snares = groupBy(
    notes.filter(({ pitch }) => drumFamily(pitch) === 'snare'),
    ({ bar }) => bar,
  );
  const isBackbeat = (own: readonly Note[]): boolean => own.length === 2 && !own.some(({ ghost }) => ghost);
  const backbeats = [...snares.values()].filter(isBackbeat);
  const lost = backbeats.length > 0.75 * Math.max(...notes.map(({ bar }) => bar)) ? backbeats[2] : undefined;
  return notes.filter((note) => !lost?.includes(note));
}

export function withoutCymbalsOn(notes: readonly Note[], family: DrumFamily): Note[] {
  const strokes = new Set(notes.filter(({ pitch }) => drumFamily(pitch) === family).map(({ quarter }) => quarter));
  return notes.filter(({ pitch, quarter }) => !(strokes.has(quarter) && ['hat', 'ride'].includes(drumFamily(pitch))));
}

/** Each note `factor` times as long, but not past the next of its pitch. */
export const resized = (notes: readonly Note[], factor: number): Note[] =>
  notes.map((note) => {
    const next =
      notes.find(({ pitch, quarter }) => pitch === note.pitch && quarter > note.quarter)?.quarter ?? Infinity;
    return { ...note, quarters: Math.min(factor * note.quarters, next - note.quarter) };
  });

/** How many notes `factor` would change by a sixteenth or more. */
export const audiblyResized = (notes: readonly Note[], factor: number): number =>
  resized(notes, factor).filter(({ quarters }, i) => Math.abs(quarters - notes[i].quarters) >= SIXTEENTH).length;

/** Joins each note to the one of its pitch that ends where it starts. */
export function tied(notes: readonly Note[]): Note[] {
  const joined: Note[] = [];
  for (const note of notes) {
    const held = joined.findLast(({ pitch }) => pitch === note.pitch);
    if (held && held.quarter + held.quarters > note.quarter - 0.01)
      held.quarters = note.quarter + note.quarters - held.quarter;
    else joined.push({ ...note });
  }
  return joined;
}

/** The track's notes with every note of one lane wrong in one bar: at another pitch, or for a drum, off its strokes. */
export function withBarWrong({ kind, notes }: Track, random: () => number): { bar: number; notes: Note[] } | undefined {
  const changes =
    kind === 'pitched'
      ? SLIP_SEMITONES.map(
          (by) =>
            (note: Note): Note => ({ ...note, pitch: note.pitch + by }),
        )
      : [1, 2].map(
          (by) =>
            (note: Note): Note => ({ ...note, quarter: note.quarter + by * SIXTEENTH }),
        );
  const bars = groupBy(notes, ({ bar, pitch }) => (kind === 'pitched' ? `${bar}` : `${bar} ${pitch}`));
  for (const own of shuffled([...bars.values()], random).filter(({ length }) => length >= FEWEST_IN_BAR)) {
    const wrong = shuffled(changes, random)
      .map((change) => own.map(change))
      .find((changed) => !changed.some((note) => isPlayed(note, notes)));
    if (wrong) return { bar: own[0].bar, notes: [...notes.filter((note) => !own.includes(note)), ...wrong] };
  }
  return undefined;
}

export const withDrumMoved = (notes: readonly Note[], pitch: number, quarters: number): Note[] =>
  notes.map((note) => (note.pitch === pitch ? { ...note, quarter: note.quarter + quarters } : note));

export const withBarRaised = (notes: readonly Note[], bar: number, semitones: number): Note[] =>
  notes.map((note) => (note.bar === bar ? { ...note, pitch: note.pitch + semitones } : note));

export const inLead = (score: Score, edit: (notes: readonly Note[]) => Note[]): Score =>
  edited(score, (notes, track) => (score.tracks[track].name === 'Lead Guitar' ? edit(notes) : [...notes]));

/** A riff's or a chord's fault is copied with it. `semitones` moves each note of one pitch, and without them it is left out. */
export const withPitchWrong = (notes: readonly Note[], pitch: number, semitones?: number): Note[] =>
  notes.flatMap((note) => {
    if (note.pitch !== pitch) return note;
    const moved = { ...note, pitch: pitch + (semitones ?? 0) };
    return semitones === undefined ? [] : isPlayed(moved, notes) ? note : moved;
  });

/** Each note of one pitch has another above it, as when a line is written in power chords. */
export const withPitchDoubled = (notes: readonly Note[], pitch: number, semitones: number): Note[] =>
  notes.flatMap((note) => {
    const added = { ...note, pitch: pitch + semitones };
    return note.pitch === pitch && !isPlayed(added, notes) ? [note, added] : note;
  });
