// The real recordings that weights are fitted on. They lie beside the checkout, and are never part of it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { streamMono } from '../../src/audio/stream.js';
import { DRUM_SOUNDS } from '../../src/check/listen/networks.js';
import { packagedFile } from '../../src/project.js';
import { sumOf } from '../../src/stats.js';
import type { PlayedNote, PlayedPart, Sound } from './sound.js';

const CORPUS = packagedFile('../shared/corpus');

/** The songs lie in two halves, so that each can be heard by weights that were fitted on the other. */
export const HALVES = [0, 1] as const;
export type Half = (typeof HALVES)[number];

export interface Recording extends Sound {
  readonly set: string;
  readonly song: string;
  /** The take and the file, such as "stems/bass". */
  readonly take: string;
}

type Row = readonly [quarter: number, quarters: number, pitch: number, seconds: number, ghost?: string];

interface Annotation {
  readonly toleranceSeconds: number;
  readonly rough?: boolean;
  readonly tracks: readonly {
    readonly name: string;
    readonly program: number | null;
    readonly notes: readonly Row[];
  }[];
}

export const songsIn = (set: string): string[] =>
  readdirSync(join(CORPUS, set === 'drums' ? set : `songs/${set}`)).sort();

/** A guitar part keeps its half in every set that it is in. Each kit player, and the second guitarist, is in one half only. */
export function halfOf(set: string, song: string): Half {
  if (set === 'kits') return song.startsWith('1-') ? 1 : 0;
  if (song.startsWith('03-')) return 1;
  const place = songsIn(set === 'rhythm' || set === 'band' ? 'lead' : set === 'bass' ? 'drums' : set).indexOf(song);
  // In pairs, so that each half has a ride cymbal.
  return ((set === 'drums' ? place >> 1 : place) % 2) as Half;
}

/** The clock is a line through the notes of the nearest few beats. */
function playedNotes(rows: readonly Row[]): PlayedNote[] {
  const [first, last] = [rows[0], rows[rows.length - 1]];
  const pace = (last[3] - first[3]) / (last[0] - first[0]);
  return rows.map(([quarter, quarters, pitch, seconds, ghost]) => {
    const near = rows.filter((row) => Math.abs(row[0] - quarter) * pace < 2);
    const weightOf = (row: Row): number => Math.exp(-2 * ((row[0] - quarter) * pace) ** 2);
    const gridSeconds =
      sumOf(near, (row) => weightOf(row) * (row[3] - pace * (row[0] - quarter))) / sumOf(near, weightOf);
    return { pitch, seconds, endSeconds: seconds + quarters * pace, gridSeconds, ghost: Boolean(ghost) };
  });
}

async function audioOf(path: string): Promise<Pick<Sound, 'samples' | 'sampleRate'>> {
  const blocks: Buffer[] = [];
  let rate = 0;
  for await (const { samples, sampleRate } of streamMono(path)) {
    blocks.push(Buffer.from(samples.slice().buffer));
    rate = sampleRate;
  }
  const bytes = Buffer.concat(blocks);
  return { samples: new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4), sampleRate: rate };
}

const ANY_PITCHED = ['any', 'voice', 'bass'] as const;
/** Who plays in a file without being annotated, by its set and name. */
const UNKNOWN: Record<string, Sound['unknown']> = {
  'bass/other': ['any', 'voice'],
  'bass/mix': ['any', 'voice'],
  'kits/mix': ['any', 'bass'],
  'records/song': ['any', 'bass', ...DRUM_SOUNDS],
};

async function songRecordings(set: string, song: string): Promise<Recording[]> {
  const folder = join(CORPUS, 'songs', set, song);
  const { tracks, toleranceSeconds, rough }: Annotation = JSON.parse(readFileSync(join(folder, 'song.json'), 'utf8'));
  const parts = tracks.map(({ name, program, notes }): PlayedPart & { name: string } => ({
    name: name.toLowerCase(),
    player: program === null ? 'drums' : name === 'Vocals' ? 'voice' : name === 'Bass' ? 'bass' : 'any',
    notes: playedNotes(notes),
    slackSeconds: toleranceSeconds,
    rough,
  }));
  const recordings: Recording[] = [];
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    const [, take, stem] = /^(\w+)\/(\w+)\.ogg$/.exec(file) ?? [];
    // A band's stems are the other sets' recordings again, and its drums may be from the other half.
    if (!take || (set === 'band' && (take !== 'separated' || stem === 'drums'))) continue;
    recordings.push({
      ...(await audioOf(join(folder, file))),
      parts: parts.filter(({ name }) => take === 'mix' || name.includes(stem)),
      unknown: UNKNOWN[`${set}/${stem}`] ?? [],
      set,
      song,
      take: `${take}/${stem}`,
    });
  }
  return recordings;
}

async function drumRecordings(song: string): Promise<Recording[]> {
  const folder = join(CORPUS, 'drums', song);
  const { notes }: { notes: { quarter: number; lane: number; played: Record<string, number> }[] } = JSON.parse(
    readFileSync(join(folder, 'truth.json'), 'utf8'),
  ).right;
  const recordings: Recording[] = [];
  for (const take of ['stem', 'live', 'mix']) {
    const audio = await audioOf(join(folder, `${take}.flac`));
    const played = playedNotes(notes.map(({ quarter, lane, played: at }) => [quarter, 0.125, lane, at[take]]));
    const parts = [{ player: 'drums', notes: played, slackSeconds: 0.05 } as const];
    recordings.push({ ...audio, parts, unknown: take === 'stem' ? [] : ANY_PITCHED, set: 'drums', song, take });
  }
  return recordings;
}

/** The chorales are for evaluation only, and are never fitted on. */
const SETS = ['band', 'bass', 'drums', 'kits', 'lead', 'records', 'rhythm', 'voice'];

export async function recordingsOf(halves: readonly Half[]): Promise<Recording[]> {
  if (!existsSync(CORPUS)) throw new Error(`Fitting needs the corpus, at ${CORPUS}.`);
  const recordings: Recording[] = [];
  for (const set of SETS) {
    for (const song of songsIn(set).filter((own) => halves.includes(halfOf(set, own))))
      recordings.push(...(await (set === 'drums' ? drumRecordings(song) : songRecordings(set, song))));
  }
  return recordings;
}
