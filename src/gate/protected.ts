// The scripts that a `command` check runs are part of the criteria: whoever can change them picks the verdict.
import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { sha256OfFile } from '../files.js';
import { storedPath } from '../project.js';
import type { CheckOf, Criteria } from './criteria.js';
import { type GatePaths, isInside } from './paths.js';

const SCRIPT = /\.((ba|z)?sh|py|rb|pl|[cm]?[jt]s)$/;
const LITTER = /^(\.DS_Store|__pycache__|\.pytest_cache|\.git)$/;

async function filesUnder(path: string): Promise<string[]> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  const names = (await readdir(path)).filter((name) => !LITTER.test(name)).sort();
  return (await Promise.all(names.map((name) => filesUnder(join(path, name))))).flat();
}

/** What `protect` lists, or else the scripts that the command names; and the manifest's folder once it names that. */
function judgesOf({ command, protect }: CheckOf<'command'>, { repo, manifest }: GatePaths): string[] {
  const inRepo = (path: string): string => resolve(repo, path);
  const words = command.replace(/\$\{?PWD\}?"?/g, '.').split(/[^\p{L}\p{N}_./*-]+/u);
  const named = words.filter((word) => !word.includes('*')).map(inRepo);
  const program = words[0].includes('/') ? inRepo(words[0]) : undefined;
  const scripts = named.filter(
    (path) => (SCRIPT.test(path) || path === program) && isInside(path, repo) && existsSync(path),
  );
  const folder = dirname(manifest);
  const entersFolder = words.some((word, index) => words[index - 1] === 'cd' && inRepo(word) === folder);
  const usesFolder = folder !== repo && (entersFolder || words.some((word) => inRepo(word).startsWith(`${folder}/`)));
  return [...(protect?.map(inRepo) ?? scripts), ...(usesFolder ? [folder] : [])];
}

export const protectedPaths = ({ checks }: Criteria, paths: GatePaths): string[] =>
  checks.flatMap((check) => (check.type === 'command' ? judgesOf(check, paths) : []));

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
