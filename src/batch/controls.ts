// Chooses each song's control recordings from the other songs.
import { stat } from 'node:fs/promises';
import { type Stem, type StemKind, stemsOf } from '../audio/stems.js';
import { sha256, sha256OfFile } from '../files.js';

/** The busiest stems make the hardest controls. */
const BEST_KINDS: readonly StemKind[] = [
  'mix',
  'unknown',
  'drums',
  'no_drums',
  'other',
  'snare',
  'hat',
  'kick',
  'bass',
];

export interface Recording {
  readonly name: string;
  readonly files: readonly string[];
}

/**
 * One file from each of up to `count` other songs. Songs are ranked by a digest of the two names (rendezvous hashing),
 * so a song that is added or removed changes the choice of only a few others.
 */
export function controlCandidates(song: Recording, catalogue: readonly Recording[], count: number): string[] {
  const ownKinds = new Set(stemsOf(song.files).map((stem) => stem.kind));
  const rank = ({ kind }: Stem): number =>
    (ownKinds.has(kind) ? 0 : 100) + (BEST_KINDS.includes(kind) ? BEST_KINDS.indexOf(kind) : 99);
  const others = catalogue
    .filter((other) => other.name !== song.name && !other.files.some((file) => song.files.includes(file)))
    .map((other) => ({ other, draw: sha256(JSON.stringify([song.name, other.name])) }))
    .sort((a, b) => (a.draw < b.draw ? -1 : 1));

  const candidates: string[] = [];
  for (const { other } of others) {
    if (candidates.length === count) break;
    // A backing track is left out because every edit of its tab would make this song's evidence stale.
    const stems = stemsOf(other.files).filter(({ kind, path }) => kind !== 'metronome' && !/\.gp$/i.test(path));
    if (stems.length) candidates.push(stems.sort((a, b) => rank(a) - rank(b))[0].path);
  }
  return candidates;
}

/** The first `count` candidates that are no copy of the song's own audio, or of each other. */
export async function distinctControls(
  candidates: readonly string[],
  own: readonly string[],
  count: number,
): Promise<string[]> {
  const chosen: string[] = [];
  for (const candidate of candidates) {
    if (chosen.length === count) break;
    const copy = await isCopy(candidate, [...own, ...chosen]).catch(() => true);
    if (!copy) chosen.push(candidate);
  }
  return chosen;
}

async function isCopy(path: string, others: readonly string[]): Promise<boolean> {
  const { size } = await stat(path);
  let digest: string | undefined;
  for (const other of others) {
    if ((await stat(other)).size !== size) continue;
    digest ??= await sha256OfFile(path);
    if ((await sha256OfFile(other)) === digest) return true;
  }
  return false;
}
