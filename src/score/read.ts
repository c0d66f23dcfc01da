// Files to Score. The content decides the format, and each format's library is loaded only when it is met.
import { InputError } from '../errors.js';
import { readBytes } from '../files.js';
import { finish } from './draft.js';
import type { Score } from './ir.js';
import { ScoreFault } from './limits.js';

export async function readScore(path: string): Promise<Score> {
  return parseScore(await readBytes(path), path);
}

/** `fileName` is only for error messages. */
export async function parseScore(bytes: Uint8Array, fileName: string): Promise<Score> {
  try {
    return await parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  } catch (error) {
    throw error instanceof ScoreFault ? new InputError(`${fileName}: ${error.message}`) : error;
  }
}

async function parse(bytes: Buffer): Promise<Score> {
  if (bytes.length === 0) throw new ScoreFault('the file is empty.');
  if (bytes.toString('latin1', 0, 4) === 'MThd') return finish((await import('./midi/read.js')).readMidi(bytes));
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new ScoreFault('this is not a score in a format that Reharm reads.');
  }
  return (await import('./read-ir.js')).readIr(json);
}
