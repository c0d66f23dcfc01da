// An id only shows that a record is whole. A replay shows that the analysis really gives it.
import { InputError } from '../errors.js';
import { type Digests, exactDigests } from '../evidence/digests.js';
import { findRecord } from '../evidence/load.js';
import type { EvidenceRecord } from '../evidence/record.js';
import { type RecordStanding, standingOfRecord } from '../evidence/standing.js';
import { saveRecord } from '../evidence/store.js';
import { analyseAgain, type ReplayOptions } from './analyse.js';

export interface Replay {
  readonly id: string;
  /** `unreproduced`: the record is whole and fresh, but the analysis gives another. */
  readonly standing: RecordStanding['standing'] | 'unreproduced';
  readonly reason: string;
  /** The record that decides, when it is `sound` or `unsupported`. Its id is new when the method has changed. */
  readonly record?: EvidenceRecord;
}

const withReason = ({ verdict, reasons }: EvidenceRecord): string =>
  verdict === 'supported' || !reasons.length ? `${verdict}.` : `${verdict}: ${reasons[0]}`;

/** Writes nothing. `digests` only spares a replay that cannot succeed: the analysis hashes what it reads. */
export async function replayRecord(
  record: EvidenceRecord,
  options: ReplayOptions = {},
  digests: Digests = exactDigests(),
): Promise<Replay> {
  const { id } = record;
  const unreproduced = (cause: string): Replay => ({ id, standing: 'unreproduced', reason: `${id} ${cause}` });
  if (!record.inputs.some(({ role }) => role === 'score')) return unreproduced('names no score.');
  const before = await standingOfRecord(record, digests);
  if (before.standing === 'stale') return { id, standing: 'stale', reason: before.reason };

  let again: EvidenceRecord;
  try {
    again = await analyseAgain(record, options);
  } catch (error) {
    if (error instanceof InputError) return unreproduced(`cannot be replayed: ${error.message}`);
    throw error;
  }
  const moved = again.inputs.find(
    ({ path, sha256 }) => !record.inputs.some((was) => was.path === path && was.sha256 === sha256),
  );
  if (moved) return { id, standing: 'stale', reason: `${id} is stale: its ${moved.role} ${moved.path} has changed.` };

  const standing = again.verdict === 'supported' ? 'sound' : 'unsupported';
  if (again.id === id)
    return { id, standing, reason: `${id} replays exactly, and is ${withReason(again)}`, record: again };
  if (again.method.version === record.method.version) {
    return unreproduced(
      `is not what the analysis gives on these files. The replay gave ${again.id}, which is ${withReason(again)}`,
    );
  }
  const reason = `${id} was made by method ${record.method.version}. Method ${again.method.version} gives ${again.id}, which is ${withReason(again)}`;
  return { id, standing, reason, record: again };
}

/** Replays a stored record. When the method has changed since, the new record is saved beside it. */
export async function verifyEvidence(id: string, store: string, options: ReplayOptions = {}): Promise<Replay> {
  const found = await findRecord(id, store);
  if (!found.record) return { id, standing: found.fault, reason: found.reason };
  const replay = await replayRecord(found.record, options);
  if (replay.record && replay.record.id !== id) await saveRecord(replay.record, store);
  return replay;
}
