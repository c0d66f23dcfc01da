// The corrections that change how every note is judged: a transposed track, and a missing or extra bar.

import type { Correction } from '../disputes/correction.js';
import { formFaults } from '../disputes/form.js';
import { refusals } from '../edit/edited.js';
import type { Tab } from '../edit/tab.js';
import type { CheckRecord, JudgedNote } from '../evidence/check-record.js';
import { passesControls, SURE } from '../evidence/terms.js';
import { median, rounded, shareOf } from '../stats.js';
import type { Weighed } from './ruled.js';
import type { Trial, Try } from './trial.js';

export interface Mended {
  readonly trial: Trial;
  readonly applied: readonly Weighed[];
  /** Why some were not applied, by an edit's JSON. */
  readonly reasons: ReadonlyMap<string, string>;
}

export const NOT_BORNE_OUT = 'it was tried, and the recording did not confirm it.';

/** So much of a transposed track, and of a copied bar before its notes are mended, must then be heard. */
const LEAST_HEARD = { key: 0.75, bars: 0.3 };
/** Under this, a transposed line may be another instrument that doubles the written one. */
const LEAST_KEY_CONFIDENCE = 0.5;

const notesOf = ({ lanes }: CheckRecord): JudgedNote[] => lanes.flatMap(({ notes }) => notes);

/** The notes that show whether a correction was right. Undefined when its fault is still there. */
function witnesses({ kind, lane, edits, seconds }: Correction, { record, timeline }: Trial): JudgedNote[] | undefined {
  if (!passesControls(record.controls)) return undefined;
  if (kind === 'key') return record.lanes.find(({ track, transposed }) => track === lane?.track && !transposed)?.notes;
  const inserted = timeline.slots.filter(({ insert }) => insert && edits.includes(insert)).map(({ bar }) => bar.number);
  const next = (record.bars.find((bar) => bar.seconds > seconds - 0.1) ?? record.bars[record.bars.length - 1]).bar;
  const bars = inserted.length ? inserted : [next - 1, next];
  const isStillOpen = formFaults(record).some(
    ({ firstBar, lastBar }) => lastBar >= bars[0] - 1 && firstBar <= bars[bars.length - 1] + 1,
  );
  return isStillOpen ? undefined : notesOf(record).filter(({ bar }) => bars.includes(bar));
}

/** Makes the corrections of one kind, and keeps those that a new check bears out. */
async function mendKind(kind: 'key' | 'bars', before: Mended, tab: Tab, attempt: Try): Promise<Mended> {
  const { trial: start, applied } = before;
  const reasons = new Map(before.reasons);
  const wanted = start.corrections.filter(
    (own) =>
      own.kind === kind &&
      own.edits.length &&
      (kind === 'key' ? own.confidence > LEAST_KEY_CONFIDENCE : own.confidence >= SURE),
  );
  if (!wanted.length) return before;
  const refused =
    kind === 'bars' && start.record.request.lanes.length
      ? wanted.map(() => 'a bar belongs to every track. Run fix without --lane.')
      : refusals(tab, [start.edits, ...wanted.map(({ edits }) => edits)]).slice(1);
  for (const [i, own] of wanted.entries()) reasons.set(JSON.stringify(own.edits[0]), refused[i] ?? NOT_BORNE_OUT);
  const withThese = async (own: readonly Correction[]): Promise<Trial> =>
    own.length ? attempt([...start.edits, ...own.flatMap(({ edits }) => edits)]) : start;

  const tried = wanted.filter((_, i) => !refused[i]);
  const trial = await withThese(tried);
  const kept = tried.flatMap((own) => {
    if (own.isRuled) return own;
    const notes = witnesses(own, trial) ?? [];
    const confidence = Math.max(own.confidence, rounded(median(notes.map(({ presence = 0 }) => presence)), 2));
    return shareOf(notes, ({ status }) => status === 'heard') >= LEAST_HEARD[kind] ? { ...own, confidence } : [];
  });
  return { trial: kept.length < tried.length ? await withThese(kept) : trial, applied: [...applied, ...kept], reasons };
}

export async function mendForm(tab: Tab, attempt: Try): Promise<Mended> {
  const inKey = await mendKind('key', { trial: await attempt([]), applied: [], reasons: new Map() }, tab, attempt);
  return mendKind('bars', inKey, tab, attempt);
}
