import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The nearest folder, from `start` up, that holds `reharm.yaml` or `queue.jsonl`; failing that, `start`. */
export function projectFolder(start: string = process.cwd()): string {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (['reharm.yaml', 'queue.jsonl'].some((name) => existsSync(join(folder, name)))) return folder;
    if (folder === dirname(folder)) return resolve(start);
  }
}

/** Relative inside `folder` and absolute outside it, so that a stored path survives a move or a clone of the project. */
export function storedPath(path: string, folder: string): string {
  const inside = relative(folder, resolve(path));
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? resolve(path) : inside.split(sep).join('/');
}

/** A file that ships in the reharm package. */
export const packagedFile = (...parts: string[]): string =>
  join(dirname(createRequire(import.meta.url).resolve('reharm/package.json')), ...parts);
