import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standIn } from '../../scripts/demo/pieces.js';
import { perform } from '../../scripts/synth/perform.js';
import { render, wavFile } from '../../scripts/synth/render.js';
import { backingTrack } from '../../src/score/backing-track.js';
import { reharm, scratch } from '../support/run.js';

const whole = standIn();
const guitar = whole.tracks.find(({ name }) => name === 'Rhythm Guitar')!;
const notes = guitar.notes.filter(({ bar }) => bar <= 12);
const song = { ...whole, bars: whole.bars.slice(0, 12), chords: [], tracks: [{ ...guitar, notes }] };
const withWrong = (index: number) =>
  JSON.stringify({
    ...song,
    tracks: [{ ...guitar, notes: notes.with(index, { ...notes[index], pitch: notes[index].pitch + 3 }) }],
  });

function project() {
  const cwd = scratch();
  const played = perform(song, { seed: 1, introSeconds: 2, drift: 0.03, timingMs: 5 });
  const wav = wavFile(render(played.tracks, played.endSeconds + 1));
  writeFileSync(join(cwd, 'guitar.wav'), wav);
  writeFileSync(join(cwd, 'old.json'), withWrong(10));
  writeFileSync(join(cwd, 'new.json'), withWrong(30));
  const json = async (...args: string[]) => JSON.parse((await reharm([...args, '--json'], { cwd })).stdout);
  return { cwd, wav, json };
}

test('on synthetic audio, a fix is nearer and a new slip is further', async () => {
  const { changes } = await project().json('diff', 'old.json', 'new.json', 'guitar.wav');
  expect(changes.map(({ bar, effect }) => [bar, effect])).toEqual([
    [notes[10].bar, 'nearer'],
    [notes[30].bar, 'further'],
  ]);
});

test('a synced .gp can be checked with no audio beside it, and synced again', async () => {
  const { cwd, wav, json } = project();
  const first = await json('check', 'old.json', 'guitar.wav');
  await json('sync', first.id, '--out', 'synced.gp');
  const second = await json('check', 'synced.gp');
  expect(second.bars[5].seconds).toBeCloseTo(first.bars[5].seconds, 1);
  await json('sync', second.id, '--out', 'again.gp');
  expect(wav.equals((await backingTrack(join(cwd, 'again.gp')))!)).toBe(true);
});
