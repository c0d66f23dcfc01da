// Keeps the analysis of audio between checks, by content. Nothing that grants completion reads it.
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { threadId } from 'node:worker_threads';
import { sha256 } from '../../files.js';
import type { Features } from './features.js';

/** Enough for the 15 stems of several long songs. The entries used longest ago go first. */
const MOST_BYTES = 2 ** 30;
/** An entry starts with the digest of the rest, in hex. */
const DIGEST_BYTES = 64;

/** Each array is a view of the whole file, which would be copied with it to every thread. */
function shared(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (!ArrayBuffer.isView(value))
    return Object.fromEntries(Object.entries(value).map(([key, own]) => [key, shared(own)]));
  const copy = new Uint8Array(new SharedArrayBuffer(value.byteLength));
  copy.set(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  return Reflect.construct(value.constructor, [copy.buffer]);
}

async function load(file: string): Promise<Features> {
  const bytes = await readFile(file);
  const body = bytes.subarray(DIGEST_BYTES);
  if (bytes.toString('latin1', 0, DIGEST_BYTES) !== sha256(body)) throw new Error(`${file} is damaged.`);
  await utimes(file, new Date(), new Date());
  return shared(deserialize(body)) as Features;
}

async function save(folder: string, name: string, features: Features): Promise<void> {
  await mkdir(folder, { recursive: true });
  // No fsync: an entry that a crash tears fails to load, and is made again.
  const draft = join(folder, `${name}.${process.pid}-${threadId}`);
  const body = serialize(features);
  await writeFile(draft, [sha256(body), body])
    .then(() => rename(draft, join(folder, name)))
    .finally(() => rm(draft, { force: true }));
  const names = (await readdir(folder)).filter((entry) => entry.includes('.features'));
  const entries = await Promise.all(names.map(async (entry) => ({ entry, ...(await stat(join(folder, entry))) })));
  let bytes = 0;
  for (const { entry, size } of entries.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    bytes += size;
    if (bytes > MOST_BYTES) await rm(join(folder, entry), { force: true });
  }
}

// A cache that cannot be read or written only makes the check slower.
export const recall = (folder: string, key: string): Promise<Features | undefined> =>
  load(join(folder, `${key}.features`)).catch(() => undefined);

export const keep = (folder: string, key: string, features: Features): Promise<void> =>
  save(folder, `${key}.features`, features).catch(() => undefined);
