// The scripts that a `command` check runs are part of the criteria: whoever can change them picks the verdict.
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { sha256OfFile } from '../files.js';
import { storedPath } from '../project.js';
import type { Criteria } from './criteria.js';
import type { GatePaths } from './paths.js';

const LITTER = /^(\.DS_Store|__pycache__|\.pytest_cache|\.git)$/;

async function filesUnder(path: string): Promise<string[]> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  const names = (await readdir(path)).filter((name) => !LITTER.test(name)).sort();
  return (await Promise.all(names.map((name) => filesUnder(join(path, name))))).flat();
}

/** What each command lists under `protect`, and the manifest's whole folder once a command names it. */
export function protectedPaths({ checks }: Criteria, { repo, manifest }: GatePaths): string[] {
  const folder = dirname(manifest);
  const namesFolder = (command: string): boolean =>
    folder !== repo &&
    command.split(/[^\p{L}\p{N}_./-]+/u).some((word) => {
      const path = resolve(repo, word);
      return path.startsWith(`${folder}/`) || (path === folder && command.includes(`cd ${word}`));
    });
  return checks.flatMap((check) =>
    check.type === 'command'
      ? [...check.protect.map((path) => resolve(repo, path)), ...(namesFolder(check.command) ? [folder] : [])]
      : [],
  );
}

/** The digest of each protected file, by its path from the repository. */
export async function protectedDigests(criteria: Criteria, paths: GatePaths): Promise<Record<string, string>> {
  const own = [paths.manifest, paths.inventory, paths.approval, paths.candidate];
  const files = (await Promise.all([...new Set(protectedPaths(criteria, paths))].map(filesUnder))).flat();
  const digests: [string, string][] = [];
  for (const file of files.filter((path) => !own.includes(path) && !basename(path).startsWith('completion_verdict.'))) {
    digests.push([storedPath(file, paths.repo), await sha256OfFile(file)]);
  }
  return Object.fromEntries(digests);
}
