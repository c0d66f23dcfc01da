// Sections: those that the file names, or else letters for what repeats.

import type { Bar, Chord, Note } from '../score/ir.js';
import { groupBy, shareOf, sumOf } from '../stats.js';
import { meterQuarters } from './pulse.js';
import { PHRASE_BARS } from './repeats.js';
import { soundingIn } from './spans.js';

export interface Section {
  readonly name: string;
  readonly first: number;
  readonly last: number;
  readonly source: 'written' | 'inferred';
}

/** The share of a section that must match an earlier one for it to take that letter. */
const ALIKE_SHARE = 0.7;
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';

function likeness(a: readonly string[], b: readonly string[]): number {
  const [inA, inB] = [new Set(a), new Set(b)];
  return a.length + b.length ? shareOf([...inA, ...inB], (each) => inA.has(each) && inB.has(each)) : 1;
}

function letteredStarts(bars: readonly Bar[], melody: readonly Note[], chords: readonly Chord[]): [number, string][] {
  const [melodyIn, chordsIn] = [groupBy(melody, (note) => note.bar), soundingIn(bars, chords)];
  const content = bars.map((bar, i) => [
    ...(melodyIn.get(bar.number) ?? []).map((note) => `${Math.floor(note.quarter - bar.quarter)}:${note.pitch % 12}`),
    ...chordsIn[i].flatMap(({ root }) => [`root ${root}`, `chord ${root}`]),
  ]);
  const alike = (a: number, b: number, length: number): number =>
    sumOf(content.slice(b, b + length), (bar, i) => likeness(content[a + i], bar)) / length;
  const length = bars.length > 24 ? 2 * PHRASE_BARS : PHRASE_BARS;
  const pickup = bars.length > 1 && (bars[0].quarters < meterQuarters(bars[0]) || chordsIn[0].length === 0) ? 1 : 0;
  const models: number[] = [];
  const starts: [number, string][] = [];
  const modelFor = (bar: number): number =>
    models.findIndex((model) => model + length <= bar && alike(model, bar, length) >= ALIKE_SHARE);
  for (let bar = pickup; bar === pickup || bar + length / 2 <= bars.length; ) {
    let model = modelFor(bar);
    const isNew = model < 0;
    // Past the alphabet nothing is compared any more, which also bounds the time.
    if (isNew && models.length === LETTERS.length) break;
    if (isNew) model = models.push(bar) - 1;
    starts.push([bar === pickup ? 0 : bar, LETTERS[model]]);
    // A new section is cut short, or runs on, where a known one comes back out of step.
    const shifts = [0, ...(isNew ? [-4, -2, -1, -3] : []), 1, 2, 3].filter((shift) => shift > 1 - length);
    const step = length + (shifts.find((shift) => modelFor(bar + length + shift) >= 0) ?? 0);
    bar += step;
  }
  return starts;
}

export function findSections(bars: readonly Bar[], melody: readonly Note[], chords: readonly Chord[]): Section[] {
  const written = bars.flatMap((bar, i): [number, string][] => (bar.section ? [[i, bar.section]] : []));
  if (written.length && written[0][0] > 0) written.unshift([0, 'Start']);
  const starts = written.length ? written : letteredStarts(bars, melody, chords);
  return starts.map(([index, name], i) => ({
    name,
    first: index + 1,
    last: starts[i + 1]?.[0] ?? bars.length,
    source: written.length ? 'written' : 'inferred',
  }));
}
