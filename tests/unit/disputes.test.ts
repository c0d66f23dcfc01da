import { describe, expect, test } from 'vitest';
import { correctionsOf } from '../../src/disputes/disputes.js';
import { selected } from '../../src/disputes/select.js';
import type { CheckRecord } from '../../src/evidence/check-record.js';
import { ABSENT, decided, HEARD, type Made, onTime, strayAt, UNCLEAR, withPresence } from '../support/measured.js';

const recordOf = (made: Made, version = 2) => ({ id: 'ev-test', method: { version }, ...decided(made) }) as CheckRecord;
const linesOf = (made: Made) => correctionsOf(recordOf(made)).map(({ where, what }) => `${where}: ${what}`);
const steady = { written: 400, notesPerBar: 16 };

describe('a pattern', () => {
  const inBars = (first: number, last: number, inside = ABSENT) => ({
    lanes: [steady, { hear: (bar: number) => (bar === 7 ? inside : bar >= first && bar <= last ? ABSENT : HEARD) }],
  });

  test('is one correction, with an edit for each note', () => {
    const [pattern, ...rest] = correctionsOf(recordOf(inBars(5, 12)));
    expect(rest).toEqual([]);
    expect(pattern).toMatchObject({ kind: 'pattern', where: 'bars 5–12', what: 'its notes are not played (32 notes)' });
    expect(pattern.edits).toHaveLength(32);
    expect(pattern.confidence).toBeGreaterThan(0.9);
  });

  test('takes in the unclear notes within it, and never the heard ones', () => {
    const editsWith = (inside) => correctionsOf(recordOf(inBars(3, 20, inside))).flatMap(({ edits }) => edits);
    expect([editsWith(UNCLEAR).length, editsWith(HEARD).length]).toEqual([72, 68]);
  });

  test('of weak disputes is not sure, however long it is', () => {
    const hear = (bar: number) => (bar > 3 ? withPresence(0.4) : HEARD);
    const [{ kind, confidence }] = correctionsOf(recordOf({ lanes: [steady, { hear }] }));
    expect([kind, confidence < 0.9]).toEqual(['pattern', true]);
  });

  test('may be of unwritten notes on one beat', () => {
    expect(linesOf({ lanes: [{ unwritten: 6 }] })).toEqual([
      'bars 1–6: the notes on beat 1.5 are played, and not written (6 notes)',
    ]);
  });

  test('is not made of faults that lie far apart', () => {
    expect(linesOf({ lanes: [{ odd: [4, ABSENT], stride: 23 }] })).toHaveLength(4);
  });

  test('runs through a first bar that it makes seem unplayed', () => {
    const record = recordOf({ lanes: [{ written: 50, notesPerBar: 2 }, { hear: () => ABSENT }] });
    const gaps = [{ kind: 'extra', bar: 1, bars: 1, seconds: 10, certain: false }] as CheckRecord['gaps'];
    expect(correctionsOf({ ...record, gaps }).filter(({ lane }) => lane)).toMatchObject([{ where: 'bars 1–25' }]);
  });

  test('is cut to the bars that are asked for', () => {
    const record = recordOf(inBars(5, 12));
    const within = (first: number, last: number) => selected(correctionsOf(record), record, { bars: { first, last } });
    expect([within(11, 14)[0].edits.length, within(13, 14).length]).toEqual([8, 0]);
  });
});

describe('a confidence', () => {
  const first = (made: Made, version?: number) => correctionsOf(recordOf(made, version))[0].confidence;
  const doubt = withPresence(0.07);

  test('is lower in a tab that is otherwise right', () => {
    expect(first({ lanes: [{ odd: [10, doubt], stride: 9 }] })).toBeGreaterThanOrEqual(0.9);
    expect(first({ lanes: [{ odd: [1, doubt] }] })).toBeLessThan(0.9);
  });

  test('is not lower for few sure disputes where the audio leaves few notes beyond doubt', () => {
    const among = (presence: number) =>
      first({ lanes: [{ odd: [3, doubt], stride: 9, hear: () => withPresence(presence) }] });
    expect(among(0.97)).toBeGreaterThanOrEqual(0.9);
    expect(among(1)).toBeLessThan(0.9);
  });

  test.for([
    ['the controls fail', { control: 'failed', lanes: [{ odd: [8, ABSENT] }] }],
    ['half of the notes are disputed', { lanes: [{ odd: [45, ABSENT], stride: 37 }] }],
  ] as const)('is never sure when %s', ([, made]) => {
    const all = correctionsOf(recordOf(made as Made)).map(({ confidence }) => confidence);
    expect(all.length).toBeGreaterThan(3);
    expect(Math.max(...all)).toBeLessThanOrEqual(0.5);
  });

  test.for([1, 12])('is never sure that a pitched track is not played from bar %i on', (from) => {
    const hear = (bar: number) => (bar < from ? HEARD : withPresence(0.001));
    const all = correctionsOf(recordOf({ lanes: [steady, { track: 'Guitar', hear }] }));
    expect(all).toMatchObject([{ kind: 'pattern', confidence: 0.5 }]);
  });

  test('is never sure in a record of method 1, whose presence was no probability', () => {
    expect(first({ lanes: [{ odd: [8, ABSENT] }] }, 1)).toBeLessThanOrEqual(0.5);
  });
});

test('bars in which one drum is padded are not to be deleted', () => {
  const padded = { ...steady, hear: (bar: number) => (bar > 1 ? withPresence(0.3) : HEARD) };
  const record = recordOf({ lanes: [{}, padded] });
  expect(record.gaps).toEqual([]);
  expect(correctionsOf(record)).toMatchObject([{ kind: 'pattern', where: 'bars 2–25' }]);
  const gaps = [{ kind: 'extra', bar: 2, bars: 24, seconds: 2, certain: false }] as CheckRecord['gaps'];
  expect(correctionsOf({ ...record, gaps })).toMatchObject([{ kind: 'pattern', where: 'bars 2–25' }]);
});

test('a note and the stroke that it moved to are one correction', () => {
  const instead = { ...strayAt(onTime(1) + 0.25), isMoved: true };
  const record = recordOf({ lanes: [{ odd: [1, { ...ABSENT, instead }], strays: [instead] }] });
  expect(correctionsOf(record)).toMatchObject([
    { what: 'played at bar 1 beat 1.5', edits: [{ op: 'move', quarter: 0, to: 0.5 }] },
  ]);
});
