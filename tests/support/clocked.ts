// A check record with a clock of our choosing, for the code that only reads records.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { perform, type Style } from '../../scripts/synth/perform.js';
import { wavOf } from '../../src/audio/write-wav.js';
import type { CheckRecord } from '../../src/evidence/check-record.js';
import { seal } from '../../src/evidence/id.js';
import { saveRecord } from '../../src/evidence/store.js';
import { sha256 } from '../../src/files.js';
import { scoreSha256 } from '../../src/score/digest.js';
import { readScore } from '../../src/score/read.js';

export const TONE = wavOf(
  Float32Array.from({ length: 8000 }, (_, i) => 0.2 * Math.sin(i / 5)),
  8000,
);

interface Options extends Partial<Style> {
  stems?: string[];
  /** Changes the true bar times, of which the last is the end. */
  retime?: (seconds: number[]) => number[];
}

/** Saves the record in `folder`/evidence. Its audio is a second of a tone for each stem. */
export async function clockedRecord(
  folder: string,
  scorePath: string,
  { stems = ['mix'], retime, ...style }: Options = {},
) {
  const score = await readScore(scorePath);
  const played = perform(score, { seed: 3, introSeconds: 36.9, drift: 0.05, timingMs: 0, ...style });
  const times = (retime ?? ((same) => same))([...played.barSeconds, played.endSeconds]);
  for (const stem of stems) writeFileSync(join(folder, `${stem}.wav`), TONE);
  const record = seal({
    kind: 'check',
    verdict: 'supported',
    reasons: [],
    inputs: [
      { role: 'score', path: scorePath, sha256: await scoreSha256(scorePath) },
      ...stems.map((stem) => ({
        role: 'audio' as const,
        path: join(folder, `${stem}.wav`),
        sha256: sha256(TONE),
        stem,
      })),
    ],
    method: { version: 1 },
    request: { lanes: [], stems: [] },
    totals: { judged: 0, heard: 0, absent: 0, unclear: 0, unwritten: 0, disputed: 0 },
    fit: { match: 1, chance: 0.1, ratio: 10 },
    bars: score.bars.map(({ number, section: _, ...bar }, i) => ({
      ...bar,
      bar: number,
      seconds: times[i],
      bpm: (60 * bar.quarters) / Math.max(0.01, times[i + 1] - times[i]),
      anchored: true,
    })),
    endSeconds: times.at(-1)!,
    gaps: [],
    controls: [],
    lanes: [],
    notJudged: [],
  }) as CheckRecord;
  await saveRecord(record, join(folder, 'evidence'));
  return { record, score };
}
