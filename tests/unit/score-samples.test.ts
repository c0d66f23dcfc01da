import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backingTrack } from '../../src/score/backing-track.js';
import { scoreSchema } from '../../src/score/ir.js';
import { readScore } from '../../src/score/read.js';
import { endQuarter } from '../../src/score/time.js';
import { needShared } from '../support/needs.js';

test.for([
  ['guitar-pro/canon.gp5', 2995, 11],
  ['guitar-pro/fade-to-black.gp4', 2622, 0],
  ['guitar-pro/faulty.gp', 772, 135],
  ['songsterr/8.json', 1334, 1],
] as const)('%s has %i drum notes, %i of them ghosts', async ([file, count, ghosts], context) => {
  const { tracks } = await readScore(needShared(context, 'samples', file));
  const notes = tracks.filter(({ kind }) => kind === 'drums').flatMap((track) => track.notes);
  expect([notes.length, notes.filter(({ ghost }) => ghost).length]).toEqual([count, ghosts]);
});

test.for([
  ['guitar-pro/repeat-close-alternate-endings.gp', '1 2 1 3 4 1 2 1 5'],
  ['guitar-pro/repeat-close-alternate-endings.gp5', '1 2 1 3 4 1 2 1 5'],
  ['guitar-pro/repeat-close-alternate-endings.gpx', '1 2 1 3 4 1 2 1 5'],
  ['musicxml/45b-RepeatWithAlternatives.xml', '1 2 1 3 4'],
])('%s plays bars %s', async ([file, order], context) => {
  const { bars } = await readScore(needShared(context, 'samples', file));
  expect(bars.map(({ written }) => written).join(' ')).toBe(order);
});

test('a Songsterr folder is one score, with its ties joined', async (context) => {
  const score = await readScore(needShared(context, 'samples/songsterr'));
  expect([score.bars.length, endQuarter(score.bars)]).toEqual([146, 580]);
  expect(score.tracks.map(({ notes }) => notes.length)).toEqual([1162, 632, 1334]);
});

test('lead sheets have the bars, pitches and chord roots that music21 reads', async (context) => {
  const folder = needShared(context, 'samples/lead-sheets');
  for (const [file, expected] of Object.entries(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')))) {
    const { bars, tracks, chords } = await readScore(join(folder, file));
    const pitches = tracks[0].notes.map(({ pitch }) => pitch);
    expect({ bars: bars.length, pitches, chordRoots: chords.map(({ root }) => root) }, file).toEqual(expected);
  }
});

test('every sample is a valid IR, but the one with no notes', async (context) => {
  for (const folder of ['guitar-pro', 'musicxml', 'lead-sheets'].map((name) => needShared(context, 'samples', name))) {
    for (const file of readdirSync(folder).filter((name) => name !== 'expected.json')) {
      const reading = readScore(join(folder, file));
      if (file === 'time-signatures.gp3') await expect(reading).rejects.toThrow('has no notes');
      else expect(scoreSchema.safeParse(await reading).error, file).toBeUndefined();
    }
  }
});

test('a backing track comes out of the .gp that holds one, and of no other', async (context) => {
  const folder = needShared(context, 'samples/guitar-pro');
  const track = await backingTrack(join(folder, 'syncpoints-testfile.gp'));
  expect(Buffer.from(track!).toString('latin1', 0, 4)).toBe('OggS');
  expect(await backingTrack(join(folder, 'faulty.gp'))).toBeUndefined();
  expect(await backingTrack(join(folder, 'canon.gp5'))).toBeUndefined();
});
