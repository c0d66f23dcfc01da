// Fits src/harmony/chord-weights.ts by coordinate search on every other labelled song, and scores the rest.
// Usage: node dist/scripts/fit-chords.js FOLDER [ROUNDS]. The folder holds NAME.mid beside NAME.json, a list of chords.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHORD_WEIGHTS, type ChordWeights } from '../src/harmony/chord-weights.js';
import { type HeardBeat, inferChords, listen } from '../src/harmony/infer-chords.js';
import { findKeys } from '../src/harmony/keys.js';
import { findRoles, notesOfRole } from '../src/harmony/roles.js';
import { spanAt } from '../src/harmony/spans.js';
import { tonesOf } from '../src/harmony/tones.js';
import type { Chord } from '../src/score/ir.js';
import { readScore } from '../src/score/read.js';
import { sum } from '../src/stats.js';

interface Song {
  readonly beats: HeardBeat[];
  readonly labels: Chord[];
}

async function readSong(path: string): Promise<Song> {
  const score = await readScore(path);
  const notes = score.tracks.flatMap((track) => track.notes);
  const melody = new Set(notesOfRole(score, findRoles(score, {}, path).melody));
  const accompaniment = notes.filter((note) => !melody.has(note));
  return {
    beats: listen(score.bars, accompaniment, [...melody], findKeys(score, notes, [])),
    labels: JSON.parse(readFileSync(path.replace(/mid$/, 'json'), 'utf8')),
  };
}

function accuracy(songs: readonly Song[], weights: ChordWeights): { root: number; chord: number } {
  let [beats, roots, whole] = [0, 0, 0];
  for (const song of songs) {
    const chords = inferChords(song.beats, weights);
    for (const label of song.labels) {
      for (let at = label.quarter + 0.25; at < label.quarter + label.quarters; at++) {
        const found = spanAt(chords, at);
        beats++;
        if (found?.root === label.root) roots++;
        if (found?.root === label.root && found.tones === tonesOf(label.pitchClasses)) whole++;
      }
    }
  }
  return { root: roots / beats, chord: whole / beats };
}

const [folder, rounds = '3'] = process.argv.slice(2);
const names = readdirSync(folder).filter((name) => name.endsWith('.mid'));
const songs = await Promise.all(names.sort().map((name) => readSong(join(folder, name))));
const [tuning, heldOut] = [0, 1].map((half) => songs.filter((_, i) => i % 2 === half));
const merit = (tried: ChordWeights): number => sum(Object.values(accuracy(tuning, tried)));

let weights = CHORD_WEIGHTS;
let record = merit(weights);
for (let round = 0; round < Number(rounds); round++) {
  for (const name of Object.keys(weights) as (keyof ChordWeights)[]) {
    for (const factor of [1 + 0.5 / (round + 1), 1 / (1 + 0.5 / (round + 1))]) {
      const tried = { ...weights, [name]: Number((weights[name] * factor).toFixed(2)) };
      const reached = merit(tried);
      if (reached <= record) continue;
      [weights, record] = [tried, reached];
      break;
    }
  }
}
console.log(weights, { tuning: accuracy(tuning, weights), heldOut: accuracy(heldOut, weights) });
