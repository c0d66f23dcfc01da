// An inconclusive record's verdict, worked out again once some of its notes are known for certain.

import type { CheckRecord, JudgedLane, JudgedNote } from '../../evidence/check-record.js';
import { passesControls } from '../../evidence/terms.js';
import type { Bar } from '../../score/ir.js';
import { laneLabel } from '../../score/lanes.js';
import { range, sumOf } from '../../stats.js';
import { METHOD } from '../method.js';
import { densityOf } from './density.js';
import { type Doubt, expectedWrong } from './doubts.js';
import { hiddenNotesIn } from './findings.js';
import { decideLane } from './lane-verdict.js';
import { decideRecord, isAboutRisk, totalsOf } from './verdict.js';

/** None is firm: knowing more of the notes may support a record, and only the audio refutes one. */
const doubtIn = (bar: number, probability: number): Doubt => ({ bar, probability, kind: 'drums', isFirm: false });

export const doubtsOf = ({ notes, unwritten }: JudgedLane): Doubt[] => [
  ...notes.map(({ bar, presence = 1 }) => doubtIn(bar, 1 - presence)),
  ...unwritten.map(({ bar, presence = 0 }) => doubtIn(bar, presence)),
];

/** A record has only the sum of the sounds too faint to list. They are taken at their strongest, and spread over the bars. */
function unlistedDoubts({ totals, lanes, bars }: CheckRecord): Doubt[] {
  const sum = Math.max(0, (totals.expectedWrong ?? 0) - expectedWrong(lanes.flatMap(doubtsOf)));
  const parts = Math.ceil(sum / METHOD.notes.unwritten.drums);
  return range(parts).map((i) => doubtIn(1 + Math.floor((i * bars.length) / parts), sum / parts));
}

function laneVerdict(lane: JudgedLane, bars: readonly Bar[]): Pick<JudgedLane, 'verdict' | 'reasons'> {
  return decideLane({ lane, findings: [], doubts: [], isAnchored: true }, bars, true, undefined);
}

/** The unclear notes. A record only counts the hidden ones, so as many of the least present stand for those. */
export function notesInDoubt({ notes, reasons }: JudgedLane): JudgedNote[] {
  const faintest = notes.toSorted((a, b) => (a.presence ?? 1) - (b.presence ?? 1));
  const hidden = new Set(faintest.slice(0, sumOf(reasons, hiddenNotesIn)));
  return notes.filter((note) => note.status === 'unclear' || hidden.has(note));
}

/** What else the judge found of the whole lane cannot be worked out from its notes, so it stands. */
function laneAgain(was: JudgedLane, known: JudgedLane, bars: readonly Bar[]): JudgedLane {
  if (known === was) return was;
  const chance = was.midi === undefined ? was.density.chance : undefined;
  const lane = { ...known, density: densityOf(known.notes, known.unwritten, chance) };
  const [ofNotes, now] = [laneVerdict(was, bars).reasons, laneVerdict(lane, bars)];
  const stillOpen = new Set(known.notes);
  const isClear = notesInDoubt(was).every((note) => !stillOpen.has(note));
  const findings = was.reasons.filter((text) => !ofNotes.includes(text) && !(isClear && hiddenNotesIn(text)));
  const verdict = now.verdict && findings.length ? 'inconclusive' : now.verdict;
  return { ...lane, verdict, reasons: [...findings, ...now.reasons] };
}

/**
 * The record with `known` for its lanes: the same in order, with a new object for each that differs. A refuted
 * record, a gap, a failed control and whatever else is not about single notes all stay as they are.
 */
export function decideAgain(record: CheckRecord, known: readonly JudgedLane[]): CheckRecord {
  const { controls, gaps } = record;
  const [bars, unlisted] = [record.bars.map((bar) => ({ ...bar, number: bar.bar })), unlistedDoubts(record)];
  const caseOf = (lanes: readonly JudgedLane[], others: readonly string[]): Parameters<typeof decideRecord>[0] => ({
    bars,
    lanes,
    doubts: [...lanes.map(doubtsOf), unlisted],
    controls,
    gaps: [],
    objections: [
      ...lanes.flatMap((lane) => (lane.verdict ? [] : lane.reasons.map((text) => `${laneLabel(lane)}: ${text}`))),
      ...others,
    ],
  });
  const totals = totalsOf(caseOf(known, []));
  const isOpen =
    record.verdict === 'inconclusive' &&
    record.totals.expectedWrong !== undefined &&
    !gaps.length &&
    passesControls(controls);
  if (!isOpen) return { ...record, totals, lanes: [...known] };

  const ofNotes = decideRecord(caseOf(record.lanes, [])).reasons;
  const others = record.reasons.filter((text) => !ofNotes.includes(text) && !isAboutRisk(text));
  const lanes = known.map((lane, i) => laneAgain(record.lanes[i], lane, bars));
  return { ...record, ...decideRecord(caseOf(lanes, others)), totals, lanes };
}
