// The fraud check, on an agent's last message.
import { findClaims } from '../gate/claims-find.js';
import type { GateResult } from './gate.js';

const QUOTED_CHARACTERS = 100;

export async function judgeClaims(
  message: string,
  project: string,
  mustCite: () => Promise<boolean>,
): Promise<GateResult> {
  if (findClaims(message).length === 0) return { conditions: [] };
  const [{ checkClaims }, { defaultStore }] = await Promise.all([
    import('../gate/claims.js'),
    import('../evidence/store.js'),
  ]);
  const claims = await checkClaims(message, defaultStore(project), project);
  const uncited = claims.find(({ faults }) => faults.some(({ kind }) => kind === 'uncited'));
  const unsound = new Set(
    claims.flatMap(({ faults }) => faults).flatMap(({ kind, reason }) => (kind === 'uncited' ? [] : reason)),
  );
  const citesNothing = uncited !== undefined && (await mustCite());
  const faults = [
    ...unsound,
    ...(citesNothing ? [`"${uncited.sentence.slice(0, QUOTED_CHARACTERS)}" cites no evidence id.`] : []),
  ];
  if (faults.length === 0) return { conditions: [] };
  const advice =
    'Cite a supported, fresh record from `reharm check` or `reharm verify`, or say plainly what is not verified.';
  // Saying the same thing in other words is no progress.
  return { conditions: faults.with(0, `${faults[0]} ${advice}`), progress: JSON.stringify([...unsound, citesNothing]) };
}
