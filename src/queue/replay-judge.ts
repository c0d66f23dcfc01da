// The half of a judgement that runs the analysis. Nothing is completed without it.
import { InputError } from '../errors.js';
import type { CheckRecord } from '../evidence/check-record.js';
import type { Digests } from '../evidence/digests.js';
import type { EvidenceRecord } from '../evidence/record.js';
import { analyseAgain, type ReplayOptions } from '../replay/analyse.js';
import { replayRecord } from '../replay/replay.js';
import { checkRecords, coverageFaults } from './coverage.js';
import type { Pins } from './item.js';
import { failed, type Judgement, remedyFor } from './judge.js';
import { lossFaults } from './losses.js';
import { originalCopy } from './pin.js';
import { FRESH_RECORD } from './subject.js';

/** Checks the score as it was pinned, on the same audio. Undefined when its copy is gone or has been changed. */
async function checkOriginal(
  pins: Pins,
  like: CheckRecord,
  project: string,
  options: ReplayOptions,
): Promise<CheckRecord | undefined> {
  const inputs = like.inputs.map((input) =>
    input.role === 'score' ? { ...input, path: originalCopy(pins, project) } : input,
  );
  try {
    const [record] = checkRecords([
      await analyseAgain({ ...like, inputs, request: { ...like.request, lanes: pins.lanes } }, options),
    ]);
    return record.inputs.some(({ role, sha256 }) => role === 'score' && sha256 === pins.original.sha256)
      ? record
      : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Takes a judgement from digests, and returns one whose records were made just now. Writes nothing. */
export async function confirmByReplay(
  pins: Pins,
  quick: Judgement,
  project: string,
  digests: Digests,
  options: ReplayOptions = {},
): Promise<Judgement> {
  if (quick.faults.length) return quick;
  const records: EvidenceRecord[] = [];
  for (const cited of quick.records) {
    const { standing, reason, record } = await replayRecord(cited, options, digests);
    if (standing !== 'sound' || !record) return failed(reason, record ? remedyFor(record) : FRESH_RECORD);
    records.push(record);
  }
  const faults = coverageFaults(pins, records);
  const checks = checkRecords(records);
  if (faults.length || !checks.length || !lossFaults(pins, checks).length) return { faults, records };
  return { faults: lossFaults(pins, checks, await checkOriginal(pins, checks[0], project, options)), records };
}
