// The original's chords and each candidate's, side by side and bar by bar.
import type { VerifyRecord } from '../../evidence/verify-record.js';
import type { Bar, Chord } from '../../score/ir.js';
import { barLabel } from '../../score/position.js';
import { type Content, type Html, html } from '../html.js';
import { fileName, type Material } from '../material.js';

type ChartChord = Chord & { readonly changed?: boolean };
const EPSILON = 1e-6;

export const exportName = (input: number): string => `Export ${input}`;
export const barNumber = ({ written, pass }: Bar): Content =>
  html`${written}${pass && html`<sup title="pass ${pass}">${pass}</sup>`}`;

export const engraved = (symbol: string): string => symbol.replace(/#/g, '♯').replace(/(?<=^|[A-G\d(/])b/g, '♭');

function chordsIn(bar: Bar, chords: readonly ChartChord[]): Html[] {
  const barEnd = bar.quarter + bar.quarters;
  return chords
    .filter(({ quarter, quarters }) => quarter < barEnd - EPSILON && quarter + quarters > bar.quarter + EPSILON)
    .map(({ quarter, quarters, symbol, roman = '', changed }) => {
      const length = Math.min(barEnd, quarter + quarters) - Math.max(bar.quarter, quarter);
      const kind = `chord${changed ? ' changed' : ''}${quarter < bar.quarter - EPSILON ? ' held' : ''}`;
      return html`<span class="${kind}" style="flex-grow:${(100 * length).toFixed(0)}"><b>${engraved(symbol)}</b> <small>${engraved(roman)}</small>${changed && html`<span class="unseen"> changed</span>`}</span>`;
    });
}

export function chartSection({ record, states }: Material<VerifyRecord>): Html {
  const columns = [
    { input: 0, name: 'Original', chords: record.original.chords },
    ...record.exports.map(({ input, chords }) => ({ input, name: exportName(input), chords })),
  ];
  const heads = columns.map(
    ({ input, name }) =>
      html`<th scope="col"><div><button type="button" class="play" data-input="${input}" aria-pressed="false" aria-label="Play ${name}"${states[input] !== 'unchanged' && html` disabled`}></button>
<span>${name}<small>${states[input] === 'unchanged' ? fileName(record, input) : `File ${states[input]}`}</small></span></div></th>`,
  );
  const rows = record.bars.map(
    (bar) =>
      html`${bar.section && html`<tr class="section"><td></td><th colspan="${columns.length}">${bar.section}</th></tr>`}<tr id="bar-${bar.number}"><th scope="row"><button type="button" data-bar="${bar.number}" tabindex="${bar.number === 1 ? 0 : -1}" aria-label="Play from ${barLabel(bar)}">${barNumber(bar)}</button></th>${columns.map(
        ({ input, chords }) =>
          html`<td data-input="${input}" data-bar="${bar.number}"><div>${chordsIn(bar, chords)}</div></td>`,
      )}</tr>\n`,
  );
  const keys = [...new Set(record.original.keys.map(({ name }) => name))].join(', ');
  return html`<section id="chart">
<div class="heading"><h2>Chord charts</h2><p>${keys && `${keys} · `}<span class="chord changed"><b>Changed</b></span> · Choose a bar to play from it<span class="keys"> · <kbd>J</kbd> <kbd>K</kbd> next and previous bar · <kbd>0</kbd> to <kbd>${Math.min(9, columns.length - 1)}</kbd> compare as it plays</span></p></div>
<div class="scroller"><table class="chart" style="--columns:${columns.length}">
<thead><tr><th scope="col">Bar</th>${heads}</tr></thead>
<tbody>${rows}</tbody>
</table></div>
</section>`;
}
