import { dirname, join, resolve } from 'node:path';
import { writeWhole } from '../files.js';
import { projectFolder, storedPath } from '../project.js';
import type { EvidenceRecord } from './record.js';

export const defaultStore = (project: string = projectFolder()): string => join(project, 'evidence');
export const recordFile = (id: string, store: string): string => join(store, `${id}.json`);

/** Writes a record atomically and returns it as stored. In memory its paths are absolute; on disk, portable. */
export async function saveRecord<T extends EvidenceRecord>(record: T, store: string): Promise<T> {
  const base = dirname(resolve(store));
  const stored = {
    ...record,
    inputs: record.inputs.map((input) => ({ ...input, path: storedPath(input.path, base) })),
  };
  await writeWhole(recordFile(record.id, store), `${JSON.stringify(stored)}\n`);
  return stored;
}
