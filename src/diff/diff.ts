import { identify } from '../score/format.js';
import { readScore } from '../score/read.js';
import { partFiles, readScoreFile } from '../score/source.js';
import { type Change, type Comparison, compare } from './compare.js';

export interface Diff extends Comparison {
  readonly changes: readonly Change[];
}

/** Compares two revisions of a score, of any formats. */
export async function diff(oldPath: string, newPath: string): Promise<Diff> {
  const [before, after] = [await readScore(oldPath), await readScore(newPath)];
  const sameKind = (await isMidi(oldPath)) === (await isMidi(newPath));
  return compare(before, after, sameKind ? 'written' : 'played');
}

async function isMidi(path: string): Promise<boolean> {
  return !(await partFiles(path)) && (await identify(await readScoreFile(path))).format === 'midi';
}
