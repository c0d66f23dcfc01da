// What is on disk for a score: one file, or a folder of Songsterr parts.
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileError } from '../errors.js';
import { readBytes } from '../files.js';
import { LIMITS, naming, withinSize } from './limits.js';

const byNumberThenName = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

/** The files of a Songsterr folder in track order, or undefined when `path` is not a folder. */
export async function partFiles(path: string): Promise<string[] | undefined> {
  try {
    if (!(await stat(path)).isDirectory()) return undefined;
    const names = (await readdir(path)).filter((name) => /^[^.].*\.json(\.gz)?$/i.test(name));
    return names.sort(byNumberThenName).map((name) => join(path, name));
  } catch (error) {
    throw fileError(path, error);
  }
}

/** Reads a file whole, once it is known not to be past the limit. */
export async function readScoreFile(path: string): Promise<Buffer> {
  const { size } = await stat(path).catch((error) => Promise.reject(fileError(path, error)));
  await naming(path, () => withinSize(size, LIMITS.fileBytes, 'the file'));
  return readBytes(path);
}
