// The key of each passage: the likeliest path through the 24 keys, bar by bar.

import type { Chord, Key, Note, Score } from '../score/ir.js';
import { indexAt } from '../score/time.js';
import { bestOf, hundredths, sum, sumOf } from '../stats.js';
import { keyName, type Tonality } from './names.js';
import { overlap, soundingIn } from './spans.js';
import { has, PITCH_CLASSES, pitchClass, sonorityOf, type Tones, thirdOf, tonesOf } from './tones.js';
import { MODES } from './vocabulary.js';

/** How much each degree speaks for a key: the tonic triad most, then the scale, then the usual modal inflections. */
const DEGREE_WEIGHTS = {
  major: [1.2, -2, 0.6, -1.6, 1, 0.6, -1.2, 1.1, -1.6, 0.6, -0.8, 0.5],
  minor: [1.2, -1.6, 0.55, 1, -1.6, 0.6, -1.8, 1.1, 0.45, -0.6, 0.55, -0.3],
} as const;
/** In the same unit, a bar's worth of evidence. A new key has to hold for some bars to pay for itself. */
const BONUS = { tonicChord: 0.45, dominantToTonic: 0.3, firstChord: 0.7, lastChord: 2, signature: 0.1, keyChange: -4 };

const KEYS = (['major', 'minor'] as const).flatMap((mode) => PITCH_CLASSES.map((tonic) => ({ tonic, mode })));
type PlainKey = (typeof KEYS)[number];

export const scaleOf = ({ tonic, mode }: PlainKey): Tones => tonesOf(MODES[mode], tonic);
export const keyAt = (keys: readonly Key[], quarter: number): Key => keys[indexAt(keys, quarter)];

function withSignature(key: PlainKey, written: number | undefined): Tonality {
  const sharps = pitchClass(7 * (key.tonic + (key.mode === 'minor' ? 3 : 0)));
  const flats = sharps > 6 || (sharps === 6 && key.mode === 'minor');
  const asWritten = [sharps, sharps - 12].find((fifths) => fifths === written);
  return { ...key, fifths: asWritten ?? (flats ? sharps - 12 : sharps) };
}

function chordEvidence(chords: readonly Chord[], index: number, key: PlainKey, barShare: number): number {
  const chord = chords[index];
  if (chord.root !== key.tonic) return 0;
  const inMode = thirdOf(sonorityOf(chord)) !== (key.mode === 'major' ? 3 : 4);
  const before = chords[index - 1];
  const cadence =
    before && pitchClass(before.root - key.tonic) === 7 && has(tonesOf(before.pitchClasses), key.tonic - 1);
  // A minor tune may end on a major chord, so the last chord speaks for the tonic alone.
  const once =
    (index === chords.length - 1 ? BONUS.lastChord : 0) +
    (inMode && index === 0 ? BONUS.firstChord : 0) +
    (inMode && cadence ? BONUS.dominantToTonic : 0);
  return (inMode ? BONUS.tonicChord * barShare : 0) + once * Math.min(1, barShare);
}

/** For each bar, how much it speaks for each of KEYS. */
function evidenceByBar(score: Score, notes: readonly Note[], chords: readonly Chord[]): number[][] {
  const { bars, keySignatures = [] } = score;
  const notesIn = soundingIn(bars, notes);
  const chordsIn = soundingIn(
    bars,
    chords.map((chord, index) => ({ ...chord, index })),
  );
  return bars.map((bar, i) => {
    const mass = new Array<number>(12).fill(0);
    for (const note of notesIn[i]) mass[note.pitch % 12] += overlap(note, bar);
    for (const chord of chordsIn[i].filter(({ source }) => source !== 'inferred')) {
      for (const tone of chord.pitchClasses) mass[tone] += overlap(chord, bar) / 2;
    }
    const total = sum(mass) || 1;
    const written = keySignatures[indexAt(keySignatures, bar.quarter)]?.fifths;
    return KEYS.map(
      (key) =>
        sumOf(mass, (each, tone) => each * DEGREE_WEIGHTS[key.mode][pitchClass(tone - key.tonic)]) / total +
        sumOf(chordsIn[i], (chord) =>
          chordEvidence(chords, chord.index, key, overlap(chord, bar) / Math.max(bar.quarters, chord.quarters)),
        ) +
        // Many files state no sharps or flats only because nobody set the key.
        (written && withSignature(key, written).fifths === written ? BONUS.signature : 0),
    );
  });
}

function likeliestPath(evidence: readonly number[][]): number[] {
  const indexes = [...KEYS.keys()];
  let totals = KEYS.map(() => 0);
  const cameFrom = evidence.map((row) => {
    const leader = bestOf(indexes, (key) => totals[key]);
    const from = indexes.map((key) => (totals[key] >= totals[leader] + BONUS.keyChange ? key : leader));
    totals = indexes.map((key) => totals[from[key]] + (from[key] === key ? 0 : BONUS.keyChange) + row[key]);
    return from;
  });
  const path = [bestOf(indexes, (key) => totals[key])];
  for (let bar = evidence.length - 1; bar > 0; bar--) path.push(cameFrom[bar][path[path.length - 1]]);
  return path.reverse();
}

/** At least one key, from bar 1. A key is "written" when the file's signature agrees with the notes. */
export function findKeys(score: Score, notes: readonly Note[], chords: readonly Chord[]): Key[] {
  const evidence = evidenceByBar(score, notes, chords);
  const path = likeliestPath(evidence);
  const starts = [...path.keys()].filter((bar) => path[bar] !== path[bar - 1]);
  const { keySignatures = [] } = score;
  return starts.map((first, i) => {
    const rows = evidence.slice(first, starts[i + 1]);
    const totals = KEYS.map((_, key) => sumOf(rows, (row) => row[key]) / Math.sqrt(rows.length));
    const { number, quarter } = score.bars[first];
    const written = keySignatures[indexAt(keySignatures, quarter)]?.fifths;
    const key = withSignature(KEYS[path[first]], written);
    return {
      bar: number,
      quarter,
      name: keyName(key),
      ...key,
      source: key.fifths === written ? 'written' : 'inferred',
      confidence: hundredths(1 / sumOf(totals, (total) => Math.exp(3 * (total - totals[path[first]])))),
    };
  });
}
