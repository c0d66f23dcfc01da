// An export as `verify` meets it. Nothing that it says of itself is believed until its notes bear it out.

import { readBytes, sha256 } from '../files.js';
import { readChordSymbol } from '../score/chord-symbol.js';
import type { Chord, Note, Passage, Score, Track } from '../score/ir.js';
import { readEvents, textOf } from '../score/midi/events.js';
import { parseScore } from '../score/read.js';
import { barAt, endQuarter, inTimeOrder } from '../score/time.js';
import { PASSAGE_TEXT } from '../score/write-midi.js';
import { bestOf } from '../stats.js';
import { parsePassage } from './difference.js';
import { keyAt } from './keys.js';
import { bassUnder } from './lines.js';
import { fillGaps, hearChords, type Parts, type SongMap } from './map.js';
import { romanOf, symbolOf } from './names.js';
import { endOf, SLACK_QUARTERS, type Span, soundingIn } from './spans.js';
import { bearsHarmony, countTones, has, listTones, sonorityOf, toneOf, tonesOf } from './tones.js';

/** Where the export says that a chord starts, and on which root. */
interface ChordMarker {
  readonly quarter: number;
  readonly root: number;
}

export interface Export {
  readonly score: Score;
  readonly sha256: string;
  readonly markers: readonly ChordMarker[];
  /** The bars that it claims to reharmonise, when not all. */
  readonly passage?: Passage;
}

/** Harmony softer than this cannot be heard, and so is not there. */
export const AUDIBLE_VELOCITY = 16;
const MOST_CHORD_TONES = 7;

export async function readExport(path: string): Promise<Export> {
  const bytes = await readBytes(path);
  const score = await parseScore(bytes, path);
  if (bytes.toString('latin1', 0, 4) !== 'MThd')
    return { score, sha256: sha256(bytes), markers: score.chords, passage: score.passage };
  const events = readEvents(bytes).flat();
  const markers = events.flatMap((event) => {
    const chord = event.type === 'marker' && readChordSymbol(textOf(event));
    return chord ? { quarter: event.quarter, root: chord.root } : [];
  });
  const claim = events.flatMap((event) =>
    event.type === 'text' && event.text.startsWith(PASSAGE_TEXT) ? event.text : [],
  );
  const passage = parsePassage(claim[0]?.slice(PASSAGE_TEXT.length) ?? '');
  return { score, sha256: sha256(bytes), markers: markers.sort((a, b) => a.quarter - b.quarter), passage };
}

/**
 * The track that a listener would take for the part: the one named for it, or else the one most like the original.
 * The name comes first, so that a true copy hidden on another track cannot cover for a changed "Melody".
 */
export function trackFor(
  part: 'melody' | 'bass',
  original: readonly Note[],
  tracks: readonly Track[],
): Track | undefined {
  const named = tracks.find((track) => track.name.toLowerCase() === part);
  if (named || original.length === 0) return named;
  const idOf = (note: Note): string => `${note.quarter.toFixed(2)} ${note.pitch}`;
  const wanted = new Set(original.map(idOf));
  const likeness = ({ notes }: Track): number =>
    notes.filter((note) => wanted.has(idOf(note))).length / (notes.length + original.length);
  const likeliest: Track | undefined = bestOf(tracks, likeness);
  return likeliest && likeness(likeliest) > 0 ? likeliest : undefined;
}

export function audibleNotes(tracks: readonly Track[]): Note[] {
  return tracks.flatMap((track) => track.notes.filter((note) => note.velocity >= AUDIBLE_VELOCITY)).sort(inTimeOrder);
}

/** Whether at some moment every pitch class of `notes` sounds at once. */
function soundTogether(notes: readonly Note[]): boolean {
  const endByTone = new Map(notes.map((note) => [note.pitch % 12, 0]));
  return notes.some((note) => {
    endByTone.set(note.pitch % 12, Math.max(endByTone.get(note.pitch % 12) ?? 0, endOf(note)));
    return Math.min(...endByTone.values()) > note.quarter + SLACK_QUARTERS;
  });
}

/** The marked spans in which the harmony holds one chord on the marked root. The notes name it, not the marker. */
function markedChords(markers: readonly ChordMarker[], parts: Parts, song: SongMap): Chord[] {
  const end = endQuarter(song.bars);
  const spans = markers
    .map(({ quarter, root }, i): ChordMarker & Span => ({
      quarter,
      root,
      quarters: Math.min(end, markers[i + 1]?.quarter ?? end) - quarter,
    }))
    .filter((span) => span.quarters > SLACK_QUARTERS);
  const [harmonyIn, bassIn] = [parts.harmony, parts.bass].map((notes) => soundingIn(spans, notes.filter(bearsHarmony)));
  return spans.flatMap(({ quarter, quarters, root }, i): Chord[] => {
    const rootInBass = bassIn[i].some((note) => note.pitch % 12 === root);
    const tones = tonesOf(harmonyIn[i].map((note) => note.pitch)) | (rootInBass ? toneOf(root) : 0);
    const size = countTones(tones);
    if (!has(tones, root) || size < 2 || size > MOST_CHORD_TONES || !soundTogether(harmonyIn[i])) return [];
    const bass = bassUnder(spans[i], bassIn[i]) ?? root;
    const symbol = symbolOf({ root, tones }, keyAt(song.keys, quarter), bass);
    const bar = barAt(song.bars, quarter).number;
    return [
      {
        bar,
        quarter,
        quarters,
        symbol,
        root,
        pitchClasses: listTones(tones),
        ...(bass !== root && { bass }),
        source: 'written',
      },
    ];
  });
}

/** The chords that an export sounds, in the original's bars and keys. */
export function chartOf(markers: readonly ChordMarker[], parts: Parts, song: SongMap): Chord[] {
  const chords = fillGaps(markedChords(markers, parts, song), hearChords(song, parts, song.keys), song);
  return chords.map((chord) => ({ ...chord, roman: romanOf(sonorityOf(chord), keyAt(song.keys, chord.quarter)) }));
}
