// From a record to its corrections: the form first, then transposed tracks, then patterns, then single notes.

import type { CheckRecord, JudgedLane, JudgedNote } from '../evidence/check-record.js';
import { passesControls, SURE } from '../evidence/terms.js';
import { laneIdOf } from '../score/lanes.js';
import { barsRange, positionLabel } from '../score/position.js';
import { intervalWords } from '../score/spelling.js';
import { clamp, count, groupBy, median, rounded } from '../stats.js';
import { type Correction, withOddsTimes } from './correction.js';
import { formFaults } from './form.js';
import { fifthsOf } from './key.js';
import { type Dispute, disputesOf } from './notes.js';
import { patternsOf } from './patterns.js';
import { noteWords, patternWords } from './wording.js';

/** The sure disputes of a tab with one note in ten wrong. Dense audio leaves fewer, as it leaves fewer notes beyond doubt. */
const USUAL_SURE = { ofWritten: 0.055, ofCertain: 0.08 };
/** The least odds that a cleaner tab leaves a dispute. */
const LEAST_ODDS = 0.3;
/** A judge that mishears a figure does so every time, so however long a pattern is, it only multiplies the odds by this. */
const PATTERN_ODDS = 2;
/** A tab of this song has this share of its notes heard, and for each of them at most so many disputes: in all, or else outside patterns. */
const NEAR = { heardShare: 0.5, disputes: 0.45, scattered: 0.1 };
/** Where the recording or the clock is in doubt, no correction is more than this likely. */
const ON_DOUBTFUL_CLOCK = 0.5;

/** A pitched track that is silent for so many of its bars may be in another stem there, or left out of a backing track. */
const LEAST_SILENT_BARS = 3;

const isHeard = ({ status }: JudgedNote): boolean => status === 'heard';

function keyFaults({ lanes, bars }: CheckRecord): Correction[] {
  return lanes.flatMap(({ track, notes, transposed }): Correction[] => {
    if (!transposed) return [];
    const [first, last, { semitones, confidence }] = [notes[0], notes[notes.length - 1], transposed];
    return [
      {
        kind: 'key',
        lane: { track },
        firstBar: first.bar,
        lastBar: last.bar,
        seconds: first.seconds,
        where: barsRange(bars, first.bar, last.bar),
        what: `the whole track is played ${intervalWords(semitones)}`,
        confidence,
        edits: [{ op: 'transpose', track, semitones }],
      },
    ];
  });
}

/** Probabilities assume one wrong note in ten. In a tab with far fewer, a dispute is more often the judge's own slip. */
function oddsInTab(disputes: readonly Dispute[], lanes: readonly JudgedLane[]): number {
  const notes = lanes.flatMap((lane) => lane.notes);
  const certain = count(notes, ({ presence }) => presence === 1);
  const sure = count(disputes, ({ probability }) => probability >= SURE);
  const usual = Math.min(USUAL_SURE.ofWritten * (notes.length + 10), USUAL_SURE.ofCertain * (certain + 10));
  return clamp((sure + 0.5) / usual, LEAST_ODDS, 1);
}

/** Whether some lanes are near enough to the recording to be mended. Otherwise it may be of another song. */
function isNear(lanes: readonly JudgedLane[], disputes: readonly Dispute[], inPatterns: ReadonlySet<Dispute>): boolean {
  const notes = lanes.flatMap((lane) => lane.notes);
  const own = disputes.filter(({ lane }) => lanes.includes(lane));
  // A stroke that sounds like another drum is still a stroke of this song.
  const heard = count(notes, (note) => isHeard(note) || (note.cause === 'other-sound' && (note.presence ?? 0) >= SURE));
  const scattered = own.filter((dispute) => !inPatterns.has(dispute));
  const outsidePatterns = notes.length - count(own, (dispute) => dispute.note && inPatterns.has(dispute));
  return (
    heard >= NEAR.heardShare * outsidePatterns &&
    (own.length <= NEAR.disputes * (heard + 5) || scattered.length <= NEAR.scattered * heard)
  );
}

/** The bars of each passage in which none of a pitched track's notes is heard. */
function silentBars({ midi, notes }: JudgedLane): number[] {
  const passages: number[][] = [[]];
  for (const [bar, own] of groupBy(midi === undefined ? notes : [], (note) => note.bar)) {
    if (own.some(isHeard)) passages.push([]);
    else passages[passages.length - 1].push(bar);
  }
  return passages.filter(({ length }) => length >= LEAST_SILENT_BARS).flat();
}

/** In the order of the recording. */
export function correctionsOf(record: CheckRecord): Correction[] {
  const { bars, lanes, controls } = record;
  const [form, keys] = [formFaults(record), keyFaults(record)];
  const isOfForm = ({ note, bar, seconds }: Dispute): boolean =>
    form.some(({ explains, firstBar, lastBar, edits }) =>
      explains
        ? !note && seconds > explains.from && seconds < explains.to
        : note && edits.length && bar >= firstBar && bar <= lastBar,
    );
  const disputes = disputesOf(
    record,
    (dispute) => !keys.some((key) => key.lane?.track === dispute.lane.track) && !isOfForm(dispute),
  );
  const patterns = patternsOf(disputes, bars);
  const inPatterns = new Set(patterns.flatMap((pattern) => pattern.disputes));
  const scattered = disputes.filter((dispute) => !inPatterns.has(dispute));

  const odds = oddsInTab(disputes, lanes);
  const judged = lanes.filter(({ transposed }) => !transposed);
  const isOfSong = passesControls(controls) && isNear(judged, disputes, inPatterns);
  const unrelated = [...groupBy(judged, ({ track }) => track)].flatMap(([track, own]) =>
    isNear(own, disputes, inPatterns) ? [] : [track],
  );
  const silent = new Map(lanes.map((lane) => [lane, new Set(silentBars(lane))]));
  const isHeld = ({ bar, lane, edit }: Dispute): boolean =>
    !unrelated.includes(lane.track) &&
    !(edit.op === 'remove' && silent.get(lane)?.has(bar)) &&
    bars.slice(Math.max(0, bar - 2), bar + 1).some(({ anchored }) => anchored);
  const confidenceOf = (dispute: Dispute, times = 1): number =>
    Math.min(withOddsTimes(dispute.probability, odds * times), isHeld(dispute) ? 1 : ON_DOUBTFUL_CLOCK);
  const setting = { bars, fifths: fifthsOf(record) };

  const about = (own: readonly Dispute[]): Pick<Correction, 'lane' | 'firstBar' | 'lastBar' | 'seconds' | 'edits'> => ({
    lane: laneIdOf(own[0].lane),
    firstBar: own[0].bar,
    lastBar: own[own.length - 1].bar,
    seconds: own[0].seconds,
    edits: own.map(({ edit }) => edit),
  });
  const all: Correction[] = [
    ...form.map(({ explains: _, ...correction }) => correction),
    ...keys,
    ...patterns.map((pattern): Correction => {
      const own = about(pattern.disputes);
      return {
        kind: 'pattern',
        ...own,
        where: barsRange(bars, own.firstBar, own.lastBar),
        what: patternWords(pattern, setting),
        confidence: median(pattern.disputes.map((dispute) => confidenceOf(dispute, PATTERN_ODDS))),
      };
    }),
    ...scattered.map(
      (dispute): Correction => ({
        kind: 'note',
        ...about([dispute]),
        where: positionLabel(bars[dispute.bar - 1], dispute.edit.quarter),
        what: noteWords(dispute, setting),
        confidence: confidenceOf(dispute),
      }),
    ),
  ];
  return all
    .map((own) => ({ ...own, confidence: rounded(Math.min(own.confidence, isOfSong ? 1 : ON_DOUBTFUL_CLOCK), 2) }))
    .sort((a, b) => a.seconds - b.seconds);
}
