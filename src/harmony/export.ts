// An export as `verify` meets it. Nothing that it says of itself is believed until its notes bear it out.

import { readBytes, sha256 } from '../files.js';
import { readChordSymbol } from '../score/chord-symbol.js';
import type { Note, Passage, Score, Track } from '../score/ir.js';
import { readEvents, textOf } from '../score/midi/events.js';
import { parseScore } from '../score/read.js';
import { inTimeOrder } from '../score/time.js';
import { PASSAGE_TEXT } from '../score/write-midi.js';
import { bestOf } from '../stats.js';
import { parsePassage } from './difference.js';

/** Where the export says that a chord starts, and on which root. */
export interface ChordMarker {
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
