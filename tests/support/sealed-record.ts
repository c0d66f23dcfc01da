import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seal } from '../../src/evidence/id.js';
import { saveRecord } from '../../src/evidence/store.js';
import { sha256 } from '../../src/files.js';
import { sound, wavOf } from './audio-files.js';

/** A one-bar drum score. `velocity` makes another version of it. */
export function writeTab(project: string, name: string, velocity = 80) {
  const bars = [{ number: 1, written: 1, quarter: 0, quarters: 4, meter: [4, 4] }];
  const tracks = [{ name: 'Drums', kind: 'drums', notes: [{ bar: 1, quarter: 0, quarters: 1, pitch: 36, velocity }] }];
  const score = { format: 'reharm-ir/1', title: name, bars, tempos: [{ quarter: 0, bpm: 100 }], chords: [], tracks };
  writeFileSync(join(project, name), JSON.stringify(score));
  writeFileSync(join(project, 'take.wav'), wavOf([sound(0.01)]));
  return join(project, name);
}

/** Saves a record that no analysis made. Quick readers compare digests, so to them it is as good as a real one. */
export async function sealedRecord(project: string, verdict: string, name = 'tab.json', more = {}) {
  const path = writeTab(project, name);
  const record = seal({
    kind: 'check',
    verdict,
    reasons: [`The audio says ${verdict}.`],
    inputs: [{ role: 'score', path, sha256: sha256(readFileSync(path)) }],
    method: { version: 1 },
    request: { lanes: [], stems: [] },
    totals: { judged: 0, heard: 0, absent: 0, unclear: 0, unwritten: 0, disputed: 0 },
    fit: { match: 1, chance: 0.1, ratio: 10 },
    endSeconds: 0,
    ...{ bars: [], gaps: [], controls: [], lanes: [], notJudged: [] },
    ...more,
  });
  return (await saveRecord(record, join(project, 'evidence'))).id;
}
