// Which drum an unpitched note is, when its file gives no MIDI number for it.
import { type Element, textAt } from './xml.js';

const BY_NAME: readonly (readonly [name: RegExp, drum: number])[] = [
  [/kick|bass drum/i, 36],
  [/side ?stick|cross ?stick/i, 37],
  [/snare/i, 38],
  [/clap/i, 39],
  [/pedal|foot/i, 44],
  [/open.*hat|hat.*open/i, 46],
  [/hi.?hat/i, 42],
  [/ride/i, 51],
  [/crash|cymbal/i, 49],
  [/tambourine/i, 54],
  [/cowbell/i, 56],
  [/bongo/i, 60],
  [/conga/i, 63],
  [/clave/i, 75],
  [/wood ?block/i, 76],
  [/triangle/i, 81],
  [/shaker/i, 82],
];
/** The usual drum key: cymbals have crossed heads, and drums round ones. */
const CYMBALS: Record<string, number> = { D4: 44, E4: 44, E5: 42, F5: 51, G5: 42, A5: 49, B5: 57, C5: 37, C6: 52 };
const DRUMS: Record<string, number> = { E4: 35, F4: 36, G4: 41, A4: 43, B4: 45, C5: 38, D5: 47, E5: 48, F5: 50 };

export function guessDrum(note: Element, instrumentName: string): number {
  const named = BY_NAME.find(([name]) => name.test(instrumentName));
  if (named) return named[1];
  const line = textAt(note, 'unpitched', 'display-step') + textAt(note, 'unpitched', 'display-octave');
  const head = textAt(note, 'notehead');
  if (head === 'circle-x') return 46;
  if (!/^[A-G]\d$/.test(line)) return 38;
  return head === 'x' ? (CYMBALS[line] ?? 42) : (DRUMS[line] ?? CYMBALS[line] ?? 38);
}
