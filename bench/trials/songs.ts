// Reads the corpus's `songs/`: a folder for each song, with its notes in song.json and a subfolder for each take.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Bar, Note, Score, Track } from '../../src/score/ir.js';
import { inTimeOrder } from '../../src/score/time.js';
import { range } from '../../src/stats.js';
import { CORPUS } from './corpus.js';

export const SONG_SETS = ['lead', 'rhythm', 'band', 'bass', 'kits', 'voice', 'records'] as const;
export type SongSet = (typeof SONG_SETS)[number];

type Row = readonly [quarter: number, quarters: number, pitch: number, seconds: number, ghost?: 'ghost'];

interface SongFile {
  readonly bpm: number;
  readonly lanes?: string[];
  readonly rough?: boolean;
  /** Drums have no program. */
  readonly tracks: readonly { name: string; program: number | null; notes: Row[] }[];
}

export interface AnnotatedSong {
  /** For example "kits/1-036-disco". */
  readonly name: string;
  readonly score: Score;
  /** When each note of `score` was played, in every take. */
  readonly playedSeconds: ReadonlyMap<Note, number>;
  /** For `--lane`. None means all lanes. */
  readonly lanes?: readonly string[];
  /** Its notes have too many slips to say what the verdict should be. */
  readonly rough: boolean;
  /** The files of each take. */
  readonly takes: Readonly<Record<string, string[]>>;
}

const BAR_QUARTERS = 4;
const [VELOCITY, GHOST_VELOCITY] = [95, 40];

const noteOf = ([quarter, quarters, pitch, , ghost]: Row): Note => ({
  bar: 1 + Math.floor(quarter / BAR_QUARTERS),
  quarter,
  quarters,
  pitch,
  ...(ghost ? { velocity: GHOST_VELOCITY, ghost: true } : { velocity: VELOCITY }),
});

function barsFor(notes: readonly Note[]): Bar[] {
  const end = Math.max(...notes.map(({ quarter, quarters }) => quarter + quarters));
  return range(Math.ceil(end / BAR_QUARTERS)).map((i) => ({
    number: i + 1,
    written: i + 1,
    quarter: i * BAR_QUARTERS,
    quarters: BAR_QUARTERS,
    meter: [BAR_QUARTERS, 4],
  }));
}

const foldersIn = (folder: string): string[] =>
  readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? entry.name : []))
    .sort();

function readSong(name: string): AnnotatedSong {
  const folder = join(CORPUS, 'songs', name);
  const file: SongFile = JSON.parse(readFileSync(join(folder, 'song.json'), 'utf8'));
  const played = file.tracks.map(({ notes }) => notes.map((row) => [noteOf(row), row[3]] as const));
  const tracks = file.tracks.map(({ name, program }, i): Track => {
    const notes = played[i].map(([note]) => note).sort(inTimeOrder);
    return program === null ? { name, kind: 'drums', notes } : { name, kind: 'pitched', program, notes };
  });
  const bars = barsFor(tracks.flatMap(({ notes }) => notes));
  const filesOf = (take: string): string[] =>
    readdirSync(join(folder, take))
      .sort()
      .map((audio) => join(folder, take, audio));
  return {
    name,
    score: { format: 'reharm-ir/1', title: name, bars, tempos: [{ quarter: 0, bpm: file.bpm }], chords: [], tracks },
    playedSeconds: new Map(played.flat()),
    lanes: file.lanes,
    rough: file.rough ?? false,
    takes: Object.fromEntries(foldersIn(folder).map((take) => [take, filesOf(take)])),
  };
}

export const annotatedSongs = (set: SongSet): AnnotatedSong[] =>
  foldersIn(join(CORPUS, 'songs', set)).map((name) => readSong(`${set}/${name}`));
