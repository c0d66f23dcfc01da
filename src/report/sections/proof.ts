// The proof of a reharmonisation: each export in sum, and then each kept part by bar and pitch.
import type { Proof, VerifiedExport, VerifyRecord } from '../../evidence/verify-record.js';
import { type Content, type Html, html } from '../html.js';
import { fileName, type Material } from '../material.js';
import { badge, capitalised, counted, figure, pitchName } from '../words.js';
import { barNumber, exportName } from './chart.js';

type KeptPart = VerifyRecord['original']['parts'][number];

const SOURCES = { chosen: 'chosen by you', written: 'as the file has it', inferred: 'inferred' } as const;
const share = (part: number): string => `${Math.floor(100 * part + 1e-9)} %`;
const proofOf = ({ proofs }: VerifiedExport, { part }: KeptPart): Proof | undefined =>
  proofs.find((proof) => proof.part === part);

function summaryRow(record: VerifyRecord, exported: VerifiedExport): Html {
  const { input, verdict, changed, proofs } = exported;
  const kept = record.original.parts.map((part) => proofOf(exported, part));
  const twins = record.pairs.filter(({ inputs }) => inputs.includes(input));
  const nearest = twins.toSorted((a, b) => a.changed - b.changed).at(0);
  return html`<tr><th scope="row">${exportName(input)} <small>${fileName(record, input)}</small></th><td>${badge(verdict)}</td>
<td class="number">${figure(proofs.flatMap(({ differences }) => differences).length)}</td>
${kept.map((proof) => html`<td class="number">${proof && `${figure(proof.kept)} of ${figure(proof.notes)}`}</td>`)}
<td class="number">${share(changed)}</td>
${nearest && html`<td class="number">${nearest.distinct ? share(nearest.changed) : badge('refuted', share(nearest.changed))}</td>`}</tr>\n`;
}

function barCell(proof: Proof | undefined, bar: number): Html {
  const { notes = 0, kept = 0 } = proof?.bars.find((each) => each.bar === bar) ?? {};
  const faults = proof?.differences.filter((difference) => difference.bar === bar) ?? [];
  const tone = faults.length || kept < notes ? 'refuted' : 'supported';
  return html`<td>${notes + faults.length > 0 && badge(tone, `${kept} of ${notes}`)}${faults.map(({ text }) => html`<p>${capitalised(text)}</p>`)}</td>`;
}

function partTable(record: VerifyRecord, part: KeptPart): Html {
  const proofs = record.exports.map((exported) => proofOf(exported, part));
  const faults = proofs.flatMap((proof) => proof?.differences ?? []);
  const held = new Set([...proofs.flatMap((proof) => proof?.bars ?? []), ...faults].map(({ bar }) => bar));
  const pitches = (bar: number): string =>
    part.notes.flatMap((note) => (note.bar === bar ? pitchName(note.pitch) : [])).join(' ');
  const rows = record.bars
    .filter(({ number }) => held.has(number))
    .map(
      (bar) =>
        html`<tr><th scope="row">${barNumber(bar)}</th><td class="pitches">${pitches(bar.number)}</td>${proofs.map((proof) => barCell(proof, bar.number))}</tr>\n`,
    );
  return html`<details${(faults.length > 0 || part.part === 'melody') && html` open`}>
<summary><b>${capitalised(part.part)}</b>, by bar and pitch: ${counted(faults.length, 'difference')}. From ${part.tracks.join(', ')}, ${SOURCES[part.source]}.</summary>
<div class="scroller"><table class="rows by-bar"><thead><tr><th scope="col">Bar</th><th scope="col">${part.notes.length > 0 && 'In the original'}</th>${record.exports.map(({ input }) => html`<th scope="col">Kept in ${exportName(input).toLowerCase()}</th>`)}</tr></thead>
<tbody>${rows}</tbody></table></div></details>`;
}

export function proofSection({ record }: Material<VerifyRecord>): Content {
  const { exports, original, pairs } = record;
  if (!exports.length) return undefined;
  const numbers = [
    'Disputed notes',
    ...original.parts.map(({ part }) => `${capitalised(part)} kept`),
    'New harmony',
    ...(pairs.length ? ['Unlike the nearest'] : []),
  ];
  return html`<section id="proof">
<div class="heading"><h2>The proof</h2><p>Each export was reopened and held against the original, note by note</p></div>
<div class="scroller" tabindex="0" role="region" aria-label="The exports"><table class="rows lanes">
<thead><tr><th scope="col">Export</th><th scope="col">Verdict</th>${numbers.map((name) => html`<th scope="col" class="number">${name}</th>`)}</tr></thead>
<tbody>${exports.map((exported) => summaryRow(record, exported))}</tbody></table></div>
${original.parts.map((part) => partTable(record, part))}
</section>`;
}
