// A <harmony>, as a chord symbol. It is spelt from its kind, since the text that it prints may be anything.
import { all, type Element, first, numberAt, textAt } from './xml.js';

const KINDS = new Map(
  Object.entries({
    major: '',
    minor: 'm',
    augmented: 'aug',
    diminished: 'dim',
    dominant: '7',
    'major-seventh': 'maj7',
    'minor-seventh': 'm7',
    'diminished-seventh': 'dim7',
    'augmented-seventh': 'aug7',
    'half-diminished': 'm7b5',
    'major-minor': 'mMaj7',
    'major-sixth': '6',
    'minor-sixth': 'm6',
    'dominant-seventh': '7',
    'dominant-ninth': '9',
    'major-ninth': 'maj9',
    'minor-ninth': 'm9',
    'dominant-11th': '11',
    'major-11th': 'maj11',
    'minor-11th': 'm11',
    'dominant-13th': '13',
    'major-13th': 'maj13',
    'minor-13th': 'm13',
    'suspended-second': 'sus2',
    'suspended-fourth': 'sus4',
    power: '5',
    pedal: '(no3no5)',
  }),
);
const NAMES = ['C', 'Db', 'D', 'Eb', 'E', 'F', 'F#', 'G', 'Ab', 'A', 'Bb', 'B'];

/** Semitones above C, or -1 when `step` is no letter of the scale. */
export const semitonesOfStep = (step: string): number => (step.length === 1 ? NAMES.indexOf(step) : -1);

const accidental = (alter: number): string => (alter < 0 ? 'b' : '#').repeat(Math.min(2, Math.abs(Math.round(alter))));

/** `transposition` is the part's, in semitones: its symbols are written for the player, as its notes are. */
export function chordSymbol(harmony: Element, transposition: number): string {
  const root = noteName(harmony, 'root', transposition);
  const kind = textAt(harmony, 'kind');
  if (!root || kind === 'none') return 'N.C.';
  const quality = KINDS.get(kind) ?? (first(harmony, 'kind')?.attributes.text || (kind === 'other' ? '' : kind));
  const degrees = all(harmony, 'degree').map(degreeText).join(',');
  const bass = noteName(harmony, 'bass', transposition);
  return `${root}${quality}${degrees && `(${degrees})`}${bass && `/${bass}`}`;
}

function noteName(harmony: Element, role: 'root' | 'bass', transposition: number): string {
  const step = textAt(harmony, role, `${role}-step`);
  const alter = Math.round(numberAt(harmony, role, `${role}-alter`) ?? 0);
  if (semitonesOfStep(step) < 0) return '';
  if (transposition % 12 === 0) return step + accidental(alter);
  return NAMES.at((semitonesOfStep(step) + alter + transposition) % 12) ?? '';
}

function degreeText(degree: Element): string {
  const value = textAt(degree, 'degree-value');
  const type = textAt(degree, 'degree-type');
  const sign = accidental(numberAt(degree, 'degree-alter') ?? 0).slice(0, 1);
  if (type === 'subtract') return `no${value}`;
  return sign && value !== '7' ? sign + value : `add${sign}${value}`;
}
