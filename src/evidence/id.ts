import { sha256 } from '../files.js';
import type { Input } from './common.js';

interface Content {
  readonly inputs: readonly Input[];
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The same digest for equal values, whatever the order of their keys. */
export const contentSha256 = (value: unknown): string => sha256(JSON.stringify(value, withSortedKeys));

/** A digest of all that a record says but its own id and its paths, so it is the same in any folder. */
export function evidenceId(record: Content): string {
  const content = { ...record, id: undefined, inputs: record.inputs.map((input) => ({ ...input, path: undefined })) };
  return `ev-${contentSha256(content).slice(0, 12)}`;
}

/** Turns findings into a record by giving them the format tag and their id. */
export function seal<T extends Content>(content: T): { format: 'reharm-evidence/1'; id: string } & T {
  const format = 'reharm-evidence/1';
  return { format, id: evidenceId({ format, ...content }), ...content };
}
