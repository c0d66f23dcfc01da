// Every take of the corpus in one form, so that a kind of trial is written once for all of them.
import { readFileSync } from 'node:fs';
import { sha256 } from '../../src/files.js';
import { seeded } from '../../src/random.js';
import type { Score } from '../../src/score/ir.js';
import { groupBy } from '../../src/stats.js';
import { choraleFiles, DRUM_TAKES, playedNotes, type Song } from './corpus.js';
import { annotatedSongs, type SongSet } from './songs.js';
import type { Trial } from './trial.js';

export interface Take {
  readonly set: SongSet | 'drums' | 'chorales';
  readonly song: string;
  /** For example "stems" or "mix". */
  readonly name: string;
  readonly score: Score;
  readonly lanes?: readonly string[];
  readonly files: readonly string[];
  /** Each note's written position and played time, earliest first. */
  readonly played: readonly { readonly quarter: number; readonly seconds: number }[];
}

export interface Sampling {
  readonly seed: number;
  readonly songs: RegExp;
}

const SETS: readonly SongSet[] = ['lead', 'rhythm', 'band', 'kits', 'voice'];

const drumTakes = (song: Song): Take[] =>
  DRUM_TAKES.map((name) => ({
    set: 'drums',
    song: `drums/${song.name}`,
    name,
    score: song.score,
    files: [song.file(`${name}.flac`)],
    played: playedNotes(song).map(({ quarter, played }) => ({ quarter, seconds: played[name] })),
  }));

function choraleTakes(song: Song): Take[] {
  const notes: { quarter: number; played?: number }[] = JSON.parse(readFileSync(song.file('truth.json'), 'utf8')).right
    .notes;
  return ['stems', 'mix'].map((name) => ({
    set: 'chorales',
    song: `chorales/${song.name}`,
    name,
    score: song.score,
    files: choraleFiles(song, name),
    played: notes.flatMap(({ quarter, played }) => (played === undefined ? [] : { quarter, seconds: played })),
  }));
}

const songTakes = (set: SongSet): Take[] =>
  annotatedSongs(set)
    .filter(({ rough }) => !rough)
    .flatMap(({ name: song, score, lanes, takes, playedSeconds }) => {
      const played = [...playedSeconds].map(([{ quarter }, seconds]) => ({ quarter, seconds }));
      return Object.entries(takes).map(([name, files]) => ({ set, song, name, score, lanes, files, played }));
    });

export const allTakes = (drums: readonly Song[], chorales: readonly Song[]): Take[] =>
  [...drums.flatMap(drumTakes), ...chorales.flatMap(choraleTakes), ...SETS.flatMap(songTakes)].map((take) => ({
    ...take,
    played: take.played.toSorted((a, b) => a.seconds - b.seconds),
  }));

/** The same kind of take of the set's other songs. Their files have the same names. */
export const othersLike = (take: Take, all: readonly Take[]): Take[] =>
  all.filter(({ set, name, song }) => set === take.set && name === take.name && song !== take.song);

/** Seeded by name, so that a trial is the same whichever others are run. */
export const randomFor = ({ song, name }: Take, purpose: string, seed: number): (() => number) =>
  seeded(Number.parseInt(sha256(`${seed} ${purpose} ${song} ${name}`).slice(0, 5), 16));

/** The wanted takes of each set, in a seeded order. Asking for fewer songs only moves a take forward. */
export function drawn(takes: readonly Take[], purpose: string, { seed, songs }: Sampling): Take[][] {
  const ranked = takes
    .filter(({ song }) => songs.test(song))
    .map((take) => ({ take, rank: randomFor(take, `rank ${purpose}`, seed)() }));
  return [...groupBy(ranked, ({ take }) => take.set).values()].map((set) =>
    set.sort((a, b) => a.rank - b.rank).map(({ take }) => take),
  );
}

export const unchangedTrial = ({ song, name, score, files, lanes }: Take): Trial => ({
  kind: 'unchanged',
  song,
  detail: name,
  score,
  audio: () => [...files],
  options: () => ({ lanes }),
});

export const isFromSongs = ({ set }: Take): boolean => set !== 'drums' && set !== 'chorales';
