import { stat } from 'node:fs/promises';
import { type Digests, quickDigests } from '../../evidence/digests.js';

/** A second write within one tick of a coarse clock would leave the change time as it was. */
const SETTLED_MS = 3000;

/**
 * Makes the digests for each look at the disk. The overview looks every few seconds at a whole catalogue, so even a
 * small file is read again only after it has been written to.
 */
export function watchedDigests(): () => Digests {
  const known = new Map<string, { version: string; digest: string | undefined }>();
  return () => {
    const read = quickDigests();
    return async (input) => {
      const stats = await stat(input.path).catch(() => undefined);
      if (!stats?.isFile() || Date.now() - stats.ctimeMs < SETTLED_MS) return read(input);
      const version = [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
      const before = known.get(input.path);
      if (before?.version === version) return before.digest;
      const digest = await quickDigests()(input);
      known.set(input.path, { version, digest });
      return digest;
    };
  };
}
