// Small songs of our own and synthetic takes of them. They test plumbing, not accuracy.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { type Performance, perform, type Style } from '../../scripts/synth/perform.js';
import { pick, seeded } from '../../scripts/synth/random.js';
import { render, wavFile } from '../../scripts/synth/render.js';
import { check } from '../../src/check/check.js';
import type { CheckOptions, CheckRequest } from '../../src/check/request.js';
import type { CheckRecord } from '../../src/evidence/check-record.js';
import { type DraftNote, finish } from '../../src/score/draft.js';
import type { Score } from '../../src/score/ir.js';
import { scratch } from './run.js';

export const [KICK, SNARE, HAT] = [36, 38, 42];

/** Notes are placed from the start of their bar. */
export interface Measure {
  quarters: number;
  notes: DraftNote[];
}

/** Hats on the beats, and between them kicks and snares that differ from bar to bar. */
export function drumBar(seed: number, quarters = 4): Measure {
  const random = seeded(seed);
  const hit = (quarter: number, pitch: number) => ({ quarter, quarters: 0.25, pitch, velocity: 100 });
  const notes = Array.from({ length: quarters }, (_, beat) => [
    hit(beat, beat % 2 ? HAT : KICK),
    hit(beat + pick(random, [0.25, 0.5, 0.75]), pick(random, [KICK, SNARE, SNARE, HAT])),
  ]);
  return { quarters, notes: notes.flat() };
}

/** A line in A minor, of quarter notes and rests. */
export function lineBar(seed: number): Measure {
  const random = seeded(seed);
  const [beats, pitches] = [
    pick(random, [
      [0, 1, 2, 3],
      [0, 1.5, 3],
      [0, 1, 2.5],
    ]),
    [57, 59, 60, 62, 64, 65, 67, 69],
  ];
  const notes = beats.map((quarter) => {
    const [pitch] = pitches.splice(Math.floor(random() * pitches.length), 1);
    return { quarter, quarters: 1, pitch, velocity: 95 };
  });
  return { quarters: 4, notes };
}

export const barsOf = (count: number, bar: (seed: number) => Measure, firstSeed = 1) =>
  Array.from({ length: count }, (_, i) => bar(firstSeed + i));

/** The track "Drums" is drums, and any other a piano. The first gives the meters. */
export function songOf(tracks: Record<string, Measure[]>, bpm = 110): Score {
  let end = 0;
  const bars = Object.values(tracks)[0].map(({ quarters }, index) => {
    end += quarters;
    return { index, written: index + 1, quarter: end - quarters, quarters, meter: [quarters, 4] as [number, number] };
  });
  return finish({
    title: 'Small',
    bars,
    tempos: [{ quarter: 0, bpm }],
    tracks: Object.entries(tracks).map(([name, measures]) => ({
      name,
      kind: name === 'Drums' ? 'drums' : 'pitched',
      notes: measures.flatMap(({ notes }, i) =>
        notes.map((note) => ({ ...note, quarter: bars[i].quarter + note.quarter })),
      ),
    })),
  });
}

export function takeOf(score: Score, style: Partial<Style> = {}) {
  const played = perform(score, { seed: 1, introSeconds: 1, drift: 0.02, timingMs: 4, ...style });
  const samples = render(played.tracks, played.endSeconds + 1);
  return { ...played, samples, wav: wavFile(samples) };
}

/** A scratch folder with these files. A score is written as IR. */
export function folderWith(files: Record<string, Score | Uint8Array | string>) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isBytes = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isBytes ? content : JSON.stringify(content));
  }
  return folder;
}

/** Checks in this process. By default the audio is all of `audio`, in that order. */
export function checked(
  score: Score,
  audio: Record<string, Uint8Array>,
  request: Omit<CheckRequest, 'score' | 'audio'> = {},
  options: CheckOptions = {},
) {
  const folder = folderWith({ 'tab.json': score, ...audio });
  const paths = Object.keys(audio).map((name) => join(folder, name));
  return check({ score: join(folder, 'tab.json'), audio: paths, ...request }, { workers: 2, ...options });
}

export function expectBarsAt(bars: CheckRecord['bars'], seconds: Performance['barSeconds'], tolerance = 0.03) {
  expect(bars).toHaveLength(seconds.length);
  const placed = bars.map(({ bar, seconds: found }, i) => ({ bar, found, played: seconds[i] }));
  expect(placed.filter(({ found, played }) => !(Math.abs(found - played) <= tolerance))).toEqual([]);
}
