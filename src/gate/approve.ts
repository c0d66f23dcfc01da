import { existsSync } from 'node:fs';
import { InputError } from '../errors.js';
import { writeWhole } from '../files.js';
import { type Approval, changedSinceApproval } from './approval.js';
import { describeCriteria } from './describe.js';
import { loadApproval, loadCriteria } from './load.js';
import { type GateLocation, gatePaths } from './paths.js';
import { protectedDigests, protectedPaths } from './protected.js';

/** The criteria as they stand, ready to be shown and then saved exactly as shown. */
export interface Proposal {
  readonly file: string;
  readonly approval: Approval;
  readonly status: 'new' | 'changed' | 'approved';
  /** The lines of `approval.shown` that the earlier approval lacks, and its lines that are gone. */
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

export async function proposeApproval(location: GateLocation = {}): Promise<Proposal> {
  const paths = gatePaths(location);
  const criteria = await loadCriteria(paths);
  const absent = protectedPaths(criteria, paths).find((path) => !existsSync(path));
  if (absent) throw new InputError(`${absent} is listed under protect and is missing. Write it before the approval.`);
  const files = await protectedDigests(criteria, paths);
  const shown = describeCriteria(criteria, files);
  const approved = new Date().toISOString();
  const approval: Approval = { format: 'reharm-approval/1', approved, sha256: criteria.sha256, files, shown };

  // A damaged approval is simply replaced.
  const earlier = await loadApproval(paths).catch(() => undefined);
  const added = shown.filter((line) => !earlier?.shown.includes(line));
  const removed = earlier?.shown.filter((line) => !shown.includes(line)) ?? [];
  const same = earlier && !added.length && !removed.length && !changedSinceApproval(earlier, criteria, files).length;
  return { file: paths.approval, approval, status: same ? 'approved' : earlier ? 'changed' : 'new', added, removed };
}

export const saveApproval = ({ file, approval }: Proposal): Promise<void> =>
  writeWhole(file, `${JSON.stringify(approval, null, 2)}\n`);
