// The list of disputed notes, and of unclear ones.

import type { CheckRecord } from '../../evidence/check-record.js';
import { clamp } from '../../stats.js';
import { html } from '../html.js';
import type { Doubt, Spot } from '../spots.js';
import { mark } from '../words.js';
import { byId, fill, reveal } from './dom.js';
import { findingOf, placeOf, subjectOf } from './finding.js';

export type Choose = (spot: Spot, play: boolean) => void;

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};
const valueIn = (id: string): string => byId<HTMLSelectElement>(id).value;

export class DoubtList {
  readonly #box = byId('doubts');
  #listed: readonly Doubt[] = [];
  #current = -1;

  constructor(
    readonly record: CheckRecord,
    readonly doubts: readonly Doubt[],
    readonly choose: Choose,
  ) {
    if (!record.totals.disputed && record.totals.unclear) byId<HTMLSelectElement>('show').value = 'unclear';
    this.#list();
    for (const id of ['show', 'order', 'lane']) {
      byId(id).addEventListener('change', () => {
        this.#list();
        this.step(1);
      });
    }
    this.#box.addEventListener('click', ({ target }) => {
      const row = (target as Element).closest<HTMLElement>('[role=option]');
      if (row) choose(this.#listed[Number(row.dataset.index)], true);
    });
    this.#box.addEventListener('keydown', (event) => {
      if (event.key === 'Enter') this.step(0, true);
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      this.step(STEPS[event.key]);
    });
  }

  step(rows: number, play = false): void {
    const doubt = this.#listed.at(clamp(this.#current + rows, 0, this.#listed.length - 1));
    if (doubt) this.choose(doubt, play);
  }

  highlight(spot: Spot): void {
    this.#box.children[this.#current]?.setAttribute('aria-selected', 'false');
    this.#current = this.#listed.indexOf(spot as Doubt);
    const row: Element | undefined = this.#box.children[this.#current];
    this.#box.setAttribute('aria-activedescendant', row?.id ?? '');
    row?.setAttribute('aria-selected', 'true');
    if (row) reveal(this.#box, row);
  }

  #list(): void {
    const [show, lane] = [valueIn('show'), valueIn('lane')];
    const wanted = this.doubts.filter(
      (doubt) => (doubt.note.status === 'unclear') === (show === 'unclear') && (!lane || doubt.lane === Number(lane)),
    );
    this.#listed = valueIn('order') === 'time' ? wanted.sort((a, b) => a.note.seconds - b.note.seconds) : wanted;
    this.#current = -1;
    const rows = this.#listed.map(
      (doubt, i) =>
        html`<div role="option" id="doubt-${i}" data-index="${i}" aria-selected="false">${mark(doubt.note.status)}<b>${subjectOf(this.record, doubt)}</b><span>${placeOf(this.record, doubt)}</span><small>${findingOf(this.record, doubt)}</small></div>`,
    );
    fill(
      this.#box,
      rows.length
        ? rows
        : html`<p>No note is ${show}${lane && ' in this lane'}. Choose any bar on the map to hear it.</p>`,
    );
  }
}
