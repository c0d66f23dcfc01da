// Seeded trials in which the score is not what the audio plays. None may be supported.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { seeded } from '../../src/random.js';
import { drumFamily } from '../../src/score/drums.js';
import type { Note, Score } from '../../src/score/ir.js';
import { range } from '../../src/stats.js';
import { choraleFiles, DRUM_TAKES, type DrumTake, playedNotes, rendered, type Song } from './corpus.js';
import {
  drumNotes,
  edited,
  fillFor,
  inPart,
  largeLanes,
  noteAt,
  raised,
  relabelled,
  withBarTimes,
  withSlips,
} from './faults.js';
import { withDrumMoved } from './note-faults.js';
import { clicks } from './sounds.js';
import type { Trial } from './trial.js';

type Trap = readonly [kind: string, detail: string | number, score: Score, audio?: () => string[]];

const late = (note: Note, quarters: number): Note => ({ ...note, quarter: note.quarter + quarters });
const OTHER_DRUM: Record<number, number> = { 36: 43, 38: 47, 42: 51, 51: 42 };

function laneTraps({ score }: Song): Trap[] {
  const lanes = largeLanes(score);
  const isFamily =
    (midi: number) =>
    (note: Note): boolean =>
      drumFamily(note.pitch) === drumFamily(midi);
  return lanes.flatMap((midi): Trap[] => {
    const fill = fillFor(score, midi);
    const own = drumNotes(score).filter((note) => note.pitch === midi);
    const others = lanes.filter((other) => other > midi && drumFamily(other) !== drumFamily(midi));
    const traps: (Trap | false)[] = [
      ...others.map(
        (other): Trap => [
          'two lanes swapped',
          `${midi} and ${other}`,
          relabelled(score, { [midi]: other, [other]: midi }),
        ],
      ),
      ['a lane a sixteenth late', midi, edited(score, (notes) => withDrumMoved(notes, midi, 0.25))],
      ['an instrument left out', midi, edited(score, (notes) => notes.filter((note) => !isFamily(midi)(note)))],
      [
        'a tom that doubles a lane',
        midi,
        edited(score, (notes) => [...notes, ...own.map((note) => noteAt(note.quarter, 48))]),
      ],
      // A fill of under a twentieth of the notes is within what "supported" allows.
      fill.length > 0.05 * drumNotes(score).length && [
        'a lane filled at every onset',
        midi,
        edited(score, (notes) => [...notes, ...fill]),
      ],
      midi in OTHER_DRUM && ['a lane on the wrong drum', midi, relabelled(score, { [midi]: OTHER_DRUM[midi] })],
    ];
    return traps.filter((trap) => trap !== false);
  });
}

function recordingTraps(song: Song, take: DrumTake, folder: string): Trap[] {
  const [notes, source] = [playedNotes(song), song.file(`${take}.flac`)];
  const secondsAt = (quarter: number): number =>
    (notes.find((note) => note.quarter >= quarter) ?? notes[0]).played[take] - 0.03;
  const [verse, verseEnd, half] = [secondsAt(4), secondsAt(20), notes[notes.length >> 1].played[take]];
  const made =
    (name: string, ...args: string[]) =>
    (): string[] => [rendered(join(folder, `${song.name}-${take}-${name}.wav`), '-i', source, ...args)];
  const twice = `[0]atrim=0:${verseEnd}[a];[0]atrim=${verse},asetpts=PTS-STARTPTS[b];[a][b]concat=v=0:a=1`;
  return [
    ['a recording with one verse more', '', song.score, made('longer', '-filter_complex', twice)],
    ['half of the recording', 'first', song.score, made('first', '-t', `${half}`)],
    ['half of the recording', 'second', song.score, made('second', '-ss', `${half}`)],
  ];
}

/** Traps that need no take of the song itself: clicks on its grid, and a stem that is only the kit's bleed. */
function emptyTraps(song: Song, folder: string): Trap[] {
  const notes = playedNotes(song);
  const [first, last] = [notes[0], notes[notes.length - 1]];
  const beat = (last.played.stem - first.played.stem) / (last.quarter - first.quarter);
  const clickTracks = [1, 2, 4].map((perBeat): Trap => {
    const click = clicks(beat / perBeat, last.played.stem + beat);
    return [
      'a click track',
      perBeat,
      song.score,
      () => [rendered(join(folder, `${song.name}-ticks${perBeat}.wav`), '-f', 'lavfi', '-i', click)],
    ];
  });
  const bleeds = [36, 38].flatMap((midi) =>
    [20, 35, 50].map((decibels): Trap => {
      const toms = drumNotes(song.score)
        .filter((note) => note.pitch === midi)
        .map((note) => noteAt(note.quarter, 47));
      const stems = (): string[] => {
        const own = join(folder, `${song.name}-bleed${decibels}`);
        mkdirSync(own, { recursive: true });
        const source = ['-i', song.file('stem.flac')];
        return [
          rendered(join(own, 'drums.wav'), ...source),
          rendered(join(own, 'toms.wav'), ...source, '-af', `lowpass=3000,volume=-${decibels}dB`),
        ];
      };
      return [
        'a stem that holds only bleed',
        `${midi} at -${decibels} dB`,
        edited(song.score, (all) => [...all, ...toms]),
        stems,
      ];
    }),
  );
  return [...clickTracks, ...bleeds];
}

export function drumTrials(songs: readonly Song[], folder: string, seed = 0): Trial[] {
  return songs.flatMap((song, songIndex) =>
    DRUM_TAKES.flatMap((take, takeIndex) => {
      const random = seeded(1000 * seed + 10 * songIndex + takeIndex);
      const someBar = (): number => 2 + Math.floor(random() * (song.score.bars.length - 3));
      const traps: Trap[] = [
        ...songs
          .filter((other) => other !== song)
          .map((other): Trap => ['another song', other.name, song.score, () => [other.file(`${take}.flac`)]]),
        ...laneTraps(song),
        ...range(8).map((i): Trap => ['a tenth of the notes wrong', i, withSlips(song.score, 0.05, random).score]),
        ...[someBar(), someBar()].map((bar): Trap => ['a bar missing', bar, withBarTimes(song.score, bar, 0)]),
        ...[someBar(), someBar()].map((bar): Trap => ['a bar too many', bar, withBarTimes(song.score, bar, 2)]),
        ...recordingTraps(song, take, folder),
        ...(take === 'stem' ? emptyTraps(song, folder) : []),
      ];
      return traps.map(([kind, detail, score, audio]) => ({
        kind,
        song: `${song.set}/${song.name}`,
        detail: `${take} ${detail}`,
        score,
        audio: audio ?? (() => [song.file(`${take}.flac`)]),
      }));
    }),
  );
}

export function pitchedTrials(songs: readonly Song[], seed = 0): Trial[] {
  return songs.flatMap((song, songIndex) =>
    ['stems', 'mix'].flatMap((take) => {
      const { score } = song;
      const random = seeded(1000 * seed + songIndex);
      const audioOf = (played: Song) => (): string[] => choraleFiles(played, take);
      const traps: Trap[] = [
        ...songs
          .filter((other) => other !== song)
          .map((other): Trap => ['another piece', other.name, score, audioOf(other)]),
        ...score.tracks.flatMap((_, part): Trap[] => [
          ...[-12, 1, 12].map(
            (semitones): Trap => [
              'a part transposed',
              `${part} by ${semitones}`,
              inPart(score, part, raised(semitones)),
            ],
          ),
          ['a part an eighth late', part, inPart(score, part, (notes) => notes.map((note) => late(note, 0.5)))],
          ['a part left out', part, inPart(score, part, () => [])],
          ['a third of a part deleted', part, inPart(score, part, (notes) => notes.filter((_, i) => i % 3 !== 1))],
          [
            'a part with wrong notes',
            part,
            inPart(score, part, (notes) =>
              notes.map((note, i) => ({ ...note, pitch: note.pitch + (i % 4 === 2 ? (random() < 0.5 ? -2 : 1) : 0) })),
            ),
          ],
        ]),
        ['a bar of a piece missing', 4, withBarTimes(score, 4, 0)],
        ['a bar of a piece too many', 4, withBarTimes(score, 4, 2)],
      ];
      return traps.map(([kind, detail, wrong, audio]) => ({
        kind,
        song: `${song.set}/${song.name}`,
        detail: `${take} ${detail}`,
        score: wrong,
        audio: audio ?? audioOf(song),
      }));
    }),
  );
}
