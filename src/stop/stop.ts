// One stop of one agent: every gate, one budget, one answer.
import { findGates, runGates } from './chain.js';
import { parseEvent } from './event.js';
import { placesOf } from './places.js';
import { hasUnresolved, sessionFile } from './session-file.js';
import type { StopAnswer } from './verdict.js';

/** Takes the host's JSON. An answer with no keys set means that all is well. */
export async function judgeStop(json: string): Promise<StopAnswer> {
  const event = parseEvent(json);
  const places = placesOf(event);
  const gates = await findGates(event, places);
  const findings = await runGates(gates);
  const file = await sessionFile(event.session);
  const quiet = findings.every(({ conditions, message, halts }) => conditions.length === 0 && !message && !halts);
  if (quiet && !hasUnresolved(file)) return {};
  return (await import('./verdict.js')).answerStop({ event, project: places.project, gates, findings }, file);
}
