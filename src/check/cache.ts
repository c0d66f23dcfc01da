// Keeps the analysis of audio between checks, by content. Nothing that grants completion reads it.
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { threadId } from 'node:worker_threads';
import { type Matrix, sharedMatrix } from '../dsp/matrix.js';
import { sha256, stampOf } from '../files.js';
import { analyse, type Features, type Needs } from './features.js';
import { METHOD } from './method.js';

/** Enough for the 15 stems of several long songs. The entries used longest ago go first. */
const MOST_BYTES = 2 ** 30;
/** An entry starts with the digest of the rest, in hex. */
const DIGEST_BYTES = 64;

function shared({ rows, columns, data }: Matrix): Matrix {
  const copy = sharedMatrix(rows, columns);
  copy.data.set(data);
  return copy;
}

async function load(file: string): Promise<Features> {
  const bytes = await readFile(file);
  const body = bytes.subarray(DIGEST_BYTES);
  if (bytes.toString('latin1', 0, DIGEST_BYTES) !== sha256(body)) throw new Error(`${file} is damaged.`);
  const { sharp, loud, timbre, roll, onsets, ...numbers } = deserialize(body) as Features;
  await utimes(file, new Date(), new Date());
  // Each array is a view of the whole file, which would be copied with it to every thread.
  return {
    ...numbers,
    sharp: shared(sharp),
    loud: shared(loud),
    onsets: { seconds: onsets.seconds.slice(), strengths: onsets.strengths.slice() },
    timbre: timbre && { spectra: shared(timbre.spectra), levels: timbre.levels.slice() },
    roll: roll && { ...roll, strengths: shared(roll.strengths), strongest: roll.strongest.slice() },
  };
}

async function keep(folder: string, name: string, features: Features): Promise<void> {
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

/** A cache that cannot be read or written only makes the check slower. */
export async function featuresOf(
  path: string,
  needs: Needs,
  cache?: { folder: string; sha256: string; stamp: string },
): Promise<Features> {
  if (!cache) return analyse(path, needs);
  const name = `${sha256(JSON.stringify([cache.sha256, needs, METHOD]))}.features`;
  return load(join(cache.folder, name)).catch(async () => {
    const features = await analyse(path, needs);
    if (stampOf(path) === cache.stamp) await keep(cache.folder, name, features).catch(() => undefined);
    return features;
  });
}
