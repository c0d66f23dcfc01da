// Whether a change brought the score nearer to the recording.

import type { CheckRecord, JudgedNote } from '../evidence/check-record.js';
import { passesControls } from '../evidence/terms.js';
import type { Change, Version } from './compare.js';

/** `same`: the recording bears out both versions, or neither. `unclear`: it cannot tell. */
export type Effect = 'nearer' | 'further' | 'same' | 'unclear';

type Status = JudgedNote['status'];

const keyOf = (track: string, { pitch, quarter }: { pitch: number; quarter: number }): string =>
  `${pitch} ${quarter.toFixed(2)} ${track}`;

function statusesOf(record: CheckRecord): (note: Version) => Status {
  const statuses = new Map(
    record.lanes.flatMap(({ track, notes }) => notes.map((note) => [keyOf(track, note), note.status])),
  );
  return (note) => statuses.get(keyOf(note.track, note)) ?? 'unclear';
}

export function effectsOn(before: CheckRecord, after: CheckRecord): (change: Change) => Effect {
  // One revision that passes shows it is the right recording, even if the other is too wrong to.
  if (!passesControls(before.controls) && !passesControls(after.controls)) return () => 'unclear';
  const [was, is] = [statusesOf(before), statusesOf(after)];
  return (change) => {
    const [old, now] = [change.old && was(change.old), change.new && is(change.new)];
    if (old === 'unclear' || now === 'unclear') return 'unclear';
    if (old === now) return 'same';
    return now === 'heard' || old === 'absent' ? 'nearer' : 'further';
  };
}
