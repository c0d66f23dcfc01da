// Faults that recur through a lane, so that each note looks like its fellows. Only the lane as a whole shows them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rendered, songsOf } from '../../bench/trials/corpus.js';
import { edited, relabelled } from '../../bench/trials/faults.js';
import {
  inLead,
  resized,
  restruck,
  tied,
  withBarRaised,
  withDrumMoved,
  withLateStrokes,
  withMutedStrokes,
  withoutBackbeat,
  withoutCymbalsOn,
  withPedalOnSnares,
  withPitchDoubled,
  withPitchWrong,
} from '../../bench/trials/note-faults.js';
import { allTakes } from '../../bench/trials/takes.js';
import { perform } from '../../scripts/synth/perform.js';
import { render, wavFile } from '../../scripts/synth/render.js';
import { correctionsOf } from '../../src/disputes/disputes.js';
import { needProgram, needShared } from '../support/needs.js';
import { scratch } from '../support/run.js';
import { barsOf, checked, drumBar, songOf } from '../support/takes.js';

async function realTake(context, song: string, name: string) {
  needShared(context, 'corpus/songs');
  const takes = allTakes(await songsOf('drums'), await songsOf('chorales'));
  const { score, files } = takes.find((take) => take.song === song && take.name === name)!;
  return { score, file: files[0] };
}
const audioOf = (file: string) => ({ [file.split('/').at(-1)!]: readFileSync(file) });
const each = (edit) => (score) => edited(score, edit);

test.for([
  [
    'no cymbal on the kick',
    'drums/hendrix',
    'stem',
    each((notes) => withoutCymbalsOn(notes, 'kick')),
    /on \d+ strokes where it is not written/,
  ],
  [
    'no cymbal on the snare',
    'drums/hendrix',
    'stem',
    each((notes) => withoutCymbalsOn(notes, 'snare')),
    /on \d+ strokes where it is not written/,
  ],
  [
    'its open hats closed',
    'kits/2-046-rock',
    'stem',
    (score) => relabelled(score, { 46: 42 }),
    /ring on like an open hat/,
  ],
  ['a pedal hat on every snare', 'kits/1-044-rock', 'stem', each(withPedalOnSnares), /hidden by other drums/],
  [
    'its ride passage on the hat',
    'kits/2-078-hard-rock',
    'stem',
    (score) => relabelled(score, { 51: 42 }),
    /sound more like a ride/,
  ],
  [
    'no hat on the snare, where it is faint',
    'kits/1-042-rock',
    'stem',
    each((notes) => withoutCymbalsOn(notes, 'snare')),
    /strokes where it is not written/,
  ],
  ['a pedal hat beside an open one', 'kits/2-140-grunge', 'stem', each(withPedalOnSnares), /hidden by other drums/],
  [
    'its few open hats closed',
    'kits/2-136-disco',
    'stem',
    (score) => relabelled(score, { 46: 42 }),
    /like an open hat/,
  ],
  [
    'four bars of its solo left out',
    'band/00-rock1-130-a',
    'mix',
    (score) => inLead(score, (notes) => notes.filter(({ bar }) => bar < 5 || bar > 8)),
    /Lead Guitar: .* while it rests, in bars [56]–8/,
  ],
  [
    "its solo's repeats tied",
    'band/00-rock2-142-d',
    'mix',
    (score) => inLead(score, tied),
    /Lead Guitar: .*struck again/,
  ],
  [
    'a bar of its solo an octave up',
    'band/00-rock1-130-a',
    'mix',
    (score) => inLead(score, (notes) => withBarRaised(notes, 6, 12)),
    /Lead Guitar: .*an octave lower .* in bar 6/,
  ],
  [
    'an octave added to one note of a riff',
    'lead/00-bn1-147-gb',
    'amp',
    each((notes) => withPitchDoubled(notes, 46, 12)),
    /notes on B♭3 are hardly heard to start/,
  ],
  [
    'an octave added to a repeated note',
    'lead/00-rock3-148-c',
    'clean',
    each((notes) => withPitchDoubled(notes, 72, 12)),
    /notes on C6 are hardly heard to start/,
  ],
  [
    'a string left out of a chord',
    'rhythm/03-jazz2-110-bb',
    'clean',
    each((notes) => withPitchWrong(notes, 70)),
    /B♭4 seems to sound on \d+ strokes where it is not written/,
  ],
  ['its open hats late', 'drums/speedmetal', 'stem', each((notes) => withDrumMoved(notes, 46, 0.25)), /wrong place/],
  ['its crashes late', 'kits/2-079-hard-rock', 'stem', each((notes) => withDrumMoved(notes, 49, 0.25)), /wrong place/],
  ["one bar's backbeat left out", 'drums/rock', 'stem', each(withoutBackbeat), /snare: Many of its notes in bar 3/],
  ['held notes as eighths', 'rhythm/00-rock1-130-a', 'amp', each((notes) => restruck(notes, 0.5)), /not struck again/],
  ['notes a sixteenth late', 'rhythm/00-rock1-130-a', 'amp', each(withLateStrokes), /rhythm may be written wrong/],
  ['doubled lengths', 'rhythm/00-rock1-130-a', 'amp', each((notes) => resized(notes, 2)), /written too long/],
  ['sung notes a sixteenth late', 'voice/21437', 'stem', each(withLateStrokes), /rhythm may be written wrong/],
  ['muted notes added', 'rhythm/00-rock1-130-a', 'amp', each(withMutedStrokes), /muted notes have no stroke/],
  [
    'plain notes as rolls',
    'rhythm/00-rock1-130-a',
    'amp',
    each((notes) => notes.map((note) => ({ ...note, roll: true }))),
    /struck only once/,
  ],
] as const)('a real take with %s is inconclusive, and is told why', async ([, song, name, spoil, reason], context) => {
  const { score, file } = await realTake(context, song, name);
  expect((await checked(score, audioOf(file))).verdict).toBe('supported');
  const { verdict, reasons, lanes } = await checked(spoil(score), audioOf(file));
  expect(verdict).toBe('inconclusive');
  expect([...reasons, ...lanes.flatMap((lane) => lane.reasons)]).toContainEqual(expect.stringMatching(reason));
});

test("a delay pedal's repeats are named, and are no disputes", async (context) => {
  needProgram(context, 'ffmpeg');
  const { score, file } = await realTake(context, 'rhythm/03-jazz2-110-bb', 'clean');
  const delayed = rendered(join(scratch(), 'guitar.wav'), '-i', file, '-af', 'aecho=1:0.8:380:0.35');
  const { verdict, reasons, totals } = await checked(score, audioOf(delayed));
  expect([verdict, reasons[0]]).toEqual(['inconclusive', expect.stringMatching(/more quietly, 3[6-9]0 ms later/)]);
  expect(totals.unwritten).toBeLessThan(4);
});

test.for([
  ['a crash', 49, /sound more like a ride/],
  ['a cowbell', 56, /ride: \d+ strokes sound like this drum/],
] as const)('on a stem of all the cymbals, a ride is not %s', async ([, pitch, reason]) => {
  const RIDE = 51;
  const score = relabelled(songOf({ Drums: barsOf(20, drumBar) }), { 42: RIDE });
  const { tracks, endSeconds } = perform(score, { seed: 1, introSeconds: 1, drift: 0.02, timingMs: 4 });
  const stemOf = (drum: number) =>
    wavFile(render([{ ...tracks[0], notes: tracks[0].notes.filter((note) => note.pitch === drum) }], endSeconds + 1));
  const stems = { 'kick.wav': stemOf(36), 'snare.wav': stemOf(38), 'cymbals.wav': stemOf(RIDE) };
  expect((await checked(score, stems)).verdict).toBe('supported');
  const { verdict, reasons } = await checked(relabelled(score, { [RIDE]: pitch }), stems);
  expect(verdict).not.toBe('supported');
  expect(reasons).toContainEqual(expect.stringMatching(reason));
});

test('real hats that are written as a tambourine are to be renamed by ear, and not removed', async (context) => {
  const { score, file } = await realTake(context, 'drums/hendrix', 'stem');
  const corrections = correctionsOf(await checked(relabelled(score, { 42: 54 }), audioOf(file)));
  const edits = corrections.flatMap((own) => own.edits.map((edit) => ({ ...edit, isSure: own.confidence >= 0.9 })));
  expect(edits.length).toBeGreaterThan(8);
  for (const edit of edits) expect(edit).toMatchObject({ op: 'repitch', pitch: 54, to: 42, isSure: false });
});
