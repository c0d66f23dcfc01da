import { describe, expect, test } from 'vitest';
import { clockOf } from '../../src/check/clock/clock.js';
import { gradeControls } from '../../src/check/controls.js';
import { type FoundGap, findGaps } from '../../src/check/gaps.js';
import type { LaneHearing, NoteHearing } from '../../src/check/hearing.js';
import { judgedLane } from '../../src/check/lane-verdict.js';
import type { Heard } from '../../src/check/listen.js';
import { timedLane } from '../../src/check/timed.js';
import { decide, type Measurements } from '../../src/check/verdict.js';
import type { Control } from '../../src/evidence/check-record.js';
import type { Bar } from '../../src/score/ir.js';
import { range } from '../../src/stats.js';

const barsOf = (count: number): Bar[] =>
  range(count).map((i) => ({ number: i + 1, written: i + 1, quarter: 4 * i, quarters: 4, meter: [4, 4] }));
const snareAt = (quarter: number) => ({
  bar: 1 + Math.floor(quarter / 4),
  quarter,
  quarters: 0.25,
  pitch: 38,
  velocity: 90,
});

const HEARD = { status: 'heard', presence: 0.95 } as const;
const ABSENT = { status: 'absent', presence: 0.05 } as const;
const LIKELY_ABSENT = { status: 'absent', presence: 0.3 } as const;
const UNCLEAR = { status: 'unclear', presence: 0.5 } as const;
const NO_WORDS = { strays: [], doubts: [], faults: [], remarks: [] };

interface Snare extends Partial<Pick<LaneHearing, 'chance' | 'doubts' | 'faults' | 'remarks'>> {
  written?: number;
  /** So many of the notes are heard as this. They lie `stride` notes apart. */
  odd?: [number, NoteHearing];
  stride?: number;
  unwritten?: number;
  gapSeconds?: number;
  lateMs?: (note: number) => number;
  clockHolds?: boolean;
}

/** A lane of quarter notes, judged. */
function snare(given: Snare = {}) {
  const { written = 100, odd = [0, HEARD], stride = 7, unwritten = 0, gapSeconds = 0.5, lateMs = () => 0 } = given;
  const notes = range(written).map((i) => ({ ...snareAt(i), seconds: i * gapSeconds, endSeconds: 0, placed: true }));
  const odds = new Set(range(odd[0]).map((i) => (i * stride) % written));
  const heard = notes.map(({ seconds }, i) =>
    odds.has(i) ? odd[1] : { ...HEARD, onsetSeconds: seconds + lateMs(i) / 1000 },
  );
  const strays = range(unwritten).map((i) => ({
    bar: i + 1,
    quarter: 4 * i + 0.5,
    seconds: (4 * i + 0.5) * gapSeconds,
    presence: 0.9,
  }));
  const id = { track: 'Drums', midi: 38 };
  const hearing = { ...id, ...NO_WORDS, ...given, notes: heard };
  return judgedLane({ ...id, notes, judged: true }, hearing, strays, [1], given.clockHolds ?? true);
}

describe('a control', () => {
  const take = { match: 0.8, chance: 0.2 };

  test.for([
    ['shuffled', 0.5, 0.2, 'passed'],
    ['shuffled', 0.56, 0.2, 'failed'],
    ['jittered', 0.56, 0.2, 'failed'],
    ['recording', 0.5, 0.2, 'passed'],
    ['recording', 0.56, 0.2, 'no-power'],
    ['shifted', 0.8, 0.2, 'no-power'],
    ['shifted', 0.9, 0.2, 'failed'],
    ['recording', 0.9, 0.2, 'failed'],
    // A sparser recording has the higher ratio without matching any more.
    ['recording', 0.6, 0.1, 'no-power'],
  ] as const)(
    '%s, matching %f by a chance of %f against a take of 0.8 by 0.2: %s',
    ([kind, match, chance, outcome]) => {
      expect(gradeControls(take, [{ kind, label: kind, fit: { match, chance } }])).toMatchObject([{ kind, outcome }]);
    },
  );

  test('never shows the floor for a separation just under it', () => {
    const tried = [{ kind: 'shuffled', label: '', fit: { match: 0.532, chance: 0.2 } }];
    expect(gradeControls(take, tried)).toMatchObject([{ separation: 1.49, outcome: 'failed' }]);
  });

  test('is not beaten by silence, or by a fit that is no number', () => {
    const tried = [{ kind: 'shuffled', label: '', fit: { match: 0, chance: 0 } }];
    expect(gradeControls({ match: 0, chance: 0 }, tried)).toMatchObject([{ separation: 1, outcome: 'failed' }]);
    expect(gradeControls({ match: Number.NaN, chance: 0 }, tried)).toMatchObject([{ outcome: 'failed' }]);
  });
});

describe('a lane', () => {
  test.for<[string, string | undefined, Snare]>([
    ['all heard', 'supported', {}],
    ['a tenth disputed', 'supported', { odd: [5, ABSENT], unwritten: 5 }],
    ['just over a tenth disputed', 'inconclusive', { odd: [5, ABSENT], unwritten: 6 }],
    ['a fifth surely absent', 'refuted', { odd: [20, ABSENT] }],
    ['a fifth more played', 'refuted', { unwritten: 20 }],
    ['a half only likely absent', 'inconclusive', { odd: [50, LIKELY_ABSENT] }],
    ['a fifth unclear', 'supported', { odd: [20, UNCLEAR] }],
    ['just over a fifth unclear', 'inconclusive', { odd: [21, UNCLEAR] }],
    ['12 notes, one absent', 'supported', { written: 12, odd: [1, ABSENT] }],
    ['12 notes, two absent', 'inconclusive', { written: 12, odd: [2, ABSENT] }],
    ['11 notes', undefined, { written: 11 }],
    ['no notes, and much playing', 'refuted', { written: 0, unwritten: 12 }],
    ['every note 50 ms early', 'inconclusive', { lateMs: () => -50 }],
    ['a clock that failed', 'inconclusive', { clockHolds: false }],
    ['a doubt', 'inconclusive', { doubts: ['Only bleed.'] }],
    ['a fault', 'refuted', { faults: ['An octave off.'] }],
    ['a remark', 'supported', { remarks: ['One instrument.'] }],
  ])('with %s is %s', ([, verdict, given]) => {
    const lane = snare(given);
    expect(lane.verdict).toBe(verdict);
    if (verdict && verdict !== 'supported') expect(lane.reasons).not.toEqual([]);
  });

  test('has the residuals of its heard notes, negative when early', () => {
    expect(snare({ lateMs: (i) => [-15, -10, -5, 0, 30][i % 5] }).residualMs).toEqual({ median: -5, iqr: 10, mad: 5 });
    expect(snare({ odd: [100, ABSENT] }).residualMs).toBeNull();
  });

  test('counts both directions, and the share of time near a hit', () => {
    expect(snare({ odd: [2, ABSENT], unwritten: 3 }).density).toEqual({
      written: 100,
      detected: 101,
      matched: 98,
      chance: expect.closeTo(0.22, 1),
      guards: [],
    });
  });

  test.for<[Snare, string | undefined]>([
    [{ chance: 0.7 }, undefined],
    [{ chance: 0.8 }, 'It matches 100 % where chance gives 80 %.'],
    [{ gapSeconds: 0.1 }, undefined],
    [{ gapSeconds: 0.04 }, 'It matches 100 % where chance gives 100 %.'],
    [{ odd: [86, UNCLEAR] }, 'Only 14 of its 100 notes were found.'],
  ])('is guarded against density (%j)', ([given, guard]) => {
    const { density, verdict } = snare(given);
    expect(density.guards).toEqual(guard ? [guard] : []);
    expect(verdict).toBe(guard ? 'inconclusive' : 'supported');
  });
});

describe('a record', () => {
  const control = (outcome: Control['outcome']) => [
    { kind: 'shuffled', label: 'a shuffle', ratio: 2, separation: 1.2, outcome },
  ];
  const gap = (kind: FoundGap['kind'], certain: boolean) => [
    { kind, bar: 7, bars: 1, seconds: 12, certain, span: { from: 12, to: 14 } },
  ];
  const lanes = (...given: Snare[]) => given.map(snare);
  const clean = { bars: barsOf(250), lanes: lanes({}), controls: control('passed'), gaps: [], unseen: 0, doubts: [] };

  test.for<[string, string, Partial<Measurements>, RegExp]>([
    ['nothing wrong', 'supported', {}, /^0 notes of 100 are disputed/],
    ['4 % disputed', 'supported', { lanes: lanes({ odd: [4, ABSENT] }) }, /^4 notes of 100 are disputed/],
    ['5 % disputed', 'inconclusive', { lanes: lanes({ odd: [5, ABSENT] }) }, /the limit is 4 %/],
    ['9 % surely disputed', 'refuted', { lanes: lanes({ odd: [9, ABSENT] }) }, /the limit is 4 %/],
    ['9 % likely disputed', 'inconclusive', { lanes: lanes({ odd: [9, LIKELY_ABSENT] }) }, /the limit is 4 %/],
    ['a small lane of absent notes', 'refuted', { lanes: lanes({}, { written: 11, odd: [11, ABSENT] }) }, /limit/],
    [
      'one refuted lane',
      'refuted',
      { lanes: lanes({ written: 1000 }, { written: 12, odd: [12, ABSENT] }) },
      /^Drums:snare/,
    ],
    ['one doubtful lane', 'inconclusive', { lanes: lanes({}, { doubts: ['Only bleed.'] }) }, /Only bleed/],
    ['a doubt of its own', 'inconclusive', { doubts: ['No bass track.'] }, /No bass track/],
    ['disputes that crowd one bar', 'inconclusive', { lanes: lanes({ odd: [3, ABSENT], stride: 1 }) }, /lie in bar 1,/],
    ['much that is unseen', 'inconclusive', { unseen: 10 }, /could take that past/],
    ['11 notes', 'inconclusive', { lanes: lanes({ written: 11 }) }, /too few/],
    ['no lanes', 'inconclusive', { lanes: [] }, /too few/],
    ['a control with no power', 'supported', { controls: control('no-power') }, /disputed/],
    ['a failed control', 'inconclusive', { controls: control('failed') }, /1.2 times .* a shuffle/],
    [
      'a failed control and a gap',
      'inconclusive',
      { controls: control('failed'), gaps: gap('extra', true) },
      /shuffle/,
    ],
    [
      'a failed control and half absent',
      'refuted',
      { controls: control('failed'), lanes: lanes({ odd: [50, ABSENT] }) },
      /absent/,
    ],
    ['a bar that is not played', 'refuted', { gaps: gap('extra', true) }, /does not play bar 7/],
    ['a bar that is not shown', 'inconclusive', { gaps: gap('extra', false) }, /Nothing in the audio shows bar 7/],
    ['a bar that is not written', 'refuted', { gaps: gap('missing', true) }, /0:12.0, at or before bar 7/],
    ['a bar that may not be written', 'inconclusive', { gaps: gap('missing', false) }, /before bar 7/],
  ])('with %s is %s', ([, verdict, measured, reason]) => {
    expect(decide({ ...clean, ...measured })).toEqual({
      verdict,
      reasons: expect.arrayContaining([expect.stringMatching(reason)]),
    });
  });
});

describe('gaps', () => {
  const bars = barsOf(8);
  interface Playing {
    /** Where each bar of 2 s starts. By default they follow each other from 10 s. */
    startOf?: (bar: number) => number | undefined;
    hear?: (bar: number) => NoteHearing;
    strays?: LaneHearing['strays'];
    emptyBar?: number;
    allJudged?: boolean;
  }
  const onTime = (bar: number) => 8 + 2 * bar;
  const eighths = (from: number, presence = 0.9) => range(8).map((i) => ({ seconds: from + i / 4, presence }));

  function gapsOf({ startOf = onTime, hear = () => HEARD, strays = [], emptyBar, allJudged = true }: Playing) {
    const beats = bars.map(({ number: bar, quarter, quarters }) => {
      const from = startOf(bar);
      return {
        bar,
        quarter,
        quarters,
        writtenSeconds: 2,
        hasDrums: true,
        span: from ? { from, to: from + 2 } : undefined,
      };
    });
    const clock = clockOf({ bars, tempos: [{ quarter: 0, bpm: 120 }] }, beats);
    const written = range(64)
      .map((i) => snareAt(i / 2))
      .filter(({ bar }) => bar !== emptyBar);
    const lane = timedLane({ track: 'Drums', midi: 38, notes: written }, clock, 60, true);
    const notes = lane.notes.map(({ bar, placed }) => (placed ? hear(bar) : UNCLEAR));
    const heard = { lane, hearing: { ...lane, ...NO_WORDS, notes, strays } } as unknown as Heard;
    return findGaps(bars, clock, [heard], allJudged).map(
      (gap) => `${gap.bars} ${gap.kind} at ${gap.bar}${gap.certain ? '' : '?'}`,
    );
  }
  const waiting = (bar: number) => onTime(bar) + (bar > 4 ? 2 : 0);

  test.for<[string, Playing, string[]]>([
    ['a song played as written', {}, []],
    [
      'two skipped bars',
      { startOf: (bar) => (bar < 4 ? onTime(bar) : bar > 5 ? onTime(bar - 2) : undefined) },
      ['2 extra at 4'],
    ],
    ['audio that ends early', { startOf: (bar) => (bar < 6 ? onTime(bar) : undefined) }, ['3 extra at 6?']],
    ['a bar of absent notes', { hear: (bar) => (bar === 3 ? ABSENT : HEARD) }, ['1 extra at 3']],
    ['the same, in only one of the lanes', { hear: (bar) => (bar === 3 ? ABSENT : HEARD), allJudged: false }, []],
    ['a bar of unclear notes', { hear: (bar) => (bar === 3 ? UNCLEAR : HEARD) }, ['1 extra at 3?']],
    ['a silent pause, which is a rest that the score lacks', { startOf: waiting }, ['1 missing at 5?']],
    ['a pause full of playing', { startOf: waiting, strays: eighths(18) }, ['1 missing at 5']],
    ['a pause full of faint hits', { startOf: waiting, strays: eighths(18, 0.45) }, ['1 missing at 5?']],
    ['playing in a bar of rests', { emptyBar: 4, strays: eighths(16) }, ['1 missing at 4']],
    ['playing before the first bar', { strays: eighths(8) }, ['1 missing at 1']],
    ['playing after the last bar', { strays: [...eighths(26), ...eighths(28)] }, ['2 missing at 9']],
    ['lone hits in an intro', { strays: [1, 3.5, 6, 8.5].map((seconds) => ({ seconds, presence: 0.9 })) }, []],
  ])('in %s', ([, playing, gaps]) => {
    expect(gapsOf(playing)).toEqual(gaps);
  });
});
