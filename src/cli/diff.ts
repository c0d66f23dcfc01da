import type { Command } from 'commander';
import type { Change, Version } from '../diff/compare.js';
import { type Diff, diff } from '../diff/diff.js';
import { pitchName } from '../harmony/names.js';
import { drumName } from '../score/drums.js';
import type { Bar } from '../score/ir.js';
import { laneLabel } from '../score/lanes.js';
import { barLabel } from '../score/position.js';
import { print, printJson, table } from './output.js';

/** The JSON has them all. */
const MOST_LISTED = 200;

function whatChanged({ kind, midi, old, new: now, fields }: Change): string {
  const nameOf = ({ pitch }: Version): string => (midi === undefined ? pitchName(pitch) : drumName(pitch));
  if (!old || !now)
    return [old, now].flatMap((note) => (note ? `${nameOf(note)}${note.ghost ? ' (ghost)' : ''}` : [])).join('');
  const details = fields.map((field) => {
    if (field === 'quarter') return `from ${old.position}`;
    if (field === 'pitch') return `was ${nameOf(old)}`;
    if (field === 'quarters')
      return `length ${Number(old.quarters.toFixed(2))} to ${Number(now.quarters.toFixed(2))} quarters`;
    if (field === 'velocity') return `velocity ${old.velocity} to ${now.velocity}`;
    return `${now[field] ? 'now' : 'no longer'} ${field}`;
  });
  return `${nameOf(now)}${kind === 'moved' ? ' ' : ': '}${details.join(', ')}`;
}

const barsLine = (word: string, bars: readonly Bar[]): string[] =>
  bars.length
    ? [`${word} ${bars.length > 8 ? `${bars.length} bars from ${barLabel(bars[0])}` : bars.map(barLabel).join(', ')}.`]
    : [];

function describe({ totals, bars, changes }: Diff): string {
  const barLines = [...barsLine('Added', bars.added), ...barsLine('Removed', bars.removed)];
  if (changes.length === 0) return [`No note differs: all ${totals.unchanged} are the same.`, ...barLines].join('\n');
  const kinds = ['added', 'removed', 'moved', 'changed'] as const;
  const lanes = [...new Set(changes.map(laneLabel))].map((lane) => {
    const own = changes.filter((change) => laneLabel(change) === lane);
    return [lane, ...kinds.map((kind) => own.filter((change) => change.kind === kind).length)];
  });
  const rows = changes
    .slice(0, MOST_LISTED)
    .map((change) => [laneLabel(change), (change.new ?? change.old)?.position ?? '', change.kind, whatChanged(change)]);
  const more = changes.length > MOST_LISTED ? `\n… and ${changes.length - MOST_LISTED} more, which --json lists.` : '';
  return [
    table([['Lane', 'Where', 'Change', 'Note'], ...rows]) + more,
    table([['Lane', 'Added', 'Removed', 'Moved', 'Changed'], ...lanes]),
    [...barLines, `${kinds.map((kind) => `${totals[kind]} ${kind}`).join(', ')}; ${totals.unchanged} unchanged.`].join(
      '\n',
    ),
  ].join('\n\n');
}

export function define(command: Command): void {
  command
    .argument('<old>', 'the earlier revision, in any format')
    .argument('<new>', 'the later revision')
    .option('--json', 'print every change as JSON')
    .addHelpText('after', '\nExample:\n  reharm diff tab-v1.gp5 tab-v2.gp')
    .action(async (before: string, after: string, options: { json?: boolean }) => {
      const found = await diff(before, after);
      if (options.json) printJson(found);
      else print(describe(found));
    });
}
