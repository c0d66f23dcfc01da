// What is on disk for a score: one file, or a folder of Songsterr parts.
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileError } from '../errors.js';

const byNumberThenName = new Intl.Collator('en', { numeric: true }).compare;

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
