// Chord charts as text.
import { soundingIn } from '../harmony/spans.js';
import type { Bar, Chord } from '../score/ir.js';

/** The bar's place in played order, which is what --bars takes, with its number on the page where that differs. */
export const barCell = ({ number, written }: Bar): string =>
  number === written ? `${number}` : `${number} (${written})`;

/** For each bar, a word for each of its chords. */
export const cellsByBar = (bars: readonly Bar[], chords: readonly Chord[], word: (chord: Chord) => string): string[] =>
  soundingIn(bars, chords).map((sounding) => sounding.map(word).join(' ') || '-');
