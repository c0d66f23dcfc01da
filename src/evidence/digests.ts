import { InputError } from '../errors.js';
import { sha256OfFile } from '../files.js';
import { scoreSha256 } from '../score/digest.js';
import type { Input } from './common.js';

/** Gives the digest that an input has now, or undefined when it cannot be read. */
export type Digests = (input: Pick<Input, 'role' | 'path'>) => Promise<string | undefined>;

async function digestOf({ role, path }: Pick<Input, 'role' | 'path'>): Promise<string | undefined> {
  try {
    return await (role === 'score' ? scoreSha256(path) : sha256OfFile(path));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Hashes each file once, however many records name it. Make one for each look at the disk, and do not keep it. */
export function quickDigests(): Digests {
  const seen = new Map<string, Promise<string | undefined>>();
  return (input) => {
    const digest = seen.get(input.path) ?? digestOf(input);
    seen.set(input.path, digest);
    return digest;
  };
}
