// One run of the gate: criteria, candidate, surfaces, checks. Whatever cannot be read or understood blocks.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../errors.js';
import { readBytes } from '../files.js';
import { storedPath } from '../project.js';
import { type Approval, changedSinceApproval } from './approval.js';
import { Artifacts } from './artifacts.js';
import { type Candidate, candidateFaults, parseCandidate } from './candidate.js';
import { type CheckResult, runChecks } from './checks.js';
import { type Criteria, reviewLabel } from './criteria.js';
import { type Base, changedFiles, openBase } from './git.js';
import { loadApproval, loadCriteria } from './load.js';
import { type GateLocation, type GatePaths, gatePaths, placeInside, realPath } from './paths.js';
import { protectedDigests } from './protected.js';
import { coverageFaults, surfacesOfFiles } from './surfaces.js';

export interface GateOptions extends GateLocation {
  readonly strictSurfaces?: boolean;
  /** Replaces the candidate's list. */
  readonly touched?: readonly string[];
  readonly diffBase?: string;
  readonly agentWritableRoot?: string;
}

/** `check` is a worker's own look, `hook` the Stop hook's, and `verify` the one that may grant. */
export type GateMode = 'check' | 'hook' | 'verify';

export interface GateRun {
  /** Why it is blocked. None means that it passed. */
  readonly reasons: readonly string[];
  readonly approval: 'approved' | 'changed' | 'none';
  readonly checks: readonly CheckResult[];
  readonly touched: readonly string[];
  readonly taskId?: unknown;
  readonly base?: { readonly ref: string; readonly commit: string };
  /** Digests of what was read. */
  readonly sha256: {
    readonly manifest?: string;
    readonly inventory?: string;
    readonly candidate?: string;
    readonly artifacts: Readonly<Record<string, string>>;
  };
}

export async function loadCandidate({ candidate, repo }: GatePaths): Promise<Candidate> {
  const name = storedPath(candidate, repo);
  if (existsSync(candidate)) return parseCandidate({ name, bytes: await readBytes(candidate) });
  throw new InputError(
    `${name} is missing. It proposes the work, with status: candidate_complete and touched_surfaces.`,
  );
}

function exposureFaults(paths: GatePaths, { cwd = '.', agentWritableRoot }: GateOptions): string[] {
  if (agentWritableRoot === undefined) return [];
  const root = realPath(resolve(cwd, agentWritableRoot));
  const exposed = (['manifest', 'inventory', 'approval'] as const).filter((key) => placeInside(paths[key], root));
  return exposed.length ? [`The worker can rewrite the ${exposed.join(', the ')}: inside ${root}.`] : [];
}

function approvalFaults(mode: GateMode, approval: Approval | undefined, changed: string[], base?: Base): string[] {
  const where = base ? ` and commits the approval to ${base.ref}` : '';
  const approves = `a person runs \`reharm gate approve\`${where}`;
  if (!approval) return mode === 'verify' ? [`The criteria are not approved: ${approves}.`] : [];
  if (!changed.length || mode === 'check') return [];
  return [`The criteria changed after they were approved (${changed.join(', ')}): undo that, or ${approves}.`];
}

/** Undefined when only the candidate could say, and it does not. */
function touchedSurfaces(
  { surfaces }: Criteria,
  candidate: Candidate | undefined,
  { strictSurfaces, touched }: GateOptions,
  changed: readonly string[] | undefined,
): string[] | undefined {
  const isHiddenFromGit = (name: string): boolean => surfaces.some(({ id, paths }) => id === name && !paths.length);
  const lists = [
    touched ?? (changed ? candidate?.touched?.filter(isHiddenFromGit) : candidate?.touched),
    changed && surfacesOfFiles(surfaces, changed),
    strictSurfaces ? surfaces.map(({ id }) => id) : undefined,
  ].filter((list) => list !== undefined);
  return lists.length ? [...new Set(lists.flat())] : undefined;
}

/** Text from artifacts and commands is the worker's. It must not start a line of its own, or spell a passing verdict. */
const inert = (text: string): string =>
  text.replace(/\s*[\n\r\u2028\u2029]\s*/g, ' ').replace(/COMPLETE-(GRANTED|OK)|SELF-CHECK-OK/gi, '[verdict]');

export async function runGate(options: GateOptions, mode: GateMode): Promise<GateRun> {
  const paths = gatePaths(options);
  realPath(paths.repo);
  const base = options.diffBase === undefined ? undefined : await openBase(paths.repo, options.diffBase);
  const changedPaths = base && (await changedFiles(base, paths.repo));
  const reasons = exposureFaults(paths, options);
  const orBlock = (error: unknown): undefined => {
    if (!(error instanceof InputError)) throw error;
    reasons.push(error.message);
  };

  const criteria = await loadCriteria(paths, base).catch(orBlock);
  const approval = await loadApproval(paths, base).catch(orBlock);
  const candidate = await loadCandidate(paths).catch(orBlock);
  if (candidate) reasons.push(...candidateFaults(candidate));

  const artifacts = new Artifacts(paths.repo);
  let standing: GateRun['approval'] = 'none';
  let touched: string[] | undefined;
  let checks: CheckResult[] = [];
  if (criteria) {
    const files = await protectedDigests(criteria, paths);
    for (const [path, digest] of Object.entries(files)) artifacts.note(path, digest);
    const changed = approval ? changedSinceApproval(approval, criteria, files) : [];
    if (approval) standing = changed.length ? 'changed' : 'approved';
    reasons.push(...approvalFaults(mode, approval, changed, base));

    touched = touchedSurfaces(criteria, candidate, options, changedPaths);
    if (touched) reasons.push(...coverageFaults(criteria, touched));
    else if (candidate) reasons.push('The candidate has no touched_surfaces. List them, or write [] for none.');

    const approved = standing === 'approved' ? approval : undefined;
    const mayAct = mode === 'check' || approved !== undefined;
    checks = await runChecks(criteria.checks, { artifacts, approved, mayAct, replay: mode !== 'hook' });
    reasons.push(...checks.filter(({ passed }) => !passed).map(({ id, detail }) => `${id}: ${detail}`));
    reasons.push(...criteria.reviewItems.map((item) => `A review item waits for a person: ${reviewLabel(item)}`));
  }

  return {
    reasons: reasons.map(inert),
    approval: standing,
    checks: checks.map((check) => ({ ...check, id: inert(check.id), detail: inert(check.detail) })),
    touched: touched ?? [],
    taskId: candidate?.taskId,
    base: base && { ref: base.ref, commit: base.commit },
    sha256: { ...criteria?.sha256, candidate: candidate?.sha256, artifacts: Object.fromEntries(artifacts.digests) },
  };
}
