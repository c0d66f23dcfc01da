// Does a probability mean what it says? The corpus plants its faults, and weights that have not heard the song judge them.
// Usage: reliability.js [SEED]      Exits 1 when under nine in ten of the sure disputes are real.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { HALVES, halfOf } from '../scripts/fit/recordings.js';
import type { check } from '../src/check/check.js';
import { METHOD } from '../src/check/method.js';
import { print, table } from '../src/cli/output.js';
import type { CheckRecord } from '../src/evidence/check-record.js';
import { groupBy, shareOf } from '../src/stats.js';
import { heldOutBuilds } from './support/held-out.js';
import { CORPUS } from './trials/corpus.js';
import { annotatedSongs, SONG_SETS } from './trials/songs.js';

interface PlantedNote {
  readonly quarter: number;
  readonly pitch: number;
  /** None for a note that was never played. */
  readonly seconds?: number;
  readonly instead?: PlantedNote;
}

interface PlantedTrack {
  readonly name: string;
  readonly scored: boolean;
  readonly notes: readonly PlantedNote[];
  readonly unwritten: readonly PlantedNote[];
}

interface PlantedSong {
  readonly toleranceSeconds: number;
  readonly tracks: readonly PlantedTrack[];
}

interface SongFiles {
  readSong(file: string): PlantedSong;
  plantFaults(song: PlantedSong, seed: string): PlantedSong;
  writeMidi(song: PlantedSong, file: string): void;
  soundOf(track: PlantedTrack, pitch: number): number;
}

interface Call {
  readonly doubt: number;
  readonly isReal: boolean;
}

const { readSong, plantFaults, writeMidi, soundOf }: SongFiles = await import(
  pathToFileURL(join(CORPUS, 'song-files.mjs')).href
);
const folder = heldOutBuilds();
const checks: (typeof check)[] = await Promise.all(
  HALVES.map(
    async (half) => (await import(pathToFileURL(join(folder, `${half}`, 'dist/src/check/check.js')).href)).check,
  ),
);

function callsOf(record: CheckRecord, song: PlantedSong, track: PlantedTrack): Call[] {
  const lanes = record.lanes.filter((lane) => lane.track === track.name);
  const played = [...track.unwritten, ...track.notes.flatMap(({ instead }) => instead ?? [])];
  return [
    ...lanes
      .flatMap((lane) => lane.notes)
      .map(({ quarter, pitch, presence = 1 }) => ({
        doubt: 1 - presence,
        isReal: track.notes.some(
          (note) => note.seconds === undefined && note.pitch === pitch && Math.abs(note.quarter - quarter) < 0.01,
        ),
      })),
    ...lanes
      .flatMap((lane) => lane.unwritten)
      .map(({ seconds, pitch = 0, presence = 0 }) => ({
        doubt: presence,
        isReal: played.some(
          (note) =>
            soundOf(track, note.pitch) === soundOf(track, pitch) &&
            Math.abs((note.seconds ?? 0) - seconds) <= song.toleranceSeconds,
        ),
      })),
  ];
}

const calls: (Call & { set: string; rough: boolean })[] = [];
for (const { name, takes, lanes, rough } of SONG_SETS.flatMap(annotatedSongs)) {
  const [[set, own], score] = [name.split('/'), join(folder, 'score.mid')];
  const song = plantFaults(readSong(join(CORPUS, 'songs', name, 'song.json')), `${own} ${process.argv[2] ?? 3}`);
  writeMidi(song, score);
  for (const audio of Object.values(takes)) {
    const record = await checks[halfOf(set, own)]({ score, audio, lanes });
    for (const track of song.tracks.filter(({ scored }) => scored))
      calls.push(...callsOf(record, song, track).map((call) => ({ ...call, set, rough })));
  }
}

const BANDS = [0, 0.02, 0.1, 0.3, 0.5, 0.7, METHOD.notes.sure];
const bandOf = ({ doubt }: Call): number => BANDS.findLastIndex((least) => doubt > least - 1e-9);
const realShare = (own: readonly Call[]): number => shareOf(own, ({ isReal }) => isReal);
const cellsOf = (all: readonly Call[]): string[] =>
  BANDS.map((_, band) => all.filter((call) => bandOf(call) === band)).map(
    (own) => `${realShare(own).toFixed(3)} of ${own.length}`,
  );
const careful = calls.filter(({ rough }) => !rough);
const rows = [...groupBy(calls, ({ set }) => set), ['all but the rough', careful] as const];
print(table([['Really wrong, by doubt from', ...BANDS], ...rows.map(([set, own]) => [set, ...cellsOf(own)])]));
if (realShare(careful.filter((call) => bandOf(call) === BANDS.length - 1)) < METHOD.notes.sure) process.exitCode = 1;
