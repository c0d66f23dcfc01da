// A check's record, for a person.
import { basename } from 'node:path';
import type { CheckRecord, JudgedLane, JudgedNote } from '../evidence/check-record.js';
import { placingOptions } from '../evidence/placing.js';
import { drumName } from '../score/drums.js';
import { laneLabel } from '../score/lanes.js';
import { positionLabel } from '../score/position.js';
import { barAt } from '../score/time.js';
import { clockTime, disputeTally, plural } from '../words.js';
import { table } from './output.js';

const MOST_LISTED = 40;
const PITCH_CLASSES = ['C', 'C#', 'D', 'Eb', 'E', 'F', 'F#', 'G', 'Ab', 'A', 'Bb', 'B'];
const pitchName = (pitch: number): string => `${PITCH_CLASSES[pitch % 12]}${Math.floor(pitch / 12) - 1}`;

function clockLine({ bars, endSeconds }: CheckRecord): string {
  const tempos = bars
    .filter((bar) => bar.anchored)
    .map((bar) => bar.bpm)
    .sort((a, b) => a - b);
  if (!tempos.length) return 'Clock: no bar could be anchored in the audio.';
  const played = `${tempos[0].toFixed(1)} to ${tempos[tempos.length - 1].toFixed(1)} bpm`;
  return `Clock: ${plural(bars.length, 'bar')} from ${clockTime(bars[0].seconds)} to ${clockTime(endSeconds)}, ${tempos.length} anchored, ${played}.`;
}

function controlsLine({ controls }: CheckRecord): string {
  const named = controls.filter(({ kind, outcome }) => kind !== 'shifted' || outcome === 'failed');
  const describe = ({ kind, separation, outcome }: CheckRecord['controls'][number]): string =>
    `${kind} ${separation.toFixed(2)}×${{ passed: '', failed: ' (failed)', 'no-power': ' (no power)' }[outcome]}`;
  return `The take over its controls: ${named.map(describe).join(', ')}.`;
}

function laneTable({ lanes, inputs }: CheckRecord): string {
  const row = (lane: JudgedLane): (string | number)[] => [
    laneLabel(lane),
    lane.audio.map((input) => basename(inputs[input].path)).join(', '),
    lane.notes.length,
    ...['heard', 'absent', 'unclear'].map((status) => lane.notes.filter((note) => note.status === status).length),
    lane.unwritten.length,
    lane.residualMs ? `${Math.round(lane.residualMs.median)} ± ${Math.round(lane.residualMs.mad)} ms` : '',
    lane.verdict ?? 'too small to judge',
  ];
  return table([
    ['Lane', 'Audio', 'Notes', 'Heard', 'Absent', 'Unclear', 'Unwritten', 'Residual', 'Verdict'],
    ...lanes.map(row),
  ]);
}

function disputes({ lanes, bars }: CheckRecord): string[] {
  const all = lanes.flatMap((lane) => {
    const named = (pitch?: number): string =>
      lane.midi === undefined && pitch !== undefined ? `${pitchName(pitch)} ` : '';
    const instead = ({ heardInstead, alternative }: JudgedNote): string => {
      if (alternative?.op === 'move')
        return `; it is played at ${positionLabel(barAt(bars, alternative.to ?? 0), alternative.to ?? 0)}`;
      return heardInstead ? `; ${named(heardInstead) || `the ${drumName(heardInstead)} `}sounds` : '';
    };
    const absent = lane.notes.filter((note) => note.status === 'absent');
    return [
      ...absent.map((note) => ({
        ...note,
        lane,
        what: `${named(note.pitch)}written, not played${instead(note)}`,
      })),
      ...lane.unwritten.map((note) => ({ ...note, lane, what: `${named(note.pitch)}played, not written` })),
    ];
  });
  if (!all.length) return [];
  const rows = all
    .sort((a, b) => a.seconds - b.seconds)
    .slice(0, MOST_LISTED)
    .map(({ bar, quarter, seconds, lane, what }) => [
      '',
      positionLabel(bars[bar - 1], quarter),
      clockTime(seconds),
      laneLabel(lane),
      what,
    ]);
  return [
    '',
    'Disputed notes:',
    table(rows),
    ...(all.length > MOST_LISTED
      ? [`  and ${all.length - MOST_LISTED} more, which --json and reharm report list.`]
      : []),
  ];
}

export function describeCheck(record: CheckRecord): string {
  const { verdict, totals, reasons, remarks = [], notJudged, id, request } = record;
  const expected = totals.expectedWrong === undefined ? '' : ` Expect about ${totals.expectedWrong} wrong.`;
  const placing = placingOptions(request);
  return [
    clockLine(record),
    ...(placing ? [`Placed by ${placing}.`] : []),
    controlsLine(record),
    '',
    laneTable(record),
    ...(notJudged.length ? [`Not judged, as no given audio holds them: ${notJudged.map(laneLabel).join(', ')}.`] : []),
    ...remarks,
    ...disputes(record),
    '',
    `${verdict.toUpperCase()}, with ${disputeTally(totals)} and ${totals.unclear} unclear.${expected}`,
    ...reasons.map((reason) => `  ${reason}`),
    `Evidence: ${id}`,
  ].join('\n');
}
