// The real recordings that trials are made from. They lie beside the checkout, and are never part of it.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagedFile } from '../../src/project.js';
import type { Score } from '../../src/score/ir.js';
import { readScore } from '../../src/score/read.js';

export const CORPUS: string = packagedFile('../shared/corpus');
export const DRUM_TAKES = ['stem', 'live', 'mix'] as const;
export type DrumTake = (typeof DRUM_TAKES)[number];

export interface Song {
  readonly set: 'drums' | 'chorales';
  readonly name: string;
  readonly score: Score;
  readonly file: (name: string) => string;
}

export interface PlayedNote {
  readonly quarter: number;
  readonly lane: number;
  readonly played: Record<DrumTake, number>;
}

export function songsOf(set: Song['set']): Promise<Song[]> {
  return Promise.all(
    readdirSync(join(CORPUS, set))
      .sort()
      .map(async (name) => {
        const file = (own: string): string => join(CORPUS, set, name, own);
        return { set, name, file, score: await readScore(file('right.mid')) };
      }),
  );
}

export const playedNotes = (song: Song): PlayedNote[] =>
  JSON.parse(readFileSync(song.file('truth.json'), 'utf8')).right.notes;

/** A chorale's `mix`, or for any other take its four stems. */
export const choraleFiles = ({ score, file }: Song, take: string): string[] =>
  (take === 'mix' ? ['mix'] : score.tracks.map((track) => track.name.toLowerCase())).map((name) =>
    file(`${name}.flac`),
  );

/** Writes `path` with ffmpeg, once. */
export function rendered(path: string, ...args: string[]): string {
  if (!existsSync(path)) execFileSync('ffmpeg', ['-v', 'error', ...args, path]);
  return path;
}
