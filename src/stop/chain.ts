// Finds the gates that apply to a stop, and runs them all. The hook runs on every turn and most turns give it nothing
// to check, so a gate's code is loaded only once it is known to have work.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chainFiles } from '../hosts/folders.js';
import { readText } from '../hosts/read.js';
import { DEFAULT_CONFIG, MAX_TIMEOUT_SECONDS, readStopConfig } from './config.js';
import type { StopEvent } from './event.js';
import { type Finding, failingGate, type Gate, type GateResult, messageOf } from './gate.js';
import type { Places } from './places.js';

const PASSED: GateResult = { conditions: [] };

function queueGate({ session, subagent }: StopEvent, { project }: Places): Gate {
  const claimant = subagent ?? session;
  const run = async (): Promise<GateResult> =>
    readText(join(project, 'queue.jsonl'))?.includes(JSON.stringify(claimant))
      ? (await import('./queue-gate.js')).judgeQueue(project, claimant)
      : PASSED;
  return { name: 'queue', files: [], run };
}

function claimsGate(event: StopEvent, { project, keepsEvidence }: Places, wanted: boolean, acceptance?: Gate): Gate {
  const run = async (): Promise<GateResult> => {
    const logged = async (): Promise<string> => (await import('./history.js')).lastAssistantText(event.transcript);
    const message = event.lastMessage ?? (keepsEvidence && event.transcript && !event.subagent ? await logged() : '');
    if (keepsEvidence ? message === '' : !/\bev-[0-9a-f]{12}\b/.test(message)) return PASSED;
    // A grant is the acceptance gate's kind of evidence, and that gate has just been asked.
    const granted = async (): Promise<boolean> =>
      message.includes('COMPLETE-GRANTED') && (await acceptance?.run())?.conditions.length === 0;
    const { judgeClaims } = await import('./claims-gate.js');
    return judgeClaims(message, project, async () => keepsEvidence && wanted && !(await granted()));
  };
  return { name: 'claims', files: [], run };
}

export async function findGates(event: StopEvent, places: Places): Promise<Gate[]> {
  const faults: Gate[] = [];
  const { gates, claims } = await readStopConfig(places.project).catch((error) => {
    faults.push(failingGate('reharm.yaml', error));
    return DEFAULT_CONFIG;
  });
  const hasTaken = !event.subagent && chainFiles(event.host, places.hostProject).some((file) => existsSync(file));
  const shell = gates.length > 0 || hasTaken || places.acceptance ? await import('./shell-gates.js') : undefined;
  const acceptance = places.acceptance ? shell?.acceptanceGate(places.acceptance, { event, places }) : undefined;
  return [
    queueGate(event, places),
    claimsGate(event, places, claims, acceptance),
    ...(acceptance ? [acceptance] : []),
    ...faults,
    ...(shell?.configuredGates(gates, { event, places }) ?? []),
    ...(shell && hasTaken ? shell.takenGates({ event, places }) : []),
  ];
}

async function findingOf({ name, run }: Gate): Promise<Finding> {
  const seconds = MAX_TIMEOUT_SECONDS + 5;
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, fail) => {
    timer = setTimeout(() => fail(new Error(`It timed out after ${seconds} s.`)), seconds * 1000);
  });
  try {
    return { gate: name, ...(await Promise.race([run(), late])) };
  } catch (error) {
    return { gate: name, conditions: [`This gate could not run. ${messageOf(error)}`] };
  } finally {
    clearTimeout(timer);
  }
}

/** Side by side, as the hosts run hooks. No gate's fault keeps another from running. */
export const runGates = (gates: readonly Gate[]): Promise<Finding[]> => Promise.all(gates.map(findingOf));
