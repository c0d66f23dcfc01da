// What the networks learn from: the real recordings transposed, coloured and mixed anew, and synthetic players.
import { Analyser, type Features } from '../../src/check/listen/features.js';
import { drumFamily } from '../../src/score/drums.js';
import { groupBy } from '../../src/stats.js';
import { bell, between, betweenRatios, pick, type Random, weighted } from '../synth/random.js';
import { addNoise, compress, equalise, fade, filter, overdrive, reverberate } from './effects.js';
import { sibilants } from './kit.js';
import type { Recording } from './recordings.js';
import { Sampler } from './sampler.js';
import { asBleed, excerpt, mixed, type Sound, secondsOf } from './sound.js';
import { notMusic, soundFontDrums, syntheticBand, syntheticDrums } from './synthetic.js';

export type Kind = 'drums' | 'pitched';

export interface Scene extends Sound {
  /** Whether it is a stem of its parts, and not a mix in which others may play. */
  readonly isOwnStem: boolean;
  /** For the stem of a piece of the kit, the families that it holds. Its parts are still the whole kit's. */
  readonly pieces?: readonly string[];
}

/** How often some drum scenes are drawn. */
export interface Emphasis {
  /** Times the usual. A listener needs their variety, and a judge the real kits' faults. */
  readonly madeKits: number;
  /** These two stand beside about a hundred others. */
  readonly leadIns: number;
  readonly soundFont: number;
}

type Layer = readonly [sound: Sound, decibels: number];

const RATES: Record<Kind, number> = { drums: 44_100, pitched: 22_050 };
const PIECES = [['kick'], ['snare'], ['hat'], ['tom'], ['ride', 'crash'], ['hat', 'ride', 'crash']];

/** The songs of one of the two kit players share a kit. */
const kitOf = ({ set, song }: Recording): string => (set === 'kits' ? song[0] : song);
const DRUM_STEMS = /^(kits|drums)\/stem/;

/** Draws scenes from some recordings. */
export class Studio {
  #sampler?: Sampler;

  constructor(
    readonly recordings: readonly Recording[],
    readonly kind: Kind,
    readonly seconds: number,
    readonly random: Random,
    readonly emphasis: Emphasis = { madeKits: 1, leadIns: 0, soundFont: 0 },
  ) {}

  #chance(share: number): boolean {
    return this.random() < share;
  }

  #between(least: number, most: number): number {
    return between(this.random, least, most);
  }

  #all(pattern: RegExp): Recording[] {
    return this.recordings.filter(({ set, take }) => pattern.test(`${set}/${take}`));
  }

  /** Longer recordings are drawn more often. */
  #any(pattern: RegExp): Recording {
    return weighted(
      this.random,
      this.#all(pattern).map((own) => [secondsOf(own), own]),
    );
  }

  /** The same passage of each sound, moved by up to so many whole semitones and a few cents. */
  #cut(sounds: readonly Sound[], mostSemitones: number): Sound[] {
    const moved = this.#between(-mostSemitones - 0.5, mostSemitones + 0.5) * pick(this.random, [0, 0.5, 1, 1]);
    const semitones = Math.round(moved) + (mostSemitones ? 0.04 * bell(this.random) : 0);
    const spare = secondsOf(sounds[0]) - this.seconds * 2 ** (semitones / 12);
    const cut = {
      fromSeconds: this.#between(-0.5, Math.max(-0.1, spare + 0.5)),
      seconds: this.seconds,
      sampleRate: RATES[this.kind],
      semitones,
    };
    return sounds.map((sound) => {
      const own = excerpt(sound, cut);
      if (this.#chance(0.7)) equalise(own, this.random, 9);
      return own;
    });
  }

  #real(pattern: RegExp, mostSemitones = 4): Sound {
    return this.#cut([this.#any(pattern)], mostSemitones)[0];
  }

  #withSameSong(first: Recording, pattern: RegExp): Recording[] {
    return [first, ...this.#all(pattern).filter((other) => other.song === first.song && other !== first)];
  }

  #driven(sound: Sound, share: number): Sound {
    if (this.#chance(share)) overdrive(sound, this.random);
    return sound;
  }

  #synthetic(players: number): Layer[] {
    return this.#cut(syntheticBand(players, this.seconds, this.random), 0).map((sound) => [
      sound,
      this.#between(-5, 2),
    ]);
  }

  /** Each kit is drawn more evenly than its length would have it. */
  #kit(pattern = DRUM_STEMS): Sound {
    const kits = [...groupBy(this.#all(pattern), kitOf).values()];
    const kit = weighted(
      this.random,
      kits.map((own) => [own[0].set === 'kits' ? Math.sqrt(own.length) : 1, own]),
    );
    return this.#cut([pick(this.random, kit)], 4)[0];
  }

  /** Pitched players with no drums. */
  #backing(): Sound {
    const guitar = (pattern: RegExp): Layer => [this.#driven(this.#real(pattern), 0.35), this.#between(-4, 2)];
    return mixed(
      weighted<() => Layer[]>(this.random, [
        [
          3,
          () =>
            this.#cut(this.#withSameSong(this.#any(/^bass\/stems\/other/), /^bass\/stems\/bass/), 3).map((own) => [
              own,
              this.#between(-4, 2),
            ]),
        ],
        [
          3,
          () => [
            guitar(/^rhythm/),
            [this.#real(/^bass\/stems\/bass/), -2],
            ...(this.#chance(0.5) ? [[this.#real(/^voice/), 0] as const] : []),
          ],
        ],
        [2, () => [guitar(/^(lead|rhythm)/)]],
        [2, () => this.#synthetic(pick(this.random, [2, 3]))],
      ])(),
    );
  }

  #stem(sound: Sound): Scene {
    const other = (): Sound => asBleed(this.kind === 'pitched' && this.#chance(0.5) ? this.#kit() : this.#backing());
    return {
      ...(this.#chance(0.2)
        ? mixed([
            [sound, 0],
            [other(), this.#between(-45, -24)],
          ])
        : sound),
      isOwnStem: true,
    };
  }

  #band(layers: readonly Layer[], drumShare: number): Scene {
    const drums: Layer[] = this.#chance(drumShare) ? [[this.#kit(), this.#between(-6, 4)]] : [];
    return { ...mixed([...layers, ...drums]), isOwnStem: false };
  }

  #pitchedScene(): Scene {
    const duo = (): Layer[] =>
      this.#cut(this.#withSameSong(this.#any(/^rhythm\/clean/), /^lead\/clean/), 4).map((own) => [
        this.#driven(own, 0.2),
        this.#between(-3, 3),
      ]);
    const bassBand = (): Layer[] =>
      this.#cut(this.#withSameSong(this.#any(/^bass\/stems\/bass/), /^bass\/stems/), 4).map((own) => [
        own,
        this.#between(-4, 4),
      ]);
    return weighted<() => Scene>(this.random, [
      [8, () => this.#stem(this.#driven(this.#real(/^lead\/clean/, 5), 0.2))],
      [9, () => this.#stem(this.#driven(this.#real(/^rhythm\/clean/, 5), 0.2))],
      [8, () => this.#stem(this.#real(/^(lead|rhythm)\/amp/))],
      [3, () => this.#stem(this.#real(/^band/))],
      [8, () => this.#band(duo(), 0.8)],
      [
        3,
        () =>
          this.#band(
            [
              [this.#driven(this.#real(/^(lead|rhythm)\/clean/), 0.4), 0],
              [this.#real(/^bass\/stems\/bass/), -2],
              [this.#real(/^voice/), 0],
            ],
            0.8,
          ),
      ],
      [14, () => this.#stem(this.#real(/^voice/, 6))],
      [
        7,
        () =>
          this.#band(
            [
              [this.#real(/^voice/, 6), 0],
              [this.#backing(), this.#between(-7, 3)],
            ],
            0.6,
          ),
      ],
      [9, () => ({ ...this.#real(/^records/, 3), isOwnStem: false })],
      [3, () => this.#stem(this.#real(/^bass\/\w+\/bass/))],
      [3, () => this.#band(bassBand(), 0)],
      [12, () => this.#stem(mixed(this.#synthetic(pick(this.random, [1, 1, 1, 2]))))],
      [5, () => this.#band(this.#synthetic(4), 0)],
      [6, () => this.#band(this.#synthetic(pick(this.random, [2, 3, 3, 5])), 0.6)],
      [2, () => this.#band([[this.#cut([notMusic(this.seconds, this.random)], 0)[0], 0]], 0.3)],
    ])();
  }

  /** A real kit through a steep filter stands in for a separator's stem of its kick or its cymbals. */
  #filteredPiece(): Scene {
    const [kit, isKick] = [this.#kit(), this.#chance(0.3)];
    const hz = isKick ? this.#between(120, 400) : this.#between(1500, 4000);
    for (let pass = 0; pass < 2; pass++) filter(kit, isKick ? 'low' : 'high', hz);
    const pieces = isKick ? ['kick'] : ['hat', 'ride', 'crash'];
    return {
      ...kit,
      pieces,
      unknown: isKick ? ['snare', 'tom', 'percussion'] : ['kick', 'snare', 'tom'],
      isOwnStem: true,
    };
  }

  #madeKit(pieces?: readonly string[]): Sound[] {
    this.#sampler ??= new Sampler(this.#all(DRUM_STEMS), kitOf);
    return this.#cut(
      syntheticDrums(this.seconds, this.random, pieces, this.#chance(0.3) ? this.#sampler : undefined),
      1,
    );
  }

  #syntheticPiece(): Scene {
    const pieces = pick(this.random, PIECES);
    const [piece, rest] = this.#madeKit(pieces);
    const bleed = this.#chance(0.5) ? this.#between(-45, -22) : -200;
    const stem = rest
      ? mixed([
          [piece, 0],
          [rest, bleed],
        ])
      : piece;
    const held = new Set(piece.parts[0].notes.map((note) => drumFamily(note.pitch)));
    return { ...stem, pieces: [...held], isOwnStem: true };
  }

  /** Speech or applause and then a kit, so that each is heard against the other's levels. */
  #afterLeadIn(kit: Sound): Scene {
    const [{ sampleRate }, seconds] = [kit, this.#between(0.25, 0.6) * this.seconds];
    const [crowd] = this.#cut([notMusic(this.seconds, this.random)], 3);
    const hisses = { ...crowd, samples: sibilants(this.seconds, this.random) };
    const leadIn = mixed([
      [crowd, 0],
      [hisses, this.#between(-30, 2)],
    ]);
    const ending = leadIn.samples.subarray(0.8 * seconds * sampleRate);
    ending.set(ending.map((sample, i) => sample * Math.max(0, 1 - i / (0.2 * seconds * sampleRate))));
    const late = excerpt(kit, { fromSeconds: -seconds, seconds: this.seconds, sampleRate, semitones: 0 });
    return this.#stem(
      mixed([
        [late, 0],
        [leadIn, this.#between(-15, 12)],
      ]),
    );
  }

  #drumScene(): Scene {
    const synthetic = (): Sound => this.#madeKit()[0];
    const under = (kit: Sound): Scene =>
      this.#band(
        [
          [kit, 0],
          [this.#backing(), this.#between(-15, 7)],
        ],
        0,
      );
    return weighted<() => Scene>(this.random, [
      [31, () => this.#stem(this.#kit())],
      [16, () => under(this.#kit())],
      [9, () => ({ ...this.#kit(/^(kits\/mix|drums\/(live|mix))/), isOwnStem: false })],
      [4, () => this.#filteredPiece()],
      [22 * this.emphasis.madeKits, () => this.#stem(synthetic())],
      [9 * this.emphasis.madeKits, () => under(synthetic())],
      [7, () => this.#syntheticPiece()],
      [
        3,
        () =>
          this.#band(
            [[this.#chance(0.6) ? this.#cut([notMusic(this.seconds, this.random)], 0)[0] : this.#backing(), 0]],
            0,
          ),
      ],
      [this.emphasis.soundFont, () => this.#stem(this.#cut([soundFontDrums(this.seconds, this.random)], 0)[0])],
      [this.emphasis.leadIns, () => this.#afterLeadIn(this.#chance(0.5) ? this.#kit() : this.#kit(/^(kits|drums)/))],
    ])();
  }

  next(): Scene {
    const scene = this.kind === 'drums' ? this.#drumScene() : this.#pitchedScene();
    if (this.#chance(0.25)) reverberate(scene, this.random);
    if (this.#chance(0.2)) compress(scene, this.random);
    if (this.#chance(0.12)) addNoise(scene, this.random, this.#between(-45, -8));
    if (this.#chance(0.06)) fade(scene, this.random);
    if (this.kind === 'drums' && this.#chance(0.12)) {
      const hz = betweenRatios(this.random, 3500, 12_000);
      for (let pass = 0; pass < 4; pass++) filter(scene, 'low', hz, 0.8);
    }
    return scene;
  }
}

export function featuresOf({ samples, sampleRate }: Sound, kind: Kind): Features {
  const analyser = new Analyser(sampleRate, { drums: kind === 'drums', pitched: kind === 'pitched' });
  analyser.push(samples);
  return analyser.finish();
}
