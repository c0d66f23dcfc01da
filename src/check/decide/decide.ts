// The last stage: from what was measured to all that a record says. It is pure, and never touches audio.

import type { CheckRecord, PlacedBar } from '../../evidence/check-record.js';
import { EDGE_SECONDS, passesControls } from '../../evidence/terms.js';
import { type LaneId, laneIdOf, laneLabel } from '../../score/lanes.js';
import { barAt, endQuarter } from '../../score/time.js';
import { groupBy, rounded, shareOf } from '../../stats.js';
import { ratioOf } from '../align/controls.js';
import type { Heard } from '../judge/takes.js';
import { METHOD } from '../method.js';
import { placeBars } from './bars.js';
import { densityOf, residualsOf } from './density.js';
import type { Doubt } from './doubts.js';
import { dropoutsWithin, isNearDropout, withDropouts } from './dropouts.js';
import { findGaps, straysAgainst } from './gaps.js';
import { heldLanes } from './lacking.js';
import { lagOf } from './lag.js';
import { decideLane, type LaneCase } from './lane-verdict.js';
import { withoutCountIn, withoutTalk } from './lead-in.js';
import type { Measurements } from './measurements.js';
import { isUnwritten, judgedNote, quarterOf, statusOf, unwrittenNote } from './notes.js';
import { remarksOf } from './remarks.js';
import { decideRecord, totalsOf } from './verdict.js';

export type Decision = Omit<CheckRecord, 'format' | 'id' | 'kind' | 'inputs' | 'method' | 'request'>;

/** The bars in which most notes are heard. */
function heardBars(heard: readonly Heard[]): Set<number> {
  const notes = heard.flatMap(({ lane, hearing }) =>
    lane.notes.map(({ bar }, i) => ({ bar, status: statusOf(hearing.notes[i]) })),
  );
  const bars = [...groupBy(notes, ({ bar }) => bar)];
  return new Set(bars.filter(([, own]) => shareOf(own, ({ status }) => status === 'heard') >= 0.5).map(([bar]) => bar));
}

/** The clock is sure of a bar that is anchored, or that lies next to one. */
const isHeld = (bars: readonly PlacedBar[], bar: number): boolean =>
  bars.slice(Math.max(0, bar - 2), bar + 1).some(({ anchored }) => anchored);

function laneCase({ lane, hearing, input }: Heard, measured: Measurements, bars: readonly PlacedBar[]): LaneCase {
  const { timeline, alignment } = measured;
  const lateSeconds = alignment.offsets.find((offset) => offset.input === input)?.seconds ?? 0;
  const grid = { bars: timeline.bars, clock: alignment.clock, lateSeconds };
  const notes = lane.notes.map((note, i) => judgedNote(note, hearing.notes[i], grid));
  const strays = hearing.strays.map((stray) => unwrittenNote(stray, grid));
  const unwritten = strays.filter((_, i) => isUnwritten(lane, hearing.strays[i].presence));
  // What sounds like a drum that the score lacks may be one that it has, misheard.
  const mayBeMisheard =
    !notes.length && measured.heard.some((own) => own.hearing.findings.some(({ kind }) => kind === 'other-drum'));
  // Playing that the score has no bar for refutes as a gap or not at all.
  const isOnClock = (seconds: number): boolean =>
    alignment.clock.runs.some(
      ({ from, to }) => seconds - lateSeconds > from - EDGE_SECONDS && seconds - lateSeconds < to,
    );
  const isSure = (bar: number, seconds: number): boolean =>
    isHeld(bars, bar) && !isNearDropout(measured.dropouts, seconds);
  const kind = lane.midi === undefined ? 'pitched' : 'drums';
  const doubts = [
    ...notes.map(({ bar, status, seconds }, i): Doubt => {
      const { presence, causes } = hearing.notes[i];
      // On a kit that it has not met, the judge may be wrong about a whole drum at once.
      const isSuspect = causes.includes('other-sound') && 1 - presence < METHOD.notes.sure;
      return {
        bar,
        kind,
        probability: 1 - presence,
        isFirm: status === 'absent' && !isSuspect && isSure(bar, seconds),
      };
    }),
    ...strays.map(({ bar }, i): Doubt => {
      const { presence, seconds } = hearing.strays[i];
      return {
        bar,
        kind,
        probability: presence,
        isFirm: !mayBeMisheard && isSure(bar, seconds) && isOnClock(seconds),
      };
    }),
  ];
  const key = hearing.findings.find((finding) => finding.kind === 'transposed');
  return {
    lane: {
      ...laneIdOf(lane),
      audio: [input],
      residualMs: residualsOf(notes),
      density: densityOf(notes, unwritten, hearing.chance),
      ...(key && { transposed: { semitones: key.semitones, confidence: rounded(key.confidence, 2) } }),
      notes,
      unwritten,
    },
    findings: hearing.findings.map((finding) => ({
      ...finding,
      bars:
        'seconds' in finding
          ? finding.seconds.map((at) => barAt(timeline.bars, quarterOf(at, grid)).number)
          : finding.notes.map((i) => notes[i].bar),
    })),
    doubts,
    isAnchored: shareOf(notes, ({ bar }) => isHeld(bars, bar)) > 0.5,
  };
}

const notJudged = (lane: LaneId, reason: string): Decision['notJudged'][number] => ({
  ...laneIdOf(lane),
  reason,
});

export function decide(given: Measurements): Decision {
  const { heard, lacking, buried } = heldLanes(given.heard);
  const dropouts = dropoutsWithin(given.alignment.clock, given.dropouts, heard);
  const played = heard.map((own) => withDropouts(dropouts, withoutTalk(given.alignment, own)));
  const measured = { ...given, dropouts, heard: withoutCountIn(given.timeline.bars, given.alignment, played) };
  const { timeline, alignment, controls, unheld } = measured;
  const bars = placeBars(timeline.bars, alignment, heardBars(measured.heard));
  const gaps = findGaps(measured, bars);
  const clockHolds = passesControls(controls);
  const cases = straysAgainst(measured, gaps).map((heard) => laneCase(heard, measured, bars));
  const onClock = cases
    .map(({ lane }) => lane)
    .filter(({ audio }) => !alignment.offsets.some(({ input }) => audio.includes(input)));
  const all = cases.map(({ lane: { track, midi, audio, ...rest } }, i) => ({
    ...laneIdOf({ track, midi }),
    audio,
    ...decideLane(cases[i], timeline.bars, clockHolds, lagOf(cases[i].lane, onClock, timeline)),
    ...rest,
  }));
  const remarks = remarksOf(measured, bars);
  const objections = [
    ...all.flatMap((lane) => (lane.verdict ? [] : lane.reasons.map((reason) => `${laneLabel(lane)}: ${reason}`))),
    ...remarks.flatMap(({ text, objects }) => (objects ? [text] : [])),
    ...buried.map(
      (track) =>
        `The track "${track}" is not heard at all, but the other instruments may cover it. Give its stem, or name the lanes to judge with --lane.`,
    ),
  ];
  const whole = {
    bars: timeline.bars,
    lanes: all,
    doubts: cases.map(({ doubts }) => doubts),
    controls,
    gaps,
    objections,
  };
  const { verdict, reasons: found } = decideRecord(whole);
  const leading = remarks.flatMap(({ text, leads }) => (leads && found.includes(text) ? [text] : []));
  const reasons = [...new Set([...leading, ...found])];

  return {
    verdict,
    reasons,
    remarks: remarks.map(({ text }) => text).filter((text) => !reasons.includes(text)),
    totals: totalsOf(whole),
    fit: {
      match: rounded(alignment.fit.match, 3),
      chance: rounded(alignment.fit.chance, 3),
      ratio: rounded(ratioOf(alignment.fit), 2),
    },
    bars,
    endSeconds: rounded(alignment.clock.secondsAt(endQuarter(timeline.bars)), 3),
    gaps: gaps.map(({ kind, bar, bars: length, seconds, certain, between }) => ({
      kind,
      bar,
      bars: length,
      seconds,
      certain,
      ...(between && { between }),
    })),
    offsets: alignment.offsets.map(({ input, seconds }) => ({ input, seconds })),
    controls: [...controls],
    lanes: all.filter((lane) => lane.notes.length || lane.unwritten.length),
    notJudged: [
      ...unheld.map((lane) => notJudged(lane, 'It is in none of the audio files.')),
      ...lacking.map(({ lane }) => notJudged(lane, 'This instrument is not heard in the audio.')),
    ],
  };
}
