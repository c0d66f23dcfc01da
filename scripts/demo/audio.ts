// Renders the stand-in's synthetic stems, its synthetic control recording, and the truth about them.

import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256, writeWhole } from '../../src/files.js';
import { type DrumFamily, drumFamily } from '../../src/score/drums.js';
import type { Score } from '../../src/score/ir.js';
import { synthesise } from '../../src/score/synthesise.js';
import { type Performance, type PlayedTrack, perform } from '../synth/perform.js';
import { render, wavFile } from '../synth/render.js';
import { AUDIO, CONTROL, STEMS } from './paths.js';
import { OTHER_SONG_STYLE, otherSong, STAND_IN_STYLE } from './pieces.js';

const TRUTH = join(AUDIO, 'truth.json');
const TAIL_SECONDS = 3;

/** Split as Moises splits a song: some tracks share a stem, and the kit is in pieces. */
const PITCHED_STEMS: Record<string, readonly string[]> = {
  vocals: ['Vocals'],
  lead: ['Lead Guitar'],
  rhythm: ['Rhythm Guitar', 'Acoustic Guitar'],
  piano: ['Piano', 'Organ'],
  other: ['Cello', 'Opening'],
  bass: ['Bass'],
};
const DRUM_STEMS: Record<string, readonly DrumFamily[]> = {
  kick: ['kick'],
  snare: ['snare'],
  hat: ['hat'],
  toms: ['tom'],
  cymbals: ['ride', 'crash'],
};

/** Before bar 1 the record has a slow swell of strings, which the tab leaves out. */
function opening(seconds: number): PlayedTrack {
  const notes = [40, 47, 55, 64, 66].map((pitch, i) => ({
    bar: 1,
    quarter: 0,
    quarters: 0,
    pitch,
    velocity: 50,
    seconds: 1 + 5.3 * i,
    endSeconds: seconds - 1.5,
  }));
  return { name: 'Opening', kind: 'pitched', program: 49, notes };
}

function stemsOf({ tracks, barSeconds }: Performance): { name: string; tracks: PlayedTrack[] }[] {
  const all = [...tracks, opening(barSeconds[0])];
  const drumsOf = (families: readonly DrumFamily[]): PlayedTrack[] =>
    tracks
      .filter(({ kind }) => kind === 'drums')
      .map((track) => ({ ...track, notes: track.notes.filter(({ pitch }) => families.includes(drumFamily(pitch))) }));
  return [
    ...Object.entries(PITCHED_STEMS).map(([name, held]) => ({
      name,
      tracks: all.filter((t) => held.includes(t.name)),
    })),
    ...Object.entries(DRUM_STEMS).map(([name, families]) => ({ name, tracks: drumsOf(families) })),
  ];
}

/** Renders the audio unless it is already there from this performance and this renderer, and returns that performance. */
export async function renderAudio(played: Score, onStep: (step: string) => void): Promise<Performance> {
  const performance = perform(played, STAND_IN_STYLE);
  const control = perform(otherSong(), OTHER_SONG_STYLE);
  const stems = stemsOf(performance);
  const truth = JSON.stringify({
    synthetic: true,
    source: sha256(JSON.stringify([stems, control, `${render}`, `${synthesise}`])),
    ...performance,
  });
  if ((await readFile(TRUTH, 'utf8').catch(() => '')) === truth) return performance;

  await rm(AUDIO, { recursive: true, force: true });
  for (const { name, tracks } of stems) {
    onStep(name);
    await writeWhole(join(STEMS, `${name}.wav`), wavFile(render(tracks, performance.endSeconds + TAIL_SECONDS)));
  }
  onStep('control');
  await writeWhole(CONTROL, wavFile(render(control.tracks, control.endSeconds + TAIL_SECONDS)));
  await writeWhole(TRUTH, truth);
  return performance;
}
