// Meter, key, tempo and swing.
import { sumOf } from '../../stats.js';
import type { PageBar } from '../page/page.js';
import type { Swing } from '../page/voice.js';
import { all, type Element, first, numberAt, textAt } from './xml.js';

const NOTE_VALUES = ['whole', 'half', 'quarter', 'eighth', '16th', '32nd'];

const quartersOfValue = (name: string): number => (NOTE_VALUES.includes(name) ? 4 / 2 ** NOTE_VALUES.indexOf(name) : 1);

/** Compound signatures, such as 3+2/8 or 2/4 + 3/8, are added up in their smallest unit. */
export function meterOf(time: Element | undefined): [number, number] | undefined {
  const units = all(time, 'beat-type').map(({ text }) => Number(text));
  const counts = all(time, 'beats').map(({ text }) => sumOf(text.split('+'), Number));
  if (counts.length === 0) return undefined;
  const unit = units.reduce((a, b) => Math.max(a, b), 0);
  return [sumOf(counts, (count, i) => (count * unit) / units[i]), unit];
}

export function keyOf(key: Element | undefined, transposition: number): PageBar['key'] {
  const written = numberAt(key, 'fifths');
  if (written === undefined || !Number.isInteger(written)) return undefined;
  // A semitone is seven fifths, and twelve fifths come back to the same key.
  const nearest = (fifths: number): number => fifths - 12 * Math.round(fifths / 12);
  const moved = written + nearest(7 * transposition);
  const mode = textAt(key, 'mode');
  return {
    fifths: Math.abs(moved) > 7 ? nearest(moved) : moved,
    ...((mode === 'major' || mode === 'minor') && { mode }),
  };
}

/** Quarters a minute. The playback tempo comes before the printed one. */
export function tempoOf(sound: Element | undefined, metronome: Element | undefined): number | undefined {
  const played = Number(sound?.attributes.tempo);
  if (played > 0) return played;
  const perMinute = Number(/\d+(\.\d+)?/.exec(textAt(metronome, 'per-minute'))?.[0]);
  const dots = all(metronome, 'beat-unit-dot').length;
  return perMinute > 0 ? perMinute * quartersOfValue(textAt(metronome, 'beat-unit')) * (2 - 2 ** -dots) : undefined;
}

export function swingOf(swing: Element): Swing | undefined {
  const [long, short] = [numberAt(swing, 'first') ?? 0, numberAt(swing, 'second') ?? 0];
  if (first(swing, 'straight') || long <= 0 || short <= 0) return undefined;
  return { unitQuarters: quartersOfValue(textAt(swing, 'swing-type') || 'eighth'), firstShare: long / (long + short) };
}
