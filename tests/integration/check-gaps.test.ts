// Where score and audio part: a bar or a rest that the score lacks, a dropout, or a part that is on another stem.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { songsOf } from '../../bench/trials/corpus.js';
import { withBarTimes } from '../../bench/trials/faults.js';
import { allTakes } from '../../bench/trials/takes.js';
import { render, SAMPLE_RATE, wavFile } from '../../scripts/synth/render.js';
import { check } from '../../src/check/check.js';
import { disputeTally } from '../../src/words.js';
import { needShared } from '../support/needs.js';
import { barsOf, checked, drumBar, lineBar, songOf, takeOf } from '../support/takes.js';

test.for([
  ['kits/2-077-hard-rock', 'stem'],
  ['kits/2-096-funk', 'stem'],
  ['rhythm/03-jazz2-110-bb', 'clean'],
])('a second bar that is cut from %s is named, or lies in the range given', async ([song, name], context) => {
  needShared(context, 'corpus/songs');
  const takes = allTakes(await songsOf('drums'), await songsOf('chorales'));
  const { score, files } = takes.find((take) => take.song === song && take.name === name)!;
  const { gaps } = await checked(withBarTimes(score, 2, 0), { [files[0].split('/').at(-1)!]: readFileSync(files[0]) });
  const [first, last] = gaps[0].between ?? [gaps[0].bar, gaps[0].bar];
  expect([gaps[0].kind, first <= 2, last >= 2, last - first <= 3]).toEqual(['missing', true, true, true]);
});

test('the range of a bar that is cut from a steady groove holds its true place', async (context) => {
  const folder = needShared(context, 'corpus/drums/speedmetal');
  const { gaps } = await check({ score: join(folder, 'cut.mid'), audio: [join(folder, 'stem.flac')] });
  expect(gaps).toMatchObject([
    { kind: 'missing', between: [expect.toSatisfy((first) => first <= 8), expect.any(Number)] },
  ]);
});

const line = barsOf(14, lineBar);
const score = songOf({ Piano: line });

test("a bar's rest that a line without drums lacks is named", async () => {
  const rested = songOf({ Piano: line.toSpliced(6, 0, { quarters: 4, notes: [] }) });
  const audio = { 'piano.wav': takeOf(rested).wav };
  expect((await checked(rested, audio)).verdict).toBe('supported');
  const { verdict, reasons } = await checked(score, audio);
  expect([verdict, reasons[0]]).toEqual(['inconclusive', expect.stringMatching(/4 beats more .* at bar [67]/)]);
});

test('a bar of wrong notes in the middle is not called missing from the recording', async () => {
  const wrong = {
    quarters: 4,
    notes: [0, 1, 2, 3].map((quarter) => ({ quarter, quarters: 1, pitch: 73, velocity: 95 })),
  };
  const { reasons } = await checked(songOf({ Piano: line.with(6, wrong) }), { 'piano.wav': takeOf(score).wav });
  expect(reasons[0]).toMatch(/notes of bar 7 are/);
});

describe('dead silence', () => {
  const { samples, barSeconds } = takeOf(score);
  const silenced = (bars: number[], fromSeconds: number, seconds: number) => {
    const cut = samples.slice();
    for (const bar of bars) {
      const from = (barSeconds[bar - 1] + fromSeconds) * SAMPLE_RATE;
      cut.fill(0, from, from + seconds * SAMPLE_RATE);
    }
    return { 'piano.wav': wavFile(cut) };
  };

  test('that cuts into the playing is a dropout, whose notes are not disputed', async () => {
    const { verdict, reasons, totals, lanes } = await checked(score, silenced([7], 0.2, 2.1));
    expect([verdict, totals.disputed]).toEqual(['inconclusive', 0]);
    expect(reasons[0]).toMatch(/drops out over \d notes, in bars? 7/);
    expect(lanes[0].notes).toContainEqual(expect.objectContaining({ bar: 7, status: 'unclear', cause: 'dropout' }));
  });

  test('that comes in every other bar is a gate, and the notes written in it are disputed', async () => {
    const { totals, lanes } = await checked(score, silenced([1, 3, 5, 7, 9, 11, 13], 0.4, 1.3));
    expect(totals.absent).toBeGreaterThan(6);
    expect(lanes[0].notes.filter(({ cause }) => cause === 'dropout')).toEqual([]);
  });
});

describe('two guitars', () => {
  const guitars = { 'Lead Guitar': line, 'Rhythm Guitar': barsOf(14, lineBar, 50) };
  const band = songOf({ ...guitars, Drums: barsOf(14, drumBar) });
  const { tracks, endSeconds } = takeOf(band);
  const [lead, rhythm, drums] = tracks.map((track) => wavFile(render([track], endSeconds + 1)));
  const [named, swapped] = [
    { 'lead.wav': lead, 'rhythm.wav': rhythm },
    { 'lead.wav': rhythm, 'rhythm.wav': lead },
  ];

  test("on each other's stems in a band are told so, and nothing is disputed", async () => {
    expect((await checked(band, { ...named, 'drums.wav': drums })).verdict).toBe('supported');
    const { verdict, lanes, totals } = await checked(band, { ...swapped, 'drums.wav': drums });
    expect([verdict, totals.disputed]).toEqual(['inconclusive', 0]);
    expect(lanes[0].reasons[0]).toMatch(/heard on the rhythm stem.*--stem/);
  });

  test("on each other's stems, with nothing else to set the clock, are not refuted", async () => {
    const { verdict, reasons } = await checked(songOf(guitars), swapped);
    expect([verdict, reasons[0]]).toEqual(['inconclusive', expect.stringMatching(/each other's stems.*--stem/)]);
  });

  test('of which one is on neither stem are refuted', async () => {
    const wrong = songOf({ ...guitars, 'Lead Guitar': barsOf(14, lineBar, 90) });
    expect((await checked(wrong, named)).verdict).toBe('refuted');
  });
});

test('more disputes than written notes are not put as a share of them', () => {
  expect(disputeTally({ disputed: 3, judged: 256 })).toBe('3 disputes in 256 written notes');
  expect(disputeTally({ disputed: 272, judged: 256 })).toMatch(/^272 disputes \(in 256 written notes and the playing/);
});
