import { describe, expect, test } from 'vitest';
import { gradeControls } from '../../src/check/align/controls.js';
import { range } from '../../src/stats.js';
import {
  ABSENT,
  decided,
  HEARD,
  LIKELY_ABSENT,
  type Made,
  type MadeLane,
  onTime,
  strayAt,
  UNCLEAR,
  withPresence,
} from '../support/measured.js';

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

const laneOf = (made: MadeLane, rest: Made = {}) => decided({ lanes: [made, { written: 100 }], ...rest }).lanes[0];

describe('a note', () => {
  test.for([
    [withPresence(0.95), { status: 'heard', presence: 0.95 }],
    [withPresence(0.7), { status: 'unclear', presence: 0.7, cause: 'faint' }],
    [withPresence(0.7, 'masked', 'short'), { status: 'unclear', cause: 'masked' }],
    [withPresence(0.2, 'masked'), { status: 'absent', presence: 0.2, alternative: { op: 'remove', confidence: 0.8 } }],
    [withPresence(0.2, 'no-treble'), { status: 'unclear', presence: 0.2, cause: 'no-treble' }],
    [withPresence(0.99, 'other-sound'), { status: 'unclear', presence: 0.99, cause: 'other-sound' }],
    [withPresence(0.99, 'silent-stem'), { status: 'unclear', cause: 'silent-stem' }],
    [
      { ...ABSENT, instead: { ...strayAt(10, 0.9, 36), isMoved: false } },
      { heardInstead: 36, alternative: { op: 'repitch', to: 36, confidence: 0.9 } },
    ],
    [{ ...ABSENT, instead: { ...strayAt(10.26), isMoved: true } }, { alternative: { op: 'move', to: 0.5 } }],
  ] as const)('heard as %j is %j, and keeps its probability', ([hearing, note]) => {
    expect(laneOf({ odd: [1, hearing] }).notes[0]).toMatchObject({ ...note, presence: hearing.presence });
  });

  test.for([
    [10.13, 0.25],
    [10.17, 0.3333],
    [11.99, 4],
  ])('that is unwritten at %f s has its pitch, its length and the position %f', ([seconds, quarter]) => {
    const strays = [{ seconds, endSeconds: seconds + 0.52, pitch: 64, presence: 0.8, activation: 1 }];
    expect(laneOf({ track: 'Lead', strays }).unwritten).toEqual([
      { bar: quarter < 4 ? 1 : 2, seconds, quarter, quarters: 1, pitch: 64, presence: 0.8 },
    ]);
  });
});

describe('a lane', () => {
  test.for<[string, string | undefined, MadeLane, RegExp?]>([
    ['all heard', 'supported', {}],
    ['a tenth disputed', 'supported', { odd: [5, ABSENT], unwritten: 5 }],
    [
      'just over a tenth disputed',
      'inconclusive',
      { odd: [5, ABSENT], unwritten: 6 },
      /^5 of its 100 notes are not played, and 6 played notes are not written, in bars 1–6 and 8/,
    ],
    ['a fifth surely absent', 'refuted', { odd: [20, ABSENT] }, /^20 of its 100 notes/],
    ['a fifth more played', 'refuted', { unwritten: 20 }, /^20 played notes are not written, in bars 1–20/],
    ['a half only likely absent', 'inconclusive', { odd: [50, LIKELY_ABSENT] }, /^50 of its 100/],
    ['a fifth unclear', 'supported', { odd: [20, UNCLEAR] }],
    [
      'just over a fifth unclear',
      'inconclusive',
      { odd: [21, withPresence(0.8, 'masked')], stride: 1 },
      /in bars 1–6. The cause is a louder instrument/,
    ],
    ['12 notes, one absent', 'supported', { written: 12, odd: [1, ABSENT] }],
    ['12 notes, two absent', 'inconclusive', { written: 12, odd: [2, ABSENT] }, /^2 of its 12/],
    ['11 notes', undefined, { written: 11 }],
    [
      'no notes, and much playing',
      'refuted',
      { written: 0, unwritten: 12 },
      /played 12 times, in bars 1–12, and the score never/,
    ],
    ['every note 50 ms early', 'inconclusive', { lateMs: () => -50 }, /50 ms earlier/],
    [
      'hits of another drum',
      'inconclusive',
      { findings: [{ kind: 'other-drum', family: 'ride', notes: [0, 9] }] },
      /like a ride, in bars 1 and 3/,
    ],
    [
      'another key',
      'refuted',
      { findings: [{ kind: 'transposed', semitones: -12, isSure: true, notes: [] }] },
      /an octave lower/,
    ],
  ])('with %s is %s', ([, verdict, given, reason]) => {
    const lane = laneOf(given);
    expect(lane.verdict).toBe(verdict);
    expect(lane.reasons.slice(0, 1)).toEqual(reason ? [expect.stringMatching(reason)] : []);
  });

  test('on a clock that failed is inconclusive', () => {
    expect(laneOf({}, { control: 'failed' })).toMatchObject({
      verdict: 'inconclusive',
      reasons: [expect.stringMatching(/fits wrong audio about as well/)],
    });
  });

  test('has the residuals of its heard notes, negative when early', () => {
    expect(laneOf({ lateMs: (i) => [-15, -10, -5, 0, 30][i % 5] }).residualMs).toEqual({ median: -5, iqr: 10, mad: 5 });
    expect(laneOf({ odd: [100, ABSENT] }).residualMs).toBeNull();
  });

  test('counts both directions, and the share of time near a hit', () => {
    expect(laneOf({ odd: [2, ABSENT], unwritten: 3 }).density).toEqual({
      written: 100,
      detected: 101,
      matched: 98,
      chance: expect.closeTo(0.22, 1),
      guards: [],
    });
  });

  test.for<[MadeLane, string | undefined]>([
    [{ chance: 0.7 }, undefined],
    [
      { chance: 0.8 },
      'Its audio is too busy to tell: 100 % of its notes line up with a sound, but so would 80 % of random ones.',
    ],
    [{ notesPerBar: 20 }, undefined],
    [
      { notesPerBar: 50 },
      'Its audio is too busy to tell: 100 % of its notes line up with a sound, but so would 100 % of random ones.',
    ],
    [{ odd: [86, UNCLEAR] }, 'Only 14 of its 100 notes were found.'],
  ])('is guarded against density (%j)', ([given, guard]) => {
    const { density, verdict } = laneOf(given);
    expect(density.guards).toEqual(guard ? [guard] : []);
    expect(verdict).toBe(guard ? 'inconclusive' : 'supported');
  });
});

describe('a record', () => {
  const late = (isPadded: boolean) => ({ alignment: { offsets: [{ input: 1, seconds: 0.5, isPadded }] } });
  const bass = (isVoice: boolean) => ({ leftOut: [{ input: 2, isVoice, fromSeconds: 12 }] });

  test.for<[string, string, Made, RegExp]>([
    ['nothing wrong', 'supported', {}, /^No wrong or missing note was found/],
    ['3.5 % disputed', 'supported', { lanes: [{ written: 400, odd: [14, ABSENT] }] }, /^14 of 400/],
    [
      '4 % disputed, of too few notes to be sure',
      'inconclusive',
      { lanes: [{ written: 50, odd: [2, ABSENT] }] },
      /too much doubt for a score of/,
    ],
    ['5 % disputed', 'inconclusive', { lanes: [{ odd: [5, ABSENT] }] }, /may have at most 4 disputes \(4 %\)/],
    ['9 % surely disputed', 'refuted', { lanes: [{ odd: [9, ABSENT] }] }, /may have at most 4 disputes/],
    ['9 % likely disputed', 'inconclusive', { lanes: [{ odd: [9, LIKELY_ABSENT] }] }, /may have at most 4 disputes/],
    [
      'a small lane of absent notes',
      'refuted',
      { lanes: [{}, { written: 11, notesPerBar: 1, odd: [11, ABSENT] }] },
      /may have at most 4 disputes/,
    ],
    [
      'one refuted lane',
      'refuted',
      {
        lanes: [
          { written: 12, odd: [12, ABSENT] },
          { written: 1000, notesPerBar: 16 },
        ],
      },
      /^Drums:snare/,
    ],
    [
      'a small lane on a silent stem',
      'inconclusive',
      { lanes: [{ written: 4, findings: [{ kind: 'silent', notes: [0] }] }, {}] },
      /only bleed, .* bar 1/,
    ],
    [
      'disputes that crowd one bar',
      'inconclusive',
      { lanes: [{ notesPerBar: 8, odd: [3, ABSENT], stride: 1 }] },
      /^Many notes in bar 1 may be wrong/,
    ],
    [
      'one bar of one lane wrong',
      'inconclusive',
      {
        lanes: [
          { odd: [3, ABSENT], stride: 1 },
          { written: 400, notesPerBar: 16 },
        ],
      },
      /snare: Many of its notes in bar 1 /,
    ],
    [
      'many faint strays',
      'inconclusive',
      { lanes: [{ strays: range(25).map((i) => strayAt(onTime(i + 1) + 0.25, 0.3)) }] },
      /About 8 notes may be wrong.* bars 1–/,
    ],
    [
      'much doubt, spread thinly',
      'inconclusive',
      { lanes: [{ written: 400, hear: () => withPresence(0.95) }] },
      /About 20 notes may be wrong/,
    ],
    ['20 notes', 'inconclusive', { lanes: [{ written: 20 }] }, /too few/],
    ['no lanes', 'inconclusive', { lanes: [] }, /too few/],
    ['a control with no power', 'supported', { control: 'no-power' }, /too good to be chance/],
    ['a failed control', 'inconclusive', { control: 'failed' }, /hardly better than it fits a shuffle \(1.2×/],
    [
      'a failed control and a gap',
      'inconclusive',
      { control: 'failed', lanes: [{ hear: (bar) => (bar === 7 ? ABSENT : HEARD) }] },
      /shuffle/,
    ],
    [
      'a failed control and half absent',
      'refuted',
      { control: 'failed', lanes: [{ odd: [50, ABSENT] }] },
      /not played/,
    ],
    [
      'bars that could not be anchored',
      'inconclusive',
      { leadOf: () => 0, lanes: [{ odd: [100, ABSENT] }] },
      /Nothing in the audio shows bar 1 to bar 25/,
    ],
    [
      'a stem that no track explains',
      'inconclusive',
      bass(false),
      /The score has no track for the bass stem, which plays from 0:12.0/,
    ],
    [
      'a stem that is late, or written late',
      'inconclusive',
      late(false),
      /drums stem runs 0.50 s later .* in bars 1–25/,
    ],
  ])('with %s is %s', ([, verdict, made, reason]) => {
    expect(decided(made)).toMatchObject({ verdict, reasons: expect.arrayContaining([expect.stringMatching(reason)]) });
  });

  test.for<[Made, RegExp]>([
    [{}, /^Not judged: the meter, where the bar lines fall and dynamics/],
    [{ lanes: [{ midi: 41 }, { midi: 45 }] }, /Not always told apart: low floor tom and low tom/],
    [{ writtenBpm: 60 }, /played at about 120 bpm, and written at 60/],
    [bass(true), /The score has no track for the bass stem/],
    [{ ...bass(false), asksAll: false }, /The score has no track for the bass stem/],
    [late(true), /0.50 s later than the others, and was moved/],
    [{ alignment: { extent: { from: 5, to: 70 } } }, /Only 0:05.0 to 1:10.0 was judged/],
  ])('with %j is supported, and remarks on it', ([made, remark]) => {
    expect(decided(made)).toMatchObject({
      verdict: 'supported',
      remarks: expect.arrayContaining([expect.stringMatching(remark)]),
    });
  });

  test('expects as many wrong notes as its doubts add up to, in both directions', () => {
    const lanes = [
      { odd: [10, withPresence(0.8)], strays: [strayAt(10.25, 0.9), strayAt(20.25, 0.31)] } satisfies MadeLane,
    ];
    expect(decided({ lanes }).totals).toEqual({
      judged: 100,
      heard: 90,
      absent: 0,
      unclear: 10,
      unwritten: 1,
      disputed: 1,
      expectedWrong: 3.3,
    });
  });
});

describe('gaps', () => {
  const eighths = (from: number, presence?: number) => range(8).map((i) => strayAt(from + i / 4, presence));
  const waiting = (bar: number) => onTime(bar) + (bar > 4 ? 2 : 0);
  const third = (hearing: typeof HEARD) => ({ hear: (bar: number) => (bar === 3 ? hearing : HEARD) });
  const play = (lane: MadeLane, made: Made = {}) =>
    decided({ lanes: [{ written: 64, notesPerBar: 8, ...lane }], ...made });

  test.for<[string, MadeLane, Made, string[], string]>([
    ['a song played as written', {}, {}, [], 'supported'],
    [
      'two skipped bars',
      {},
      { startOf: (bar) => (bar < 4 ? onTime(bar) : bar > 5 ? onTime(bar - 2) : undefined) },
      ['2 extra at 4'],
      'refuted',
    ],
    [
      'audio that ends early',
      {},
      { startOf: (bar) => (bar < 6 ? onTime(bar) : undefined) },
      ['3 extra at 6'],
      'inconclusive',
    ],
    ['a bar of absent notes', third(ABSENT), {}, ['1 extra at 3'], 'refuted'],
    ['the same, in only one of the lanes', third(ABSENT), { judgesAll: false }, [], 'refuted'],
    ['a bar of unclear notes', third(UNCLEAR), {}, ['1 extra at 3'], 'inconclusive'],
    [
      'a silent pause, which is a rest that the score lacks',
      {},
      { startOf: waiting },
      ['1 missing at 5'],
      'inconclusive',
    ],
    ['a pause full of playing', { strays: eighths(18) }, { startOf: waiting }, ['1 missing at 5'], 'refuted'],
    [
      'a pause full of faint hits',
      { strays: eighths(18, 0.45) },
      { startOf: waiting },
      ['1 missing at 5'],
      'inconclusive',
    ],
    ['playing in a bar of rests', { emptyBar: 4, strays: eighths(16) }, {}, ['1 missing at 4'], 'refuted'],
    ['playing before the first bar', { strays: eighths(8) }, {}, ['1 missing at 1'], 'refuted'],
    ['playing after the last bar', { strays: [...eighths(26), ...eighths(28)] }, {}, ['2 missing at 9'], 'refuted'],
    ['playing long after the last bar', { strays: eighths(60) }, {}, ['1 missing at 9'], 'inconclusive'],
    ['lone hits in an intro', { strays: [1, 3.5, 6, 7.5].map((seconds) => strayAt(seconds)) }, {}, [], 'supported'],
    ['a count-in', { strays: range(8).map((i) => strayAt(6 + i / 2, 0.97, 42)) }, {}, [], 'supported'],
    [
      'a bar of kicks before the first',
      { strays: range(4).map((i) => strayAt(8 + i / 2, 0.97, 36)) },
      {},
      ['1 missing at 1'],
      'inconclusive',
    ],
  ])('in %s', ([, lane, made, gaps, verdict]) => {
    const record = play(lane, made);
    expect([record.gaps.map((gap) => `${gap.bars} ${gap.kind} at ${gap.bar}`), record.verdict]).toEqual([
      gaps,
      verdict,
    ]);
  });

  test('a missing bar among bars that are alike is given as a range', () => {
    const record = play({ strays: eighths(26) }, { alignment: { latitudes: [{ bar: 9, first: 3, last: 9 }] } });
    expect(record.gaps).toMatchObject([{ kind: 'missing', between: [3, 9] }]);
    expect(record.reasons[0]).toContain('from the start of bar 3 to the end');
  });
});

describe('a drum that lies a sixteenth from the others', () => {
  const withLastBar = (ms: number) => decided({ lanes: [{ lateMs: (i) => (i >= 96 ? ms : 0) }, {}] });

  test('withholds support, though each note is heard, and names the bar', () => {
    expect(withLastBar(-110)).toMatchObject({
      verdict: 'inconclusive',
      reasons: [expect.stringMatching(/snare: It is played 110 ms earlier than it is written, in bar 25/)],
    });
  });

  test('is not a drummer who pushes a little', () => expect(withLastBar(-40).verdict).toBe('supported'));
});
