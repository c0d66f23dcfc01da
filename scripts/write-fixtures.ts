// Writes the three songs that `reharm doctor` runs on. They were composed for this project.
import { exporter, importer, Settings } from '@coderline/alphatab';
import { Chord, Note as Notes } from 'tonal';
import { writeWhole } from '../src/files.js';
import { packagedFile } from '../src/project.js';
import type { Note, Score, Track } from '../src/score/ir.js';
import { writeMidi } from '../src/score/write-midi.js';

/** Each bar is its chords, then its tune as name:quarters, where a bare name lasts one quarter. */
type Sheet = readonly (readonly [chords: string, tune: string])[];

const REFRAIN: Sheet = [
  ['G', 'B4:1.5 C5:0.5 D5 G5'],
  ['C', 'E5:1.5 D5:0.5 C5:2'],
  ['Am D', 'C5 E5 A4 F#4'],
  ['G', 'G4:4'],
];
const PIANO_SONG: Sheet = [
  ['G', 'B4:1.5 A4:0.5 G4 D5'],
  ['Em', 'B4:1.5 A4:0.5 G4:2'],
  ['C', 'E5 D5:0.5 C5:0.5 G4 C5'],
  ['D', 'A4:4'],
  ...REFRAIN,
  ['C', 'E5 E5:0.5 D5:0.5 C5 E5'],
  ['G', 'D5:1.5 C5:0.5 B4:2'],
  ['Am', 'C5 C5:0.5 B4:0.5 A4 C5'],
  ['D', 'A4 B4 A4:2'],
  ...REFRAIN,
];
const BAND_SONG: Sheet = [
  ['Am', 'E5:1.5 D5:0.5 C5 B4:0.5 C5:0.5'],
  ['F', 'A4:2 C5 D5'],
  ['C', 'E5:1.5 D5:0.5 C5 E5'],
  ['G', 'D5:4'],
  ['Am', 'E5:1.5 D5:0.5 C5 B4:0.5 C5:0.5'],
  ['F', 'A4 C5 F5 E5'],
  ['Dm E', 'D5:1.5 C5:0.5 B4 G#4'],
  ['Am', 'A4:4'],
];

const tuneOf = (text: string): { pitch: number; quarters: number }[] =>
  text
    .split(' ')
    .map((word) => ({ pitch: Notes.midi(word.split(':')[0]) ?? 0, quarters: Number(word.split(':')[1] ?? 1) }));
/** The chord of each half of a bar. */
const halvesOf = (chords: string): string[] => [chords.split(' ')[0], chords.split(' ').at(-1) ?? ''];
/** A chord's notes, root first, each in the octave above `lowest`. */
const pitchesOf = (symbol: string, lowest: number): number[] =>
  Chord.get(symbol).notes.map((name) => lowest + ((Notes.get(name).chroma + 120 - lowest) % 12));
const note = (quarter: number, quarters: number, pitch: number): Note => ({
  bar: Math.floor(quarter / 4) + 1,
  quarter,
  quarters,
  pitch,
  velocity: 80,
});

function midiOf(title: string, sheet: Sheet, tracks: Track[]): Uint8Array {
  const bars: Score['bars'] = sheet.map((_, i) => ({
    number: i + 1,
    written: i + 1,
    quarter: 4 * i,
    quarters: 4,
    meter: [4, 4],
  }));
  return writeMidi({ format: 'reharm-ir/1', title, bars, tempos: [{ quarter: 0, bpm: 96 }], chords: [], tracks });
}

/** One track holds the tune, the bass and the chords, and nothing says which is which. */
function pianoSong(): Uint8Array {
  const notes = PIANO_SONG.flatMap(([chords, tune], bar) => {
    let quarter = 4 * bar;
    const right = tuneOf(tune).map(({ pitch, quarters }) => {
      quarter += quarters;
      return note(quarter - quarters, quarters, pitch);
    });
    const left = halvesOf(chords).flatMap((symbol, half) => [
      note(4 * bar + 2 * half, 2, pitchesOf(symbol, 36)[0]),
      ...pitchesOf(symbol, 52).map((pitch) => note(4 * bar + 2 * half + 1, 1, pitch)),
    ]);
    return [...right, ...left];
  });
  return midiOf('Low Tide', PIANO_SONG, [{ name: 'Piano', kind: 'pitched', program: 0, notes }]);
}

/** Strummed chords and a beat, with no tune. */
function backingTrack(): Uint8Array {
  const quarters = [...Array(4 * BAND_SONG.length).keys()];
  const strums = quarters.flatMap((quarter) =>
    pitchesOf(halvesOf(BAND_SONG[quarter >> 2][0])[(quarter >> 1) % 2], 52).map((pitch) => note(quarter, 1, pitch)),
  );
  return midiOf('Backing Only', BAND_SONG, [
    { name: 'Guitar', kind: 'pitched', program: 25, notes: strums },
    { name: 'Drums', kind: 'drums', notes: quarters.map((quarter) => note(quarter, 0.25, quarter % 2 ? 38 : 36)) },
  ]);
}

/** Four players, chord symbols and a repeat, written in alphaTex and saved as Guitar Pro. */
function bandSong(): Uint8Array {
  const values: Record<number, string> = { 0.5: '8', 1: '4', 1.5: '4{d}', 2: '2', 4: '1' };
  const shapes: Record<string, string> = {
    Am: '2.4 2.3 1.2',
    F: '3.4 2.3 1.2',
    C: '2.4 0.3 1.2',
    G: '0.4 0.3 0.2',
    Dm: '3.4 2.3 3.2',
    E: '2.4 1.3 0.2',
  };
  const staff = (head: string, barOf: (chords: string, tune: string) => string, repeats = false): string =>
    `${head}\n${BAND_SONG.map(([chords, tune], i) => {
      const marks = !repeats
        ? ''
        : i === 0
          ? '\\tempo 104 \\ks aminor \\section "Verse" \\ro '
          : i === BAND_SONG.length - 1
            ? '\\rc 2 '
            : '';
      return marks + barOf(chords, tune);
    }).join(' |\n')}`;
  const tex = [
    '\\title "Night Ferry"',
    staff(
      '\\track "Lead" {instrument 29} \\staff {tabs}',
      (_, tune) =>
        tuneOf(tune)
          .map(({ pitch, quarters }) => `${pitch - 64}.1.${values[quarters]}`)
          .join(' '),
      true,
    ),
    staff('\\track "Rhythm" {instrument 27} \\staff {tabs}', (chords) =>
      halvesOf(chords)
        .map((symbol, half) => `(${shapes[symbol]}).2${half && symbol === chords ? '' : `{ch "${symbol}"}`}`)
        .join(' '),
    ),
    staff('\\track "Bass" {instrument 33} \\staff {tabs} \\tuning (G2 D2 A1 E1)', (chords) =>
      halvesOf(chords)
        .map((symbol) => `${pitchesOf(symbol, 28)[0] - 28}.4.4 `.repeat(2))
        .join(''),
    ),
    staff('\\track "Drums" {instrument percussion} \\staff {score} \\articulation defaults', () =>
      '(36 42).4 (38 42).4 '.repeat(2),
    ),
  ].join('\n');
  return new exporter.Gp7Exporter().export(importer.ScoreLoader.loadAlphaTex(tex), new Settings());
}

await writeWhole(packagedFile('scores/midi_only/score.mid'), pianoSong());
await writeWhole(packagedFile('scores/gp_full/score.gp'), bandSong());
await writeWhole(packagedFile('scores/incomplete_evidence/score.mid'), backingTrack());
