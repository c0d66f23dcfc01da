// What a person should do about a record.

import { disputedIn } from '../../check/decide/lane-verdict.js';
import type { CheckRecord, Gap } from '../../evidence/check-record.js';
import { withPlacing } from '../../evidence/placing.js';
import type { EvidenceRecord } from '../../evidence/record.js';
import { narrowing, type VerifyRecord } from '../../evidence/verify-record.js';
import { barLabel } from '../../score/position.js';
import { counted, figure } from '../../words.js';
import { type Content, html } from '../html.js';
import type { Material } from '../material.js';
import { laneName } from '../words.js';

const submit = (id: string): Content =>
  html`If it has a queue item, close that: <code>reharm queue submit ITEM ${id}</code>, then <code>reharm queue settle</code>.`;

const commandOf = (record: EvidenceRecord): string =>
  record.kind === 'check' ? withPlacing('reharm check', record.request) : 'reharm verify';

function gapStep({ bars }: CheckRecord, { kind, bar, between }: Gap): string {
  const nameOf = (own: number): string => (bars[own - 1] ? barLabel(bars[own - 1]) : 'the end');
  const place = between ? `somewhere from ${nameOf(between[0])} to ${nameOf(between[1])}` : `at ${nameOf(bar)}`;
  return `Mend the form: the score ${kind === 'missing' ? 'lacks playing' : 'has bars that were not found'} ${place}.`;
}

function listenStep({ lanes, totals }: CheckRecord): Content {
  const counts = lanes.map(disputedIn);
  const most = Math.max(...counts);
  const lane = laneName(lanes[counts.indexOf(most)]);
  const where = lanes.length > 1 && most > 1 && ` ${lane} has ${most === totals.disputed ? 'them all' : figure(most)}.`;
  return html`<a href="#notes">Listen to the ${counted(totals.disputed, 'disputed note')}</a>, and correct the score where you agree.${where}`;
}

function checkSteps(record: CheckRecord): Content[] {
  const { id, verdict, totals, gaps, controls } = record;
  const command = commandOf(record);
  if (controls.some(({ outcome }) => outcome === 'failed')) {
    return [
      html`Make sure that this is the right recording: <a href="#controls">a control scored too well</a>, so the bars may be misplaced.`,
      gaps.length > 0 && gapStep(record, gaps[0]),
      html`Run <code>${command}</code> again, on separated stems if you have them.`,
    ];
  }
  const listen = totals.disputed > 0 && listenStep(record);
  if (verdict === 'supported') {
    return [listen, submit(id), html`Take the clock with you: <code>reharm sync ${id} --out synced.gp</code>`];
  }
  const isOpen = verdict === 'inconclusive';
  return [
    gaps.length > 0 && gapStep(record, gaps[0]),
    listen,
    isOpen && totals.unclear > 0 && html`Judge the ${counted(totals.unclear, 'unclear note')} by ear.`,
    html`Run <code>${command}</code> again${isOpen && ', on cleaner or separated stems if you have them'}.`,
  ];
}

function verifySteps(record: VerifyRecord): Content[] {
  const { id, verdict } = record;
  const again = html`Run <code>reharm verify</code> again.`;
  if (verdict === 'supported')
    return [html`<a href="#chart">Play the candidates</a>, and choose by ear.`, !narrowing(record) && submit(id)];
  if (verdict === 'inconclusive') {
    return [
      html`Give the original what it lacks, or name its tracks with <code>--melody</code> and <code>--bass</code>.`,
      again,
    ];
  }
  return [
    html`Mend what <a href="#proof">the proof</a> names, or make other candidates with <code>reharm generate --seed</code>.`,
    again,
  ];
}

export function nextSteps({ record, stale }: Material): Content[] {
  if (stale)
    return [html`Run <code>${commandOf(record)}</code> on the files as they are now, and open the new record.`];
  return (record.kind === 'check' ? checkSteps(record) : verifySteps(record)).filter(Boolean);
}
