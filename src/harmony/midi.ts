// A score as a MIDI file for a DAW, in which the melody and the bass each have a track.
import type { Note, Score, Track } from '../score/ir.js';
import { writeMidi } from '../score/write-midi.js';
import { mapScore } from './map.js';
import { notesOfRole } from './roles.js';

/** `file` is for error messages. */
export function exportMidi(score: Score, file = 'the score'): Uint8Array {
  const song = mapScore(score, {}, file);
  const moved = new Set<Note>();
  const own = (['melody', 'bass'] as const).flatMap((name): Track[] => {
    const role = song.roles[name];
    const notes = notesOfRole(score, role);
    const home = score.tracks.find((track) => track.name === role?.parts[0].track);
    if (!home || (role?.parts.length === 1 && home.notes.length === notes.length)) return [];
    for (const note of notes) moved.add(note);
    return [{ ...home, name: name === 'melody' ? 'Melody' : 'Bass', notes }];
  });
  const rest = score.tracks.map((track) => ({
    ...track,
    name: own.some(({ name }) => name.toLowerCase() === track.name.toLowerCase()) ? `${track.name} (rest)` : track.name,
    notes: track.notes.filter((note) => !moved.has(note)),
  }));
  return writeMidi({
    ...score,
    keys: score.keys ?? song.keys,
    tracks: [...own, ...rest.filter((track) => track.notes.length)],
  });
}
