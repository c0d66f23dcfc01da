// The chords that hold a song's shape: its opening, and the ends of its phrases.
import type { Note } from '../score/ir.js';
import { indexAt } from '../score/time.js';
import { strokesOf, topOf } from './lines.js';
import { meterQuarters } from './pulse.js';
import type { Slot } from './slots.js';
import { endOf } from './spans.js';
import { pitchClass } from './tones.js';

/** An arrival keeps its chord. An approach keeps its root, or takes the dominant's tritone substitute. */
export type Anchor = 'arrival' | 'approach';

/** Phrase ends lie at least this many bars apart. */
const PHRASE_BARS = 2.9;

const degreeOf = ({ original, key }: Slot): number => pitchClass(original.root - key.tonic);
const restsOn = (slot: Slot): boolean => degreeOf(slot) === 0 || degreeOf(slot) === 7;

/** A phrase end needs this much: the tune's rest in bars, plus these for the other signs of one. */
const SIGNS = { needed: 0.8, fourthBar: 0.3, afterDominant: 0.2, tonicInTune: 0.1, onDominant: 0.1 };

/** The slots in which the tune comes to rest on the tonic or the dominant, clearest first. */
function phraseEnds(slots: readonly Slot[], melody: readonly Note[]): number[] {
  const line = strokesOf(melody).map(topOf);
  const firstBar = slots.find((slot) => slot.accent === 'downbeat')?.bar.number ?? 1;
  const rests = line
    .map((note, i) => {
      // A syncopated last note belongs to the chord that it anticipates.
      const index = indexAt(slots, note.quarter + Math.min(0.5, note.quarters / 2));
      const { bar, key, original } = slots[index];
      const bars = ((line[i + 1]?.quarter ?? Infinity) - note.quarter) / meterQuarters(bar);
      const before = slots[indexAt(slots, Math.max(original.quarter, bar.quarter) - 0.1)];
      const weight =
        Math.min(bars, 9) +
        (degreeOf(slots[index]) === 7 ? SIGNS.onDominant : 0) +
        ((bar.number - firstBar) % 4 === 3 ? SIGNS.fourthBar : 0) +
        (degreeOf(before) === 7 && original.root === key.tonic ? SIGNS.afterDominant : 0) +
        (note.pitch % 12 === key.tonic && original.root === key.tonic ? SIGNS.tonicInTune : 0);
      return { index, bars, weight };
    })
    .filter(({ index, bars, weight }) => bars > 0.3 && weight >= SIGNS.needed && restsOn(slots[index]))
    .sort((a, b) => b.weight - a.weight || b.index - a.index);
  const barsApart = (a: number, b: number): number =>
    Math.abs(slots[a].quarter - slots[b].quarter) / meterQuarters(slots[a].bar);
  const ends: number[] = [];
  for (const { index } of rests) {
    if (barsApart(index, 0) >= PHRASE_BARS - 1 && ends.every((end) => barsApart(end, index) >= PHRASE_BARS))
      ends.push(index);
  }
  return ends;
}

export function anchorsOf(slots: readonly Slot[], melody: readonly Note[]): Map<number, Anchor> {
  const anchors = new Map<number, Anchor>();
  const last = slots.length - 1;
  for (const end of [...phraseEnds(slots, melody), last]) {
    // The chord may have arrived up to a bar before the tune's last note; the song's last chord stays whole.
    const reach = (end === last ? 2 : 1) * meterQuarters(slots[end].bar) + 0.01;
    let first = end;
    while (
      slots[first - 1]?.original.root === slots[end].original.root &&
      slots[end].quarter - slots[first - 1].quarter <= reach
    )
      first--;
    const arrives = first > 0 && slots[first - 1].original.root !== slots[end].original.root;
    const onTonic = degreeOf(slots[end]) === 0;
    for (let index = arrives && onTonic ? first : end; index <= end; index++) anchors.set(index, 'arrival');
    if (arrives && onTonic && !anchors.has(first - 1)) anchors.set(first - 1, 'approach');
  }
  // The first chord on a downbeat tells the listener the key, as does the first in each new key.
  slots.forEach((slot, index) => {
    if (slot.key === slots[index - 1]?.key) return;
    const opening =
      slot.accent !== 'downbeat' && slots[index + 1] && endOf(slot) >= endOf(slot.bar) ? [index, index + 1] : [index];
    for (const each of opening) anchors.set(each, 'arrival');
  });
  return anchors;
}
