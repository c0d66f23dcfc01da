// Finds the score and the audio in a song's folder. Where that is ambiguous, it says so and does not guess.
import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { audioIn } from '../audio/list.js';
import type { CheckRequest } from '../check/request.js';
import { fileError, InputError } from '../errors.js';
import type { Song } from './catalogue.js';

/** Richest first: of `tab.gp` and `tab.mid`, the second is taken for an export of the first. */
const SCORE_EXTENSIONS = [
  '.gp',
  '.gpx',
  '.gp5',
  '.gp4',
  '.gp3',
  '.musicxml',
  '.mxl',
  '.xml',
  '.alphatex',
  '.atex',
  '.tex',
  '.mid',
  '.midi',
];
const JSON_FILE = /\.json(\.gz)?$/i;
/** Hidden files, and what Reharm itself writes, which may lie inside the catalogue. */
const PASSED_OVER = /^\.|^(__MACOSX|node_modules|batch\.json|ev-[0-9a-f]{12}\.json|.*\.schema\.json)$/;
const AUDIO_FOLDER = /^(stems|audio)$/i;

interface Listing {
  readonly files: readonly string[];
  readonly folders: readonly string[];
}

export async function songsIn(catalogue: string): Promise<Song[]> {
  const songs: Song[] = [];
  for (const folder of (await list(catalogue)).folders) {
    const name = basename(folder).normalize();
    try {
      const request = await requestIn(folder);
      if (request) songs.push({ name, request });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      songs.push({ name, problem: error.message });
    }
  }
  return songs;
}

/** Nothing for a folder with neither a score nor audio. */
async function requestIn(folder: string): Promise<CheckRequest | undefined> {
  const listing = await list(folder);
  const [score, audio] = [await scoreIn(folder, listing), await audioFolderIn(folder, listing)];
  if (!score && !audio) return undefined;
  if (!score) throw new InputError(`${folder}: there is audio here, but no score.`);
  if (!audio && !/\.gp$/i.test(score)) throw new InputError(`${folder}: there is a score here, but no audio.`);
  return { score, audio: [audio ?? score] };
}

async function scoreIn(folder: string, { files, folders }: Listing): Promise<string | undefined> {
  const rank = (file: string): number => SCORE_EXTENSIONS.indexOf(parse(file).ext.toLowerCase());
  const scores = files.filter((file) => rank(file) >= 0).sort((a, b) => rank(a) - rank(b));
  const distinct = scores.filter(
    (file, i) => scores.findIndex((other) => parse(other).name === parse(file).name) === i,
  );
  if (distinct.length) return theOne(folder, distinct, 'scores');

  // Songsterr's parts, or an IR file.
  const json = files.filter((file) => JSON_FILE.test(file));
  if (json.length) return json.length === 1 ? json[0] : folder;
  const withParts: string[] = [];
  for (const inner of folders)
    if ((await list(inner)).files.some((file) => JSON_FILE.test(file))) withParts.push(inner);
  return theOne(folder, withParts, 'folders of parts');
}

async function audioFolderIn(folder: string, { folders }: Listing): Promise<string | undefined> {
  const withAudio: string[] = [];
  for (const inner of folders) if ((await audioIn(inner)).length) withAudio.push(inner);
  const named = withAudio.filter((inner) => AUDIO_FOLDER.test(basename(inner)));
  if (named.length) return named.at(-1);
  return (await audioIn(folder)).length ? folder : theOne(folder, withAudio, 'folders of audio');
}

function theOne(folder: string, found: readonly string[], what: string): string | undefined {
  if (found.length <= 1) return found[0];
  const names = found.map((path) => basename(path)).join(', ');
  throw new InputError(
    `${folder}: there are ${found.length} ${what} here (${names}). Keep one, or name it in a YAML list.`,
  );
}

async function list(folder: string): Promise<Listing> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) =>
    Promise.reject(fileError(folder, error)),
  );
  const files: string[] = [];
  const folders: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name.normalize() < b.name.normalize() ? -1 : 1))) {
    if (PASSED_OVER.test(entry.name)) continue;
    const path = join(folder, entry.name);
    const target = entry.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry;
    (target?.isDirectory() ? folders : files).push(path);
  }
  return { files, folders };
}
