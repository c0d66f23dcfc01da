// The two ways to ask the gate. Only `verifyGate` can say `complete`.
import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { fileError, InputError } from '../errors.js';
import { writeWhole } from '../files.js';
import { DEFAULT_PATHS } from './locate.js';
import { gatePaths } from './paths.js';
import { type GateOptions, type GateRun, runGate } from './run.js';

export interface GateVerdict extends GateRun {
  readonly format: 'reharm-verdict/1';
  readonly state: 'complete' | 'candidate_complete' | 'blocked';
  readonly verdict: 'COMPLETE-GRANTED' | 'SELF-CHECK-OK' | 'BLOCKED';
  readonly trust: 'self-check' | 'local' | 'ci';
  readonly at: string;
}

function verdictOf(run: GateRun, trust: GateVerdict['trust']): GateVerdict {
  const pass =
    trust === 'self-check'
      ? ({ state: 'candidate_complete', verdict: 'SELF-CHECK-OK' } as const)
      : ({ state: 'complete', verdict: 'COMPLETE-GRANTED' } as const);
  const outcome = run.reasons.length ? ({ state: 'blocked', verdict: 'BLOCKED' } as const) : pass;
  return { format: 'reharm-verdict/1', ...outcome, trust, at: new Date().toISOString(), ...run };
}

/** The worker's own look at the artifacts. It writes nothing and needs no approval. */
export const checkGate = async (options: GateOptions = {}): Promise<GateVerdict> =>
  verdictOf(await runGate(options, 'check'), 'self-check');

export interface VerifyOptions extends GateOptions {
  /** JSON when the name ends in `.json`, else YAML. */
  readonly verdictOut?: string;
}

const MAX_VERDICT_BYTES = 16 << 20;
const VERDICT_TEXT =
  /reharm-verdict\/\d|COMPLETE-(GRANTED|OK)|^[\s{]{0,4}"?(state|verdict)"?: ?"?(complete|blocked)\b/m;

/** The name is enough, so that a forged or damaged verdict cannot outlast a run. */
const isReplaceable = (file: string, bytes: number): boolean =>
  bytes === 0 ||
  /verdict/i.test(basename(file)) ||
  (bytes <= MAX_VERDICT_BYTES && VERDICT_TEXT.test(readFileSync(file, 'utf8')));

/** Removes the last verdict and returns its place, so that no run which fails or dies leaves a grant behind. */
export function clearVerdict(options: VerifyOptions): string {
  const paths = gatePaths(options);
  const file = resolve(options.cwd ?? '.', options.verdictOut ?? join(paths.repo, DEFAULT_PATHS.verdict));
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (Object.values(paths).includes(file) || (stats && !stats.isFile())) {
      throw new InputError(`${file}: the verdict needs a plain file of its own. Give another --verdict-out.`);
    }
    if (stats && options.verdictOut !== undefined && !isReplaceable(file, stats.size)) {
      throw new InputError(`${file}: this is not a verdict, and would be lost. Give another --verdict-out.`);
    }
    rmSync(file, { force: true });
  } catch (error) {
    throw fileError(file, error);
  }
  return file;
}

export async function verifyGate(options: VerifyOptions = {}): Promise<GateVerdict & { readonly file?: string }> {
  const file = clearVerdict(options);
  const run = await runGate(options, 'verify');
  // In CI, criteria that come from the branch itself are no safer than on the worker's machine.
  const inCi = run.base !== undefined && /^(true|1)$/i.test(process.env.CI ?? '');
  const verdict = verdictOf(run, inCi ? 'ci' : 'local');
  // Where there is no gate, nothing is left lying in the folder.
  if (!run.sha256.manifest && !options.verdictOut) return verdict;
  await writeWhole(file, file.endsWith('.json') ? `${JSON.stringify(verdict, null, 2)}\n` : stringify(verdict));
  return { ...verdict, file };
}
