// Random music for synthetic instruments. Its parts share a harmony, so their partials collide as a band's do.
import { range } from '../../src/stats.js';
import { bell, between, betweenRatios, pick, type Random, weighted } from '../synth/random.js';
import type { PlayedNote } from './sound.js';

export interface Piece {
  readonly quarterSeconds: number;
  readonly quarters: number;
  readonly scale: readonly number[];
  /** Pitch classes, the root first. */
  chordAt(quarter: number): readonly number[];
}

export type Texture = (piece: Piece, random: Random) => PlayedNote[];

export function pieceOf(random: Random, seconds: number): Piece {
  const [quarterSeconds, key, chordQuarters] = [
    60 / betweenRatios(random, 55, 170),
    Math.floor(12 * random()),
    pick(random, [1, 2, 4, 4]),
  ];
  const scale = [0, 2, 4, 5, 7, 9, 11].map((step) => (key + step) % 12);
  const quarters = Math.floor(seconds / quarterSeconds);
  const chords = range(quarters + 1).map(() => {
    const [degree, outOfKey] = [Math.floor(7 * random()), random() < 0.2 ? Math.floor(12 * random()) : 0];
    return [0, 2, 4, 6].slice(0, random() < 0.25 ? 4 : 3).map((step) => (scale[(degree + step) % 7] + outOfKey) % 12);
  });
  return { quarterSeconds, quarters, scale, chordAt: (quarter) => chords[Math.floor(quarter / chordQuarters)] };
}

const pitchesOf = (classes: readonly number[], low: number, high: number): number[] =>
  range(high - low + 1)
    .map((i) => low + i)
    .filter((pitch) => classes.includes(pitch % 12));

const RHYTHMS = [
  [0.25, 0.25, 0.5],
  [0.5],
  [0.5, 0.5, 1, 1.5],
  [0.25, 0.5, 0.75, 1, 2],
  [1, 1, 1, 0.5, 2],
  [2, 4],
  [1 / 3, 2 / 3, 1],
];

/** Plays `pitchesAt` along a random rhythm. `ring` is how many of its steps a note lasts. */
function along(
  { quarters, quarterSeconds }: Piece,
  random: Random,
  pitchesAt: (quarter: number) => readonly number[],
  { lengths = pick(random, RHYTHMS), ring = 1, strumSeconds = 0 } = {},
): PlayedNote[] {
  const [rests, held, looseSeconds] = [
    pick(random, [0, 0.1, 0.25]),
    pick(random, [1, 1, 1, 0.9, 0.6]),
    between(random, 0.003, 0.02),
  ];
  const notes: PlayedNote[] = [];
  for (let quarter = 1, length = 0; quarter < quarters - 1; quarter += length) {
    length = pick(random, lengths);
    if (random() < rests) continue;
    const gridSeconds = quarter * quarterSeconds;
    const start = gridSeconds + looseSeconds * bell(random);
    const endSeconds = start + Math.max(0.07, ring * held * length * quarterSeconds - 0.01);
    for (const [i, pitch] of pitchesAt(quarter).entries())
      notes.push({ pitch, gridSeconds, seconds: start + i * strumSeconds, endSeconds: endSeconds + i * strumSeconds });
  }
  // A string that is struck again stops ringing.
  return notes.map((note, i) => {
    const next = notes.slice(i + 1, i + 40).find(({ pitch }) => pitch === note.pitch);
    return { ...note, endSeconds: Math.min(note.endSeconds, (next?.seconds ?? Infinity) - 0.005) };
  });
}

export const line =
  (low: number, high: number, lengths?: number[]): Texture =>
  (piece, random) => {
    const repeats = pick(random, [0.05, 0.2, 0.5]);
    let last = (low + high) >> 1;
    const next = (quarter: number): number[] => {
      const classes = weighted(random, [
        [6, piece.chordAt(quarter)],
        [lengths ? 1 : 6, piece.scale],
        [0.6, range(12)],
      ]);
      const near = pitchesOf(classes, low, high).sort((a, b) => Math.abs(a - last) - Math.abs(b - last));
      if (random() > repeats) last = pick(random, near.slice(0, random() < 0.85 ? 4 : 9));
      return [last];
    };
    return along(piece, random, next, { lengths });
  };

export const chords: Texture = (piece, random) => {
  const [low, span, strumSeconds] = [
    Math.round(between(random, 40, 64)),
    pick(random, [11, 16, 24]),
    pick(random, [0, 0, 0.004, 0.01]),
  ];
  const voicing = (quarter: number): number[] =>
    pitchesOf(piece.chordAt(quarter), low, low + span).filter((_, i) => i === 0 || random() < 0.8);
  return along(piece, random, voicing, { strumSeconds });
};

export const powerChords: Texture = (piece, random) => {
  const shape = pick(random, [[0, 7], [0, 7, 12], [0]]);
  return along(piece, random, (quarter) =>
    shape.map((step) => pitchesOf([piece.chordAt(quarter)[0]], 38, 49)[0] + step),
  );
};

export const arpeggio: Texture = (piece, random) => {
  const low = Math.round(between(random, 40, 62));
  const string = (quarter: number): number[] => [pick(random, pitchesOf(piece.chordAt(quarter), low, low + 22))];
  return along(piece, random, string, { lengths: [pick(random, [0.25, 0.5, 0.5])], ring: pick(random, [1, 2, 4]) });
};

/** A groove that keeps time on one cymbal, with ghost notes and fills. */
export const groove: Texture = ({ quarters, quarterSeconds }, random) => {
  const [keeper, every, opens] = [
    pick(random, [42, 42, 42, 42, 42, 51, 51, 51, 51, 46, 46, 49, 49, 43, 54, 56]),
    pick(random, [1, 2, 2, 4]),
    pick(random, [0, 0, 0.15, 0.4]),
  ];
  const [kicks, ghosts, underSnare, isFree] = [
    between(random, 0.05, 0.3),
    pick(random, [0, 0, 0.2]),
    random() < 0.7,
    random() < 0.25,
  ];
  const [snare, kickSteps] = [random() < 0.12 ? 37 : 38, pick(random, [4, 8, 16, 16])];
  const [swing, looseSeconds] = [pick(random, [0, 0, 0, 1 / 6]), between(random, 0.003, 0.012)];
  return range(4 * quarters - 8).flatMap((step) => {
    const isFill = step % 32 > 27 && (step >> 5) % 2 === 0;
    const isSnare = isFree ? random() < 0.2 : step % 8 === 4;
    const isCrash = step % 32 === 0 && random() < 0.7;
    const keeps = isFree ? random() < 0.3 : step % every === 0 && (underSnare || !isSnare);
    const hits = isFill
      ? [pick(random, [38, 41, 43, 45, 48]), random() < 0.2 && pick(random, [36, 44])]
      : [
          (step % kickSteps === 0 || (!isSnare && random() < kicks)) && 36,
          isSnare && snare,
          isFree && random() < 0.15 && pick(random, [45, 48, 49, 51, 46]),
          isCrash ? 49 : keeps && (keeper === 42 && random() < opens ? 46 : keeper),
          keeper === 51 && step % 8 === 4 && opens > 0 && 44,
        ];
    const isGhost = !isFill && !isSnare && random() < ghosts;
    const gridSeconds = (1 + step / 4 + swing * [0, 0.5, 1, 0.5][step % 4]) * quarterSeconds;
    return [...hits, isGhost && 38].flatMap((pitch, i, all) => {
      if (pitch && all.indexOf(pitch) < i) return [];
      const seconds = gridSeconds + looseSeconds * bell(random);
      const ghost = i === all.length - 1 || (pitch === keeper && every === 1 && step % 2 === 1);
      return pitch ? [{ pitch, gridSeconds, seconds, endSeconds: seconds + 0.1, ghost }] : [];
    });
  });
};
