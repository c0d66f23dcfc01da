// What the page of a reharmonisation plays.
import type { VerifyRecord } from '../evidence/verify-record.js';
import type { Score, Track } from '../score/ir.js';
import type { VerifyData } from './data.js';
import type { Material } from './material.js';

const C3 = 48;
const CHORD_VELOCITY = 60;

/** A lead sheet's harmony is only symbols, and would be silent beside the candidates'. So it gets block chords. */
function withChords({ tracks }: Score, { chords, parts }: VerifyRecord['original']): Track[] {
  const pitched = tracks.flatMap(({ kind, notes }) => (kind === 'pitched' ? notes : []));
  if (pitched.length > parts.flatMap(({ notes }) => notes).length) return tracks;
  const notes = chords.flatMap(({ bar, quarter, quarters, root, bass = root, pitchClasses }) =>
    [bass - 12, ...pitchClasses].map((tone) => ({
      bar,
      quarter,
      quarters,
      pitch: C3 + tone,
      velocity: CHORD_VELOCITY,
    })),
  );
  return [...tracks, { name: 'Chords', kind: 'pitched', notes }];
}

export function verifyData({ record, scores }: Material<VerifyRecord>): VerifyData {
  return {
    kind: 'verify',
    bars: record.bars,
    scores: scores.map((score, input) =>
      score ? { tempos: score.tempos, tracks: input === 0 ? withChords(score, record.original) : score.tracks } : null,
    ),
  };
}
