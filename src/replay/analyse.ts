// Runs today's method on what a record names. Each analysis is loaded only when a record needs it.
import type { CheckOptions } from '../check/request.js';
import type { Input } from '../evidence/common.js';
import type { EvidenceRecord } from '../evidence/record.js';

/** There is no `cache` here: a replay trusts nothing that an earlier run left behind. */
export type ReplayOptions = Pick<CheckOptions, 'workers' | 'onProgress'>;

export async function analyseAgain(record: EvidenceRecord, _options: ReplayOptions): Promise<EvidenceRecord> {
  const paths = (wanted: Input['role']): string[] =>
    record.inputs.filter(({ role }) => role === wanted).map(({ path }) => path);
  const [score] = paths('score');
  if (record.kind === 'verify')
    return (await import('../harmony/verify.js')).verify(score, paths('export'), record.request);
  throw new Error('This build cannot replay a check.');
}

export async function isFromOlderMethod({ kind, method }: EvidenceRecord): Promise<boolean> {
  return kind === 'verify' && method.version < (await import('../harmony/verify.js')).VERIFY_METHOD_VERSION;
}
