// Faults that run right through a drum tab, for the network that looks for them.
import { KIT } from '../../src/check/judge/drums/kit.js';
import { KIN } from '../../src/check/listen/networks.js';
import { type DrumFamily, drumFamily } from '../../src/score/drums.js';
import { pick, type Random, weighted } from '../synth/random.js';
import { addPhantom, delayDrum, type Habit, isWith, leaveOutDrum, padLane } from './drafts.js';
import type { Planter, WrittenNote } from './plant.js';

const [CLOSED_HAT, PEDAL_HAT, OPEN_HAT, COWBELL] = [42, 44, 46, 56];
const CYMBALS: readonly DrumFamily[] = ['hat', 'ride', 'crash'];

const notesOf = (planter: Planter, families: readonly DrumFamily[]): WrittenNote[] =>
  planter.right(({ pitch }) => families.includes(drumFamily(pitch)));

/** Mostly all of them, and now and then half. */
const mostOf = (notes: readonly WrittenNote[], random: Random): WrittenNote[] => {
  const share = pick(random, [1, 1, 1, 0.5]);
  return notes.filter(() => random() < share);
};

const UNDER: readonly (readonly DrumFamily[])[] = [['kick'], ['snare'], ['kick', 'snare', 'tom']];

const addCymbal: Habit = (planter, random) => {
  const cymbals = notesOf(planter, CYMBALS);
  const isPedal = !cymbals.length || random() < 0.3;
  const strokes = notesOf(planter, pick(random, UNDER)).filter((note) => isPedal || !isWith(note, cymbals));
  const pitch = isPedal ? pick(random, [PEDAL_HAT, PEDAL_HAT, CLOSED_HAT]) : pick(random, cymbals).pitch;
  for (const note of mostOf(strokes, random)) planter.add({ ...note, pitch, ghost: false });
};

const addDrum: Habit = (planter, random) => {
  const [like, under] = [pick(random, planter.written), drumFamily(pick(random, planter.written).pitch)];
  for (const note of mostOf(notesOf(planter, [under]), random)) planter.add(planter.at(like, note.gridSeconds));
};

const leaveOutShared: Habit = (planter, random) => {
  const [family, under] =
    random() < 0.85 ? [CYMBALS, pick(random, UNDER)] : [['kick'] as const, ['snare', 'crash'] as const];
  const strokes = notesOf(planter, under);
  const shared = notesOf(planter, family).filter((note) => isWith(note, strokes));
  for (const note of mostOf(shared, random)) planter.remove(note);
};

const misname: Habit = (planter, random) => {
  const cymbals = notesOf(planter, CYMBALS);
  const family = drumFamily(pick(random, cymbals.length && random() < 0.7 ? cymbals : planter.written).pitch);
  const kin = pick(random, KIN[family]);
  const pitch = pick(random, [KIT[kin].midi, { hat: OPEN_HAT, percussion: COWBELL }[kin as string] ?? KIT[kin].midi]);
  for (const note of notesOf(planter, [family])) planter.repitch(note, pitch);
};

const swapOpenAndClosed: Habit = (planter, random) => {
  const from = pick(random, [[CLOSED_HAT], [OPEN_HAT], [OPEN_HAT], [CLOSED_HAT, OPEN_HAT]]);
  planter.written = planter.written.map((note) =>
    note.isPlayed && from.includes(note.pitch)
      ? { ...note, pitch: CLOSED_HAT + OPEN_HAT - note.pitch, isPlayed: false }
      : note,
  );
};

export const anyHabit: Habit = (planter, random) =>
  weighted<Habit>(random, [
    [25, () => undefined],
    [20, addCymbal],
    [13, leaveOutShared],
    [16, misname],
    [12, swapOpenAndClosed],
    [4, addDrum],
    [3, addPhantom],
    [3, leaveOutDrum],
    [2, padLane],
    [2, delayDrum],
  ])(planter, random);
