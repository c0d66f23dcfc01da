// A verify record, for people.
import { basename } from 'node:path';
import type { VerifiedExport, VerifyRecord } from '../evidence/verify-record.js';
import { table } from './output.js';

const SOURCES = { chosen: 'chosen by you', written: 'as the file has it', inferred: 'inferred' } as const;

export function describeVerify(record: VerifyRecord): string {
  const nameOf = ({ input }: VerifiedExport): string => `${input} ${basename(record.inputs[input].path)}`;
  const rows = record.exports.map((exported) => [
    nameOf(exported),
    ...exported.proofs.map(({ kept, notes }) => `${kept} of ${notes}`),
    `${Math.floor(exported.changed * 100 + 1e-9)} %`,
    exported.verdict,
  ]);
  const head = ['Export', ...record.original.parts.map(({ part }) => `${part} kept`), 'new harmony', 'verdict'];
  const differences = record.exports.flatMap((exported) => {
    const lines = exported.proofs.flatMap(({ tracks, differences }) => (tracks.length ? differences : []));
    return lines.length ? [`Export ${nameOf(exported)}:`, ...lines.map(({ text }) => `  ${text}`)].join('\n') : [];
  });
  return [
    [
      `${record.verdict.toUpperCase()}  ${record.id}  ${record.title || basename(record.inputs[0].path)}`,
      ...record.reasons.map((reason) => `  ${reason}`),
    ].join('\n'),
    record.original.parts
      .map(({ part, tracks, source }) => `The original's ${part}: ${tracks.join(', ')} (${SOURCES[source]})`)
      .join('\n'),
    rows.length ? table([head, ...rows]) : '',
    ...differences,
  ]
    .filter(Boolean)
    .join('\n\n');
}
