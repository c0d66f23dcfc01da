// A small project with a check record whose findings are of our choosing, so that tests of its page outlast any tuning.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckRecord } from '../../src/evidence/check-record.js';
import { seal } from '../../src/evidence/id.js';
import { saveRecord } from '../../src/evidence/store.js';
import { sha256 } from '../../src/files.js';
import { wavOf } from './audio-files.js';

export const MARKUP = `</script><img src=x onerror="document.title='broken'">`;
/** Written at 100 bpm, and played at 120 from 1.3 s. */
export const secondsAt = (quarter: number) => 1.3 + quarter / 2;

/** Silence, with a short 1 kHz burst that starts at each of the times. */
export function bursts(times: number[], seconds: number, sampleRate = 44_100) {
  const samples = new Float32Array(seconds * sampleRate);
  for (const time of times) {
    for (let i = 0; i < 0.05 * sampleRate; i++) {
      const t = i / sampleRate;
      samples[Math.round(time * sampleRate) + i] += 0.5 * Math.sin(2000 * Math.PI * t) * Math.exp(-t / 0.01);
    }
  }
  return samples;
}

export const placedBars = (count: number) =>
  Array.from({ length: count }, (_, i) => ({
    bar: i + 1,
    written: i + 1,
    quarter: 4 * i,
    quarters: 4,
    meter: [4, 4] as [number, number],
    seconds: secondsAt(4 * i),
    bpm: 120,
    anchored: true,
  }));

/** Four bars. The snare at bar 3 beat 2 is not played, one at bar 2 beat 3.5 is not written, and a bass note is unclear. */
export async function pageRecord(project: string, verdict = 'refuted') {
  const notes = (quarters: number[], pitch: number) =>
    quarters.map((quarter) => ({ bar: Math.floor(quarter / 4) + 1, quarter, pitch }));
  const [snare, bass] = [notes([1, 3, 5, 7, 9, 11, 13, 15], 38), notes([0, 4, 8, 12], 40)];
  const written = (some: typeof snare) => some.map((note) => ({ ...note, quarters: 1, velocity: 90 }));
  const score = {
    format: 'reharm-ir/1',
    title: `Song ${MARKUP}`,
    bars: placedBars(4).map(({ bar, quarter }) => ({ number: bar, written: bar, quarter, quarters: 4, meter: [4, 4] })),
    tempos: [{ quarter: 0, bpm: 100 }],
    chords: [],
    tracks: [
      { name: 'Drums', kind: 'drums', notes: written(snare) },
      { name: `Bass ${MARKUP}`, kind: 'pitched', program: 33, notes: written(bass) },
    ],
  };
  writeFileSync(join(project, 'tab.json'), JSON.stringify(score));
  writeFileSync(join(project, 'snare.wav'), wavOf([bursts([1, 3, 5, 6.5, 7, 11, 13, 15].map(secondsAt), 11)]));
  writeFileSync(join(project, 'bass.wav'), wavOf([bursts([0, 4, 8, 12].map(secondsAt), 11, 48_000)], 48_000));
  const input = (role: 'score' | 'audio', name: string, stem?: string) => {
    const path = join(project, name);
    return { role, path, sha256: sha256(readFileSync(path)), stem };
  };
  const lane = (some: typeof snare, odd: number, status: string) => ({
    verdict,
    reasons: [],
    residualMs: null,
    density: { written: some.length, detected: some.length, matched: some.length - 1, chance: 0.1, guards: [] },
    notes: some.map((note) => ({
      ...note,
      seconds: secondsAt(note.quarter),
      ...(note.quarter === odd ? { status, presence: 0.05 } : { status: 'heard', residualMs: 0 }),
    })),
    unwritten: [],
  });
  const record = seal({
    kind: 'check',
    verdict,
    reasons: [`Bass ${MARKUP}: a reason.`],
    inputs: [input('score', 'tab.json'), input('audio', 'snare.wav', 'snare'), input('audio', 'bass.wav', 'bass')],
    method: { version: 1 },
    request: { lanes: [], stems: [] },
    totals: { judged: 12, heard: 10, absent: 1, unclear: 1, unwritten: 1, disputed: 2 },
    fit: { match: 1, chance: 0.1, ratio: 10 },
    bars: placedBars(4),
    endSeconds: secondsAt(16),
    gaps: [],
    controls: [{ kind: 'shuffled', label: 'the take, shuffled', ratio: 2, separation: 5, outcome: 'passed' }],
    lanes: [
      {
        ...lane(snare, 9, 'absent'),
        ...{ track: 'Drums', midi: 38, audio: [1] },
        unwritten: [{ bar: 2, quarter: 6.5, seconds: secondsAt(6.5), presence: 0.8 }],
      },
      { ...lane(bass, 12, 'unclear'), track: `Bass ${MARKUP}`, audio: [2] },
    ],
    notJudged: [],
  }) as CheckRecord;
  await saveRecord(record, join(project, 'evidence'));
  return record;
}
