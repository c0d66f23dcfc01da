// The candidates' chords beside the human ones of the same tunes, and the time of `generate` beside that of `import`.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { table } from '../src/cli/output.js';
import { generate } from '../src/harmony/generate.js';
import { keyAt, scaleOf } from '../src/harmony/keys.js';
import type { SongMap } from '../src/harmony/map.js';
import { notesOfRole } from '../src/harmony/roles.js';
import { soundingIn, spanAt } from '../src/harmony/spans.js';
import { tonesOf } from '../src/harmony/tones.js';
import { packagedFile } from '../src/project.js';
import type { Chord } from '../src/score/ir.js';
import { groupBy, mean, median, shareOf, sumOf } from '../src/stats.js';

const SAMPLES = packagedFile('../shared/samples');
const RUNS = 5;

/** Entropy in nats, chord-tone ratio, chords a bar, and share out of key. */
function figuresOf(chords: readonly Chord[], song: SongMap): number[] {
  const nameOf = (chord: Chord): string => `${chord.root} ${chord.pitchClasses}`;
  const quarters = sumOf(chords, (chord) => chord.quarters);
  const shares = [...groupBy(chords, nameOf).values()].map((same) => sumOf(same, (chord) => chord.quarters) / quarters);
  const melody = notesOfRole(song, song.roles.melody).filter((note) => spanAt(chords, note.quarter));
  // As in Yeh et al.'s ratio, a note outside the chord is forgiven when it moves on by a step.
  const fits = shareOf(melody, (note, i) => {
    const step = Math.abs((melody[i + 1]?.pitch ?? Infinity) - note.pitch);
    return spanAt(chords, note.quarter)?.pitchClasses.includes(note.pitch % 12) || step === 1 || step === 2;
  });
  const inBars = soundingIn(song.bars, chords).filter((sounding) => sounding.length);
  const foreign = chords.filter((chord) => {
    const key = keyAt(song.keys, chord.quarter);
    return tonesOf(chord.pitchClasses) & ~(scaleOf(key) | tonesOf([key.tonic - 1]));
  });
  return [
    -sumOf(shares, (share) => share * Math.log(share)),
    fits,
    sumOf(
      inBars,
      (sounding) => sounding.filter((chord, i) => i === 0 || nameOf(chord) !== nameOf(sounding[i - 1])).length,
    ) / inBars.length,
    sumOf(foreign, (chord) => chord.quarters) / quarters,
  ];
}

async function compareWithPeople(): Promise<string> {
  const folder = join(SAMPLES, 'lead-sheets');
  const tunes: { style: string; figures: number[] }[] = [];
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.mxl'))) {
    const { original, candidates } = await generate(join(folder, name));
    tunes.push({ style: "the tunes' own", figures: figuresOf(original.chords, original) });
    for (const { style, score } of candidates) tunes.push({ style, figures: figuresOf(score.chords, original) });
  }
  const rows = [...groupBy(tunes, ({ style }) => style)].map(([style, group]) => [
    style,
    group.length,
    ...group[0].figures.map((_, i) => {
      const values = group.map(({ figures }) => figures[i]);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      return `${mean(values).toFixed(2)} (${least.toFixed(2)}-${most.toFixed(2)})`;
    }),
  ]);
  return table([
    ['Chords: mean (range)', 'Tunes', 'Entropy', 'Chord-tone ratio', 'Chords a bar', 'Out of key'],
    ...rows,
  ]);
}

function compareTimes(): string {
  const out = mkdtempSync(join(tmpdir(), 'reharm-bench-'));
  const canon = join(SAMPLES, 'guitar-pro/canon.gp5');
  const ms = (...args: string[]): number => {
    const start = performance.now();
    execFileSync(process.execPath, [packagedFile('bin/reharm'), ...args], { stdio: 'ignore' });
    return performance.now() - start;
  };
  const runs = Array.from({ length: RUNS }, () => [ms('import', canon), ms('generate', canon, '--out', out)]);
  rmSync(out, { recursive: true });
  const [importMs, generateMs] = [0, 1].map((i) => Math.round(median(runs.map((run) => run[i]))));
  return `canon.gp5, median of ${RUNS}: import ${importMs} ms, generate ${generateMs} ms, ratio ${(generateMs / importMs).toFixed(1)} (target: at most 10)`;
}

console.log(
  existsSync(SAMPLES)
    ? `${await compareWithPeople()}\n\n${compareTimes()}`
    : 'harmony: skipped, as it needs ../shared/samples',
);
