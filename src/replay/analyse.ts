// Runs today's method on what a record names. Each analysis is loaded only when a record needs it.
import type { CheckOptions } from '../check/request.js';
import { InputError } from '../errors.js';
import type { Input } from '../evidence/common.js';
import type { EvidenceRecord } from '../evidence/record.js';

/** There is no `cache` here: a replay trusts nothing that an earlier run left behind. */
export type ReplayOptions = Pick<CheckOptions, 'workers' | 'onProgress'>;

export async function analyseAgain(
  record: EvidenceRecord,
  { workers, onProgress }: ReplayOptions,
): Promise<EvidenceRecord> {
  const paths = (wanted: Input['role']): string[] =>
    record.inputs.filter(({ role }) => role === wanted).map(({ path }) => path);
  const [score] = paths('score');
  if (record.kind === 'verify') {
    const { verify } = await import('../harmony/verify.js');
    return verify(score, paths('export'), record.request);
  }
  const stems = record.request.stems.map(({ lane, input }) => {
    if (!record.inputs[input]) throw new InputError(`it pairs "${lane}" with an input that it does not list.`);
    return { lane, path: record.inputs[input].path };
  });
  const { check } = await import('../check/check.js');
  const request = { ...record.request, score, audio: paths('audio'), controls: paths('control'), stems };
  return check(request, { workers, onProgress });
}

export async function isFromOlderMethod({ kind, method }: EvidenceRecord): Promise<boolean> {
  if (kind === 'verify') return method.version < (await import('../harmony/verify.js')).VERIFY_METHOD_VERSION;
  return method.version < (await import('../check/method.js')).METHOD.version;
}
