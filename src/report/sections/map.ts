// Lanes by bars. A cell shows the worst that its bar holds, by sign as well as colour.

import { disputedIn } from '../../check/decide/lane-verdict.js';
import type { CheckRecord, JudgedLane } from '../../evidence/check-record.js';
import { barLabel } from '../../score/position.js';
import { sumOf } from '../../stats.js';
import { figure } from '../../words.js';
import { type Content, type Html, html } from '../html.js';
import type { Material } from '../material.js';
import { laneNotes } from '../spots.js';
import { laneName, mark, STATUS, type Status } from '../words.js';

const WORST_FIRST: readonly Status[] = ['absent', 'unwritten', 'unclear', 'heard'];
/** With fewer than this share of a bar's notes in question, its cell is paler. */
const FEW = 0.25;

function ruler({ bars }: CheckRecord): Html[] {
  const step = bars.length > 24 ? 4 : 1;
  return bars.flatMap(({ written }, i) =>
    i % step
      ? []
      : html`<th scope="col" colspan="${Math.min(step, bars.length - i)}">${bars.length - i >= step / 2 && written}</th>`,
  );
}

function clockRow({ bars, gaps }: CheckRecord): Html {
  const cells = bars.map((placed) => {
    const { bar, anchored } = placed;
    const gap = gaps.find(({ kind, bar: first, bars: length }) =>
      kind === 'extra' ? bar >= first && bar < first + length : bar === Math.min(first, bars.length),
    );
    const [status, words]: [Status, string] = gap
      ? gap.kind === 'extra'
        ? ['absent', 'not found in the recording']
        : ['unwritten', 'next to playing that the score lacks']
      : anchored
        ? ['heard', 'anchored by heard notes']
        : ['unclear', 'placed by estimate'];
    return html`<td class="${status}" title="${barLabel(placed)}: ${words}">${status !== 'heard' && STATUS[status].sign}</td>`;
  });
  return html`<tr class="clock-row"><th scope="row">Bar found</th>${cells}<td class="sum"></td></tr>`;
}

function laneRow({ bars }: CheckRecord, lane: JudgedLane, index: number): Html {
  const counts = bars.map(() => ({ absent: 0, unwritten: 0, unclear: 0, heard: 0 }));
  for (const { bar, status } of laneNotes(lane)) counts[bar - 1][status]++;
  const cells = counts.map((count, i): Content => {
    const present = WORST_FIRST.filter((status) => count[status] > 0);
    const id = `cell-${index}-${i + 1}`;
    if (!present.length) return html`<td id="${id}"></td>`;
    const worst = count.unwritten > count.absent ? 'unwritten' : present[0];
    const isFew = count[worst] < FEW * sumOf(present, (status) => count[status]);
    const words = present.map((status) => `${count[status]} ${STATUS[status].words}`).join('; ');
    return html`<td id="${id}" class="${worst}${isFew && ' few'}" title="${barLabel(bars[i])}: ${words}">${worst !== 'heard' && STATUS[worst].sign}</td>`;
  });

  return html`<tr><th scope="row" title="${laneName(lane)}">${laneName(lane)}</th>${cells}<td class="sum">${figure(disputedIn(lane))}</td></tr>\n`;
}

export function mapSection({ record }: Material<CheckRecord>): Html {
  return html`<section id="map">
<div class="heading"><h2>Lanes by bars</h2>
<ul class="legend">${WORST_FIRST.map((status) => html`<li>${mark(status)} ${STATUS[status].words}</li>`)}</ul></div>
<div class="scroller" tabindex="-1"><table class="map" role="grid" tabindex="0" aria-label="Lanes by bars. The arrow keys choose a bar, and Enter plays it." style="--bars:${record.bars.length}">
<colgroup><col class="names">${record.bars.map(() => html`<col>`)}<col class="sums"></colgroup>
<thead><tr><th scope="col">Bar</th>${ruler(record)}<th class="sum" scope="col">Disputed</th></tr></thead>
<tbody>${clockRow(record)}${record.lanes.map((lane, i) => laneRow(record, lane, i))}</tbody>
</table></div>
</section>`;
}
