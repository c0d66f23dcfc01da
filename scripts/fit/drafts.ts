// A played part as someone might have written it: with slips, and now and then with a habit that runs right through it.
import { drumFamily } from '../../src/score/drums.js';
import { median, range } from '../../src/stats.js';
import { bell, between, pick, type Random, weighted } from '../synth/random.js';
import { INTERVALS, Planter, type WrittenNote } from './plant.js';
import type { PlayedNote, PlayedPart } from './sound.js';

export interface Draft {
  readonly written: WrittenNote[];
  /** What is played and not written. */
  readonly unwritten: PlayedNote[];
  /** How much it counts. */
  readonly weight: number;
  /** Those of both that are wrong by habit, and not by a slip. */
  readonly habitual: ReadonlySet<WrittenNote | PlayedNote>;
}

export type Habit = (planter: Planter, random: Random) => void;

const sameDrum = (planter: Planter, like: WrittenNote): WrittenNote[] =>
  planter.right(({ pitch }) => drumFamily(pitch) === drumFamily(like.pitch));

export const isWith = (note: WrittenNote, others: readonly WrittenNote[]): boolean =>
  others.some(({ gridSeconds }) => Math.abs(gridSeconds - note.gridSeconds) < 0.03);

/** Fills a lane up to sixteenths, as a transcriber does who takes a cymbal's ring for strokes. */
export const padLane: Habit = (planter, random) => {
  const cymbals = planter.right(({ pitch }) => ['hat', 'ride'].includes(drumFamily(pitch)));
  const like = pick(random, cymbals.length && random() < 0.8 ? cymbals : planter.written);
  const [ghost, until] = [random() < 0.75, random() < 0.7 ? Infinity : between(random, 5, 18)];
  for (const { gridSeconds } of planter.right((note) => note.gridSeconds < until))
    for (const step of range(4)) planter.add({ ...planter.at(like, gridSeconds + step * planter.stepSeconds), ghost });
};

const fillStrokes: Habit = (planter, random) => {
  const like = pick(random, planter.written);
  for (const note of planter.right()) planter.add(planter.at(like, note.gridSeconds));
};

export const addPhantom: Habit = (planter, random) => {
  const pitch = pick(random, [45, 48, 43, 45, 49, 51, 54]);
  const strokes =
    random() < 0.5 ? sameDrum(planter, pick(random, planter.written)) : planter.right(() => random() < 0.3);
  for (const note of strokes) planter.add({ ...note, pitch, ghost: false });
};

/** Toms on other drums' strokes, but not on the kick's: a real one may be lost there, so that teaches a judge to doubt right toms. */
const addToms: Habit = (planter, random) => {
  const [toms, kicks] = ['tom', 'kick'].map((family) => planter.right(({ pitch }) => drumFamily(pitch) === family));
  const [pitch, share] = [pick(random, [41, 43, 45, 48, 50]), pick(random, [0.15, 0.3, 0.6])];
  for (const note of planter.right(() => toms.length < 4 && random() < share))
    if (!isWith(note, kicks)) planter.add({ ...note, pitch, ghost: false });
};

export const delayDrum: Habit = (planter, random) => {
  for (const note of sameDrum(planter, pick(random, planter.written))) planter.move(note, 1);
};

export const leaveOutDrum: Habit = (planter, random) => {
  for (const note of sameDrum(planter, pick(random, planter.written))) planter.remove(note);
};

const leaveOutPassage: Habit = (planter, random) => {
  const [first, last] = [planter.part.notes[0], planter.part.notes[planter.part.notes.length - 1]];
  const middle = pick(random, [first, last, pick(random, planter.written), pick(random, planter.written)]).gridSeconds;
  const reach = between(random, 0.8, 2.5);
  for (const note of planter.right(({ gridSeconds }) => Math.abs(gridSeconds - middle) < reach)) planter.remove(note);
};

const leaveOutTop: Habit = (planter) => {
  const top = median(planter.part.notes.map(({ pitch }) => pitch)) + 3;
  for (const note of planter.right(({ pitch }) => pitch > top)) planter.remove(note);
};

/** A riff or a chord is copied from bar to bar, and its faults with it. */
const onePitch = (planter: Planter, random: Random): WrittenNote[] => {
  const like = pick(random, planter.written);
  return planter.right(({ pitch }) => pitch === like.pitch);
};

const mishearPitch: Habit = (planter, random) => {
  const shift = pick(random, [-1, 1]) * pick(random, INTERVALS);
  for (const note of onePitch(planter, random)) planter.repitch(note, note.pitch + shift);
};

const leaveOutPitch: Habit = (planter, random) => {
  for (const note of onePitch(planter, random)) planter.remove(note);
};

const thickenChord: Habit = (planter, random) => {
  const step = pick(random, [-12, -5, 3, 4, 5, 7, 12]);
  for (const note of onePitch(planter, random)) planter.add({ ...note, pitch: note.pitch + step });
};

const transpose: Habit = (planter, random) => {
  const shift = pick(random, [-1, 1]) * pick(random, INTERVALS);
  for (const note of planter.right()) planter.repitch(note, note.pitch + shift);
};

const splitHeldNotes: Habit = (planter) => {
  for (const note of planter.right()) {
    const steps = Math.min(8, Math.round((note.endSeconds - note.gridSeconds) / planter.stepSeconds));
    if (steps > 1) Object.assign(note, { endSeconds: note.gridSeconds + planter.stepSeconds });
    for (let step = 1; step < steps; step++)
      planter.add(planter.at(note, note.gridSeconds + step * planter.stepSeconds));
  }
};

const tieRepeats: Habit = (planter) => {
  for (const note of planter.right()) planter.tie(note);
};

/** A dead note has no pitch to speak of. It is played wherever something is struck. */
const addDeadNotes: Habit = (planter, random) => {
  const { part, stepSeconds } = planter;
  for (const like of planter.right(() => part.player !== 'voice' && random() < 0.15)) {
    const gridSeconds = like.gridSeconds + (random() < 0.12 ? stepSeconds : 0);
    const isPlayed = part.notes.some(({ seconds }) => Math.abs(seconds - gridSeconds) < part.slackSeconds);
    const pitch = like.pitch + pick(random, [-6, -3, -1, 1, 3, 6]);
    planter.written.push({ pitch, gridSeconds, endSeconds: gridSeconds + stepSeconds, dead: true, isPlayed });
  }
};

const anotherSong: Habit = (planter, random) => planter.slip(between(random, 0.3, 0.9));
const none: Habit = () => undefined;

/** Drafts in a hundred, and how much each counts. A habit that a hard recording can mimic counts for little. */
const HABITS: Record<'drums' | 'pitched', readonly (readonly [drafts: number, readonly [Habit, weight: number]])[]> = {
  drums: [
    [54, [none, 1]],
    [12, [addToms, 0.4]],
    [7, [padLane, 0.7]],
    [9, [leaveOutDrum, 0.5]],
    [4, [leaveOutPassage, 0.6]],
    [5, [fillStrokes, 0.25]],
    [5, [addPhantom, 0.2]],
    [2, [delayDrum, 0.2]],
    [2, [anotherSong, 0.2]],
  ],
  pitched: [
    [52, [none, 1]],
    [7, [mishearPitch, 0.4]],
    [6, [leaveOutPitch, 0.4]],
    [5, [thickenChord, 0.4]],
    [11, [addDeadNotes, 1]],
    [7, [leaveOutPassage, 0.3]],
    [4, [splitHeldNotes, 0.1]],
    [4, [tieRepeats, 0.3]],
    [1, [leaveOutTop, 0.3]],
    [1, [transpose, 0.2]],
    [2, [anotherSong, 0.2]],
  ],
};

/** The part as a tab with about one note in ten wrong, on a clock that is a little off. With a given habit it has fewer slips. */
export function draftOf(part: PlayedPart, random: Random, given?: Habit): Draft {
  const [planter, isDrums] = [new Planter(part, random), part.player === 'drums'];
  planter.slip(pick(random, given ? [0, 0, 0.03, 0.1] : [0.03, 0.1, 0.1, 0.1, 0.17]));
  const [habit, weight] = given ? [given, 1] : weighted(random, HABITS[isDrums ? 'drums' : 'pitched']);
  const before = new Set([...planter.written, ...planter.unwritten]);
  if (planter.written.length) habit(planter, random);
  const [wander, marks] = [
    between(random, 0, isDrums ? 0.006 : 0.3 * part.slackSeconds),
    !isDrums && random() < 0.08 ? 0.3 : 0,
  ];
  const waves = range(3).map(() => [between(random, 1, 9), 6 * random(), bell(random)]);
  const offAt = (seconds: number): number =>
    waves.reduce((off, [speed, phase, size]) => off + wander * size * Math.sin(speed * seconds + phase), 0);
  const written = planter.written.map((note) => ({
    ...note,
    // A mark must excuse no wrong note, so right and wrong ones get it alike.
    glide: note.glide || random() < marks,
    gridSeconds: note.gridSeconds + offAt(note.gridSeconds),
    endSeconds: note.endSeconds + offAt(note.gridSeconds),
  }));
  const habitual = new Set([
    ...written.filter((_, i) => !before.has(planter.written[i])),
    ...planter.unwritten.filter((note) => !before.has(note)),
  ]);
  return {
    habitual,
    written: written.sort((a, b) => a.gridSeconds - b.gridSeconds || a.pitch - b.pitch),
    unwritten: planter.unwritten,
    weight,
  };
}
