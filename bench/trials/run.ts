// Checks trials, two at a time: one keeps the pool busy while the other renders or waits for its last task.
import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../../src/check/check.js';
import type { CheckRecord } from '../../src/evidence/check-record.js';
import type { Verdict } from '../../src/evidence/common.js';
import { range } from '../../src/stats.js';
import type { Trial } from './trial.js';

const AT_ONCE = 2;

type Outcome = Pick<CheckRecord, 'verdict' | 'reasons' | 'totals'>;

export type Result = Trial & Outcome & { readonly plainVerdict?: Verdict };

async function outcomeOf(trial: Trial, folder: string): Promise<Outcome> {
  const score = join(folder, `${randomUUID()}.json`);
  writeFileSync(score, JSON.stringify(trial.score));
  try {
    const { verdict, reasons, totals } = await check(
      { score, audio: trial.audio(), ...trial.options?.() },
      { cache: true },
    );
    return { verdict, reasons, totals };
  } catch (cause) {
    throw new Error(`${trial.kind}: ${trial.song} ${trial.detail} could not be checked.`, { cause });
  } finally {
    rmSync(score);
  }
}

/** The results are in the trials' order. An unchanged take that several trials refer to is checked once. */
export async function runTrials(
  trials: readonly Trial[],
  folder: string,
  onResult?: (result: Result) => void,
): Promise<Result[]> {
  const outcomes = new Map<Trial, Promise<Outcome>>();
  const once = (trial: Trial): Promise<Outcome> => {
    const outcome = outcomes.get(trial) ?? outcomeOf(trial, folder);
    outcomes.set(trial, outcome);
    return outcome;
  };
  const results: Result[] = [];
  const waiting = trials.entries();
  const work = async (): Promise<void> => {
    for (const [i, trial] of waiting) {
      results[i] = { ...trial, ...(await once(trial)), plainVerdict: trial.plain && (await once(trial.plain)).verdict };
      onResult?.(results[i]);
    }
  };
  await Promise.all(range(AT_ONCE).map(work));
  return results;
}
