// The gate as the Stop hook sees it.
import { gatePaths } from './paths.js';
import { loadCandidate, runGate } from './run.js';

/**
 * Why the gate in `folder`, as `findGate` gives it, would keep an agent at work. None means that it may stop: the
 * self-check passes, or the candidate is `blocked` and says `until` what. Evidence is held against digests and not
 * replayed, and commands run only once a person has approved them.
 */
export async function selfCheckReasons(folder: string): Promise<readonly string[]> {
  const candidate = await loadCandidate(gatePaths({ cwd: folder })).catch(() => undefined);
  if (candidate?.status === 'blocked' && candidate.until) return [];
  const { reasons } = await runGate({ cwd: folder }, 'hook');
  const wayOut =
    'If only a person can settle this, give the candidate "status: blocked" and "until: <what it waits for>".';
  return reasons.length ? [...reasons, wayOut] : [];
}
