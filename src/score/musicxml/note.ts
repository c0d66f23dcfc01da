// One <note>, as a stroke.
import { DRUM_CHANNEL } from '../drums.js';
import { ScoreFault } from '../limits.js';
import { harmonicSemitones, velocityWith } from '../page/technique.js';
import type { Stroke } from '../page/voice.js';
import { semitonesOfStep } from './harmony.js';
import { guessDrum } from './percussion.js';
import { all, type Element, first, numberAt, textAt } from './xml.js';

/** What holds for the notes of a part at the point being read. */
export interface NoteContext {
  /** The part's entry in the part list. */
  readonly listing: Element | undefined;
  readonly transposition: number;
  readonly velocity: number;
}

/** MusicXML gives loudness in per cent of this velocity. */
export const FORTE_VELOCITY = 90;

/** The notes of one chord that sound: not rests, cues, or the stemless slashes that only say "play time". */
export function soundingNotes(chord: readonly Element[]): Element[] {
  const isFiller = (note: Element): boolean => textAt(note, 'notehead') === 'slash' && textAt(note, 'stem') === 'none';
  return chord.filter((note) => !first(note, 'rest') && !first(note, 'cue') && !isFiller(note));
}

export function isDrum(note: Element, listing: Element | undefined): boolean {
  return Boolean(first(note, 'unpitched')) || numberAt(listing, 'midi-instrument', 'midi-channel') === DRUM_CHANNEL + 1;
}

export function drumStroke(note: Element, context: NoteContext): Stroke {
  const { listing } = context;
  const id = first(note, 'instrument')?.attributes.id;
  const own = (name: string): Element | undefined => {
    const listed = all(listing, name);
    return listed.find(({ attributes }) => attributes.id === id) ?? (listed.length === 1 ? listed[0] : undefined);
  };
  const key = numberAt(own('midi-instrument'), 'midi-unpitched');
  if (key !== undefined) return strokeOf(note, key - 1, context);
  if (first(note, 'pitch')) return strokeOf(note, writtenPitch(note), context);
  const name = textAt(own('score-instrument'), 'instrument-name') || textAt(listing, 'part-name');
  return strokeOf(note, guessDrum(note, name), context);
}

/** A stopped harmonic is written as two or three notes, which sound as one. */
export function pitchedStrokes(chord: readonly Element[], context: NoteContext): Stroke[] {
  const role = (name: string): Element | undefined =>
    chord.find((note) => first(note, 'notations', 'technical', 'harmonic', name));
  const [base, touching, sounding] = ['base-pitch', 'touching-pitch', 'sounding-pitch'].map(role);
  const strokeAt = (note: Element, written: number): Stroke =>
    pitchedStroke(note, written + context.transposition, context);
  const plain = (notes: readonly Element[]): Stroke[] => notes.map((note) => strokeAt(note, writtenPitch(note)));
  const others = chord.filter((note) => note !== base && note !== touching);
  if (sounding) return plain(others);
  if (!base || !touching) return plain(chord);
  const harmonic = writtenPitch(base) + harmonicSemitones(writtenPitch(touching) - writtenPitch(base));
  return [strokeAt(base, harmonic), ...plain(others)];
}

function writtenPitch(note: Element): number {
  const pitch = first(note, 'pitch');
  const semitones = semitonesOfStep(textAt(pitch, 'step'));
  const octave = numberAt(pitch, 'octave');
  if (semitones < 0 || octave === undefined) throw new ScoreFault('a note has no pitch that can be read.');
  return 12 * (octave + 1) + semitones + Math.round(numberAt(pitch, 'alter') ?? 0);
}

const hasStop = (marks: readonly Element[]): boolean => marks.some(({ attributes }) => attributes.type === 'stop');

function strokeOf(note: Element, pitch: number, context: NoteContext): Stroke {
  const has = (...path: string[]): boolean => Boolean(first(note, 'notations', ...path));
  const ghost = first(note, 'notehead')?.attributes.parentheses === 'yes';
  const accent = has('articulations', 'strong-accent') ? 2 : has('articulations', 'accent') ? 1 : 0;
  const level = (Number(note.attributes.dynamics) * FORTE_VELOCITY) / 100 || context.velocity;
  return {
    pitch,
    velocity: velocityWith(level, accent, ghost),
    line: `${pitch}`,
    tied: hasStop([...all(note, 'tie'), ...all(note, 'notations', 'tied')]),
    ghost,
    fermata: has('fermata'),
    roll: has('ornaments', 'tremolo') || has('ornaments', 'trill-mark'),
  };
}

function pitchedStroke(note: Element, pitch: number, context: NoteContext): Stroke {
  const marks = (...path: string[]): Element[] => all(note, 'notations', ...path);
  const slides = [...marks('slide'), ...marks('glissando'), ...marks('technical', 'bend')];
  const scoops = ['scoop', 'plop', 'doit', 'falloff'].flatMap((name) => marks('articulations', name));
  const shortened = ['staccato', 'staccatissimo'].flatMap((name) => marks('articulations', name));
  return {
    ...strokeOf(note, pitch, context),
    dead: ['x', 'slash'].includes(textAt(note, 'notehead')),
    glide: slides.length + scoops.length > 0,
    legato: hasStop([...marks('technical', 'hammer-on'), ...marks('technical', 'pull-off')]),
    staccato: shortened.length > 0 || textAt(note, 'play', 'mute') === 'palm',
    letRing: marks('tied').some(({ attributes }) => attributes.type === 'let-ring'),
  };
}
