// What a person should do about a record.

import { disputedIn } from '../../check/decide/lane-verdict.js';
import type { CheckRecord, Gap } from '../../evidence/check-record.js';
import { withPlacing } from '../../evidence/placing.js';
import type { EvidenceRecord } from '../../evidence/record.js';
import { passesControls } from '../../evidence/terms.js';
import { narrowing, type VerifyRecord } from '../../evidence/verify-record.js';
import { barLabel } from '../../score/position.js';
import { intervalWords } from '../../score/spelling.js';
import { counted, figure } from '../../words.js';
import { type Content, html } from '../html.js';
import { isOnlyScoreChanged, type Material } from '../material.js';
import { laneName } from '../words.js';

const LEAST_HEARD_SHARE = 0.4;

const inReview = (id: string, words: string): Content => html`<a href="review?song=${id}">${words}</a>`;

const submit = (id: string): Content =>
  html`If it has a queue item, close that: <code>reharm queue submit ITEM ${id}</code>, then <code>reharm queue settle</code>.`;

const commandOf = (record: EvidenceRecord): string =>
  record.kind === 'check' ? withPlacing('reharm check', record.request) : 'reharm verify';

function gapStep({ bars }: CheckRecord, { kind, bar, between }: Gap): string {
  const nameOf = (own: number): string => (bars[own - 1] ? barLabel(bars[own - 1]) : 'the end');
  const place = between ? `somewhere from ${nameOf(between[0])} to ${nameOf(between[1])}` : `at ${nameOf(bar)}`;
  return `Correct the bars: the score ${kind === 'missing' ? 'lacks a passage that is played' : 'has bars that were not found in the recording'} ${place}.`;
}

function listenStep({ id, lanes, totals }: CheckRecord, live: boolean): Content {
  const counts = lanes.map(disputedIn);
  const most = Math.max(...counts);
  const lane = laneName(lanes[counts.indexOf(most)]);
  const where = lanes.length > 1 && most > 1 && ` ${lane} has ${most === totals.disputed ? 'them all' : figure(most)}.`;
  const notes = counted(totals.disputed, 'disputed note');
  return live
    ? html`${inReview(id, `Hear the corrections for the ${notes}`)}, and apply those that you agree with.${where}`
    : html`<a href="#notes">Listen to the ${notes}</a>, and correct the score where you agree.${where}`;
}

function unclearStep({ id, totals }: CheckRecord, live: boolean): Content {
  const words = `Judge the ${counted(totals.unclear, 'unclear note')} by ear`;
  return live ? html`${inReview(id, words)}.` : html`${words}, and give your answers in <code>reharm serve</code>.`;
}

function transposeSteps({ id, lanes }: CheckRecord, live: boolean): Content[] {
  return lanes.flatMap(({ track, transposed }) => {
    if (!transposed) return [];
    const words = `Transpose ${track}`;
    return html`${live ? inReview(id, words) : words}: it is played ${intervalWords(transposed.semitones)} than it is written. Look at its tuning and capo too.`;
  });
}

/** With so little of the score heard, its gaps and disputes say nothing about its bars or notes. */
function wrongRecordingStep({ controls, totals, lanes }: CheckRecord): Content {
  if (!passesControls(controls))
    return html`Make sure that this is the right recording: <a href="#controls">wrong audio fits the score too well</a>, so this may be another song or version.`;
  const isUnlike = lanes.length > 0 && totals.heard < Math.min(totals.absent, LEAST_HEARD_SHARE * totals.judged);
  return (
    isUnlike &&
    `Make sure that this is the right recording: only ${figure(totals.heard)} of ${counted(totals.judged, 'written note')} are heard in it.`
  );
}

function checkSteps(record: CheckRecord, live: boolean): Content[] {
  const { id, verdict, totals, gaps } = record;
  const command = commandOf(record);
  const transposes = verdict === 'supported' ? [] : transposeSteps(record, live);
  if (transposes.length) return [...transposes, !live && html`Run <code>${command}</code> again.`];
  const wrongRecording = verdict !== 'supported' && wrongRecordingStep(record);
  if (wrongRecording) {
    return [
      wrongRecording,
      html`Run <code>${command}</code> again with the right one. If this is it, give <code>--from</code> and <code>--to</code> around the song, or separated stems.`,
    ];
  }
  const listen = totals.disputed > 0 && listenStep(record, live);
  if (verdict === 'supported') {
    return [
      listen,
      submit(id),
      html`Make the tab follow the recording: <code>reharm sync ${id} --out synced.gp</code>`,
    ];
  }
  const isOpen = verdict === 'inconclusive';
  return [
    gaps.length > 0 && gapStep(record, gaps[0]),
    listen,
    isOpen && totals.unclear > 0 && unclearStep(record, live),
    (isOpen || !live || !listen) &&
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

export function nextSteps({ record, stale, states }: Material, live: boolean): Content[] {
  if (live && record.kind === 'check' && record.lanes.length && isOnlyScoreChanged(states))
    return [
      html`<button type="button" class="button" id="check-again">Check it again</button> The page then comes back to this place.`,
    ];
  if (stale)
    return [html`Run <code>${commandOf(record)}</code> on the files as they are now, and open the new record.`];
  return (record.kind === 'check' ? checkSteps(record, live) : verifySteps(record)).filter(Boolean);
}
