// Synthetic players, who add timbres and techniques that the real recordings lack.
import { drumFamily } from '../../src/score/drums.js';
import { range } from '../../src/stats.js';
import { between, pick, type Random, weighted } from '../synth/random.js';
import { render, SAMPLE_RATE } from '../synth/render.js';
import { arpeggio, chords, groove, line, type Piece, pieceOf, powerChords, type Texture } from './compose.js';
import { overdrive } from './effects.js';
import { type Action, playInstrument } from './instruments.js';
import { applause, playKit } from './kit.js';
import type { Sampler } from './sampler.js';
import type { PlayedNote, PlayedPart, Sound } from './sound.js';
import { KIT_RATE } from './strokes.js';

const SLACK_SECONDS = 0.05;

interface Role {
  readonly player: PlayedPart['player'];
  readonly texture: Texture;
  readonly actions: readonly Action[];
  /** General MIDI programs that sound at their written pitch. */
  readonly programs: readonly number[];
}

const GUITARS = [24, 25, 26, 27, 28, 29, 30];
const KEYS = [0, 1, 4, 5, 6, 7, 16, 17, 18, 19, 21];
const HELD = [40, 41, 42, 48, 49, 56, 57, 60, 61, 64, 65, 66, 68, 70, 71, 73, 80, 81, 89];
const EITHER: readonly Action[] = ['plucked', 'plucked', 'held'];

const ROLES = {
  lead: { player: 'any', texture: line(52, 88), actions: EITHER, programs: [...GUITARS, ...GUITARS, ...KEYS, ...HELD] },
  high: { player: 'any', texture: line(72, 99), actions: EITHER, programs: [0, 4, 11, 40, 73] },
  chords: { player: 'any', texture: chords, actions: EITHER, programs: [...GUITARS, ...KEYS, 0, 0, 48, 49, 61, 89] },
  riff: { player: 'any', texture: powerChords, actions: ['plucked'], programs: [27, 28, 29, 30] },
  arpeggio: { player: 'any', texture: arpeggio, actions: ['plucked'], programs: [0, 4, 24, 25, 27, 46] },
  bass: { player: 'bass', texture: line(25, 53), actions: ['plucked'], programs: [32, 33, 33, 34, 35, 36, 38, 39] },
  voice: { player: 'voice', texture: line(47, 76), actions: ['sung'], programs: [52, 53, 54] },
} satisfies Record<string, Role>;

function sampled(
  notes: readonly PlayedNote[],
  program: number | undefined,
  seconds: number,
  random: Random,
): Float32Array {
  const played = notes.map((note) => {
    const velocity = Math.round(note.ghost ? between(random, 35, 65) : between(random, 70, 110));
    return { ...note, bar: 1, quarter: 0, quarters: 0, velocity };
  });
  return render([{ name: '', kind: program === undefined ? 'drums' : 'pitched', program, notes: played }], seconds);
}

function play({ player, texture, actions, programs }: Role, piece: Piece, seconds: number, random: Random): Sound {
  const [isSampled, action, marks] = [random() < 0.45, pick(random, actions), pick(random, [0, 0.2])];
  const notes = texture(piece, random).map((note) => ({
    ...note,
    ghost: random() < marks / 3,
    dead: action === 'plucked' && random() < marks / 3,
    glide: !isSampled && note.endSeconds - note.seconds > 0.18 && random() < marks,
  }));
  const samples = isSampled
    ? sampled(notes, pick(random, programs), seconds, random)
    : playInstrument(notes, action, seconds, random);
  const sound = {
    samples,
    sampleRate: SAMPLE_RATE,
    parts: [{ player, notes, slackSeconds: SLACK_SECONDS }],
    unknown: [],
  };
  if (!isSampled && player === 'any' && action === 'plucked' && random() < (texture === powerChords ? 0.8 : 0.2))
    overdrive(sound, random);
  return sound;
}

/** Four held lines that move together, each on its own instrument. */
function quartet(piece: Piece, seconds: number, random: Random): Sound[] {
  return [38, 50, 55, 62].map((low) => {
    const texture = line(low, low + 19, [1, 1, 1, 1, 1, 0.5, 2]);
    return play({ player: 'any', texture, actions: ['held'], programs: HELD }, piece, seconds, random);
  });
}

export function syntheticBand(players: number, seconds: number, random: Random): Sound[] {
  const piece = pieceOf(random, seconds);
  if (players === 4) return quartet(piece, seconds, random);
  const { lead, high, riff, bass, voice } = ROLES;
  const roles = [
    lead,
    lead,
    lead,
    high,
    ROLES.chords,
    ROLES.chords,
    ROLES.chords,
    riff,
    ROLES.arpeggio,
    bass,
    bass,
    voice,
  ];
  return range(players).map(() => play(pick(random, roles), piece, seconds, random));
}

/** A whole kit, or with `families` the stem of some of its pieces and then the rest. */
export function syntheticDrums(
  seconds: number,
  random: Random,
  families?: readonly string[],
  sampler?: Sampler,
): Sound[] {
  const [all, isSampled] = [groove(pieceOf(random, seconds), random), !sampler && random() < 0.15];
  const isKept = (note: PlayedNote): boolean => families?.includes(drumFamily(note.pitch)) ?? true;
  return [all.filter(isKept), all.filter((note) => !isKept(note))]
    .filter((notes) => notes.length)
    .map((notes) => ({
      samples: isSampled
        ? sampled(notes, undefined, seconds, random)
        : playKit(notes, seconds, random, (pitch) => (random() < 0.85 ? sampler?.strokesOf(pitch, random) : undefined)),
      sampleRate: isSampled ? SAMPLE_RATE : KIT_RATE,
      parts: [{ player: 'drums', notes, slackSeconds: SLACK_SECONDS }],
      unknown: [],
    }));
}

/** The soundfont's kit, whose snare all but hides its hat. The cymbal often rests on the snare, so only its sound tells. */
export function soundFontDrums(seconds: number, random: Random): Sound {
  const all = groove(pieceOf(random, seconds), random);
  const snares = new Set(all.flatMap(({ pitch, gridSeconds }) => (drumFamily(pitch) === 'snare' ? gridSeconds : [])));
  const rests = pick(random, [0, 0, 0.5, 1]);
  const notes = all.filter(
    ({ pitch, gridSeconds }) =>
      !(['hat', 'ride'].includes(drumFamily(pitch)) && snares.has(gridSeconds) && random() < rests),
  );
  return {
    samples: sampled(notes, undefined, seconds, random),
    sampleRate: SAMPLE_RATE,
    parts: [{ player: 'drums', notes, slackSeconds: SLACK_SECONDS }],
    unknown: [],
  };
}

/** Speech or applause, in which there are no notes. */
export function notMusic(seconds: number, random: Random): Sound {
  const syllables = (): PlayedNote[] => {
    const low = pick(random, [40, 45, 53]);
    return line(
      low,
      low + 7,
      [0.25, 0.25, 0.4],
    )({ ...pieceOf(random, seconds), quarterSeconds: 0.6, quarters: seconds / 0.6, chordAt: () => range(12) }, random);
  };
  return weighted<() => Sound>(random, [
    [1, () => ({ samples: applause(seconds, random), sampleRate: KIT_RATE, parts: [], unknown: [] })],
    [
      1,
      () => ({
        samples: playInstrument(syllables(), 'spoken', seconds, random),
        sampleRate: SAMPLE_RATE,
        parts: [],
        unknown: [],
      }),
    ],
  ])();
}
