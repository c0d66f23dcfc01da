// Wrong scores for the judges to learn from. A wrong note is as long, as soft and as much in key as the right ones around it.
import { drumFamily } from '../../src/score/drums.js';
import { median, range } from '../../src/stats.js';
import { bell, between, pick, type Random, weighted } from '../synth/random.js';
import type { PlayedNote, PlayedPart } from './sound.js';

export interface WrittenNote extends Omit<PlayedNote, 'seconds'> {
  readonly isPlayed: boolean;
}

export interface Draft {
  readonly written: WrittenNote[];
  /** What is played and not written. */
  readonly unwritten: PlayedNote[];
  /** How much it counts. A fault that runs through a whole lane is rare, and has many notes. */
  readonly weight: number;
}

const INTERVALS = [1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5, 7, 12, 12];

const [SPOILT_WEIGHT, PADDED_WEIGHT] = [0.2, 0.7];

class Planter {
  written: WrittenNote[];
  readonly unwritten: PlayedNote[] = [];
  readonly #playedOf = new Map<WrittenNote, PlayedNote>();
  readonly #isDrums: boolean;
  /** About a sixteenth. */
  readonly #stepSeconds: number;

  constructor(
    readonly part: PlayedPart,
    readonly random: Random,
  ) {
    this.written = part.notes.map((note) => ({
      ...note,
      endSeconds: note.gridSeconds + note.endSeconds - note.seconds,
      isPlayed: true,
    }));
    for (const [i, note] of this.written.entries()) this.#playedOf.set(note, part.notes[i]);
    this.#isDrums = part.player === 'drums';
    const gaps = part.notes.slice(1).map((note, i) => note.gridSeconds - part.notes[i].gridSeconds);
    const usual = median(gaps.filter((gap) => gap > 0.06)) || 0.25;
    this.#stepSeconds = usual / 2 ** Math.max(0, Math.round(Math.log2(usual / (this.#isDrums ? 0.12 : 0.16))));
  }

  #soundOf(pitch: number): string | number {
    return this.#isDrums ? drumFamily(pitch) : pitch;
  }

  #near(note: WrittenNote): PlayedNote {
    return pick(
      this.random,
      this.part.notes.filter((other) => Math.abs(other.gridSeconds - note.gridSeconds) < 2.5),
    );
  }

  /** Adds a note that is not played, unless that sound does start about then. Returns whether it did. */
  #add(note: Omit<WrittenNote, 'isPlayed'>): boolean {
    const apart = this.#isDrums ? 0.07 : 1.3 * this.part.slackSeconds;
    const isThere = (pitch: number, seconds: number): boolean =>
      this.#soundOf(pitch) === this.#soundOf(note.pitch) && Math.abs(seconds - note.gridSeconds) < apart;
    if (this.part.notes.some(({ pitch, seconds }) => isThere(pitch, seconds))) return false;
    if (this.written.some(({ pitch, gridSeconds }) => isThere(pitch, gridSeconds))) return false;
    this.written.push({ ...note, isPlayed: false });
    return true;
  }

  #at(note: Omit<WrittenNote, 'isPlayed'>, gridSeconds: number): Omit<WrittenNote, 'isPlayed'> {
    return { ...note, gridSeconds, endSeconds: note.endSeconds + gridSeconds - note.gridSeconds };
  }

  remove(note: WrittenNote): boolean {
    const played = this.#playedOf.get(note);
    this.written = this.written.filter((other) => other !== note);
    if (played) this.unwritten.push(played);
    return true;
  }

  repitch(note: WrittenNote, pitch?: number): boolean {
    const other = this.#isDrums
      ? this.#near(note).pitch
      : note.pitch + pick(this.random, [-1, 1]) * pick(this.random, INTERVALS);
    return this.#add({ ...note, pitch: pitch ?? other }) && this.remove(note);
  }

  move(note: WrittenNote, steps = pick(this.random, [-2, -1, 1, 2])): boolean {
    return this.#add(this.#at(note, note.gridSeconds + steps * this.#stepSeconds)) && this.remove(note);
  }

  /** A neighbour's pitch, on this stroke or soon after. While that pitch is still held, it is seldom written again. */
  invent(note: WrittenNote): boolean {
    const like = this.#near(note);
    const seconds = note.gridSeconds + pick(this.random, [0, 0, 1, 2]) * this.#stepSeconds;
    const isHeld = this.written.some(
      (own) => own.pitch === like.pitch && own.gridSeconds < seconds && own.endSeconds > seconds + 0.05,
    );
    if (isHeld && !this.#isDrums && this.random() < 0.6) return false;
    return this.#add({ ...this.#at(note, seconds), pitch: like.pitch, ghost: like.ghost });
  }

  slip(share: number): void {
    const weights = this.#isDrums ? [18, 38, 38, 6] : [44, 25, 26, 5];
    const wanted = Math.floor(share * this.part.notes.length + this.random());
    for (let planted = 0, tries = 0; planted < wanted && tries < 20 * wanted; planted++) {
      const kind = weighted(
        this.random,
        (['repitch', 'remove', 'invent', 'move'] as const).map((own, i) => [weights[i], own]),
      );
      for (let isDone = false; !isDone && tries < 20 * wanted; tries++) {
        const note = pick(this.random, this.written);
        // A ghost note is seldom missed, and one that is cannot be held against a tab.
        isDone = Boolean(note?.isPlayed) && !note.dead && !(note.ghost && kind !== 'invent') && this[kind](note);
      }
    }
  }

  /** A dead note has no pitch to speak of. It is played wherever something is struck. */
  deaden(): void {
    for (const like of this.#right(() => this.random() < 0.15)) {
      const gridSeconds = like.gridSeconds + (this.random() < 0.12 ? this.#stepSeconds : 0);
      const isStruck = this.part.notes.some(({ seconds }) => Math.abs(seconds - gridSeconds) < this.part.slackSeconds);
      const pitch = like.pitch + pick(this.random, [-6, -3, -1, 1, 3, 6]);
      this.written.push({
        pitch,
        gridSeconds,
        endSeconds: gridSeconds + this.#stepSeconds,
        dead: true,
        isPlayed: isStruck,
      });
    }
  }

  #right(test: (note: WrittenNote) => boolean): WrittenNote[] {
    return this.written.filter((note) => note.isPlayed && test(note));
  }

  /** Fills a lane up to sixteenths, as a transcriber does who takes a cymbal's ring for strokes. */
  pad(): void {
    const cymbals = this.#right(({ pitch }) => ['hat', 'ride'].includes(drumFamily(pitch)));
    const like = pick(this.random, cymbals.length && this.random() < 0.8 ? cymbals : this.written);
    const [ghost, until] = [this.random() < 0.75, this.random() < 0.7 ? Infinity : between(this.random, 5, 18)];
    for (const { gridSeconds } of this.#right((note) => note.gridSeconds < until))
      for (const step of range(4)) this.#add({ ...this.#at(like, gridSeconds + step * this.#stepSeconds), ghost });
  }

  /** A fault that runs through a whole lane, which the lane's other notes would otherwise teach as right. */
  spoilDrums(): void {
    const { random } = this;
    const like = pick(random, this.written);
    const own = this.#right(({ pitch }) => drumFamily(pitch) === drumFamily(like.pitch));
    const share = pick(random, [0.4, 1, 1]);
    const strokes = this.#right(() => random() < share);
    weighted<() => unknown>(random, [
      [2, () => strokes.map((note) => this.#add(this.#at(like, note.gridSeconds)))],
      [
        3,
        (pitch = pick(random, [45, 48, 43, 45, 49, 51, 54])) =>
          (random() < 0.5 ? own : strokes).map((note) => this.#add({ ...note, pitch, ghost: false })),
      ],
      [1.5, () => own.map((note) => this.move(note, 1))],
      [2, () => own.map((note) => this.remove(note))],
      [1.5, () => this.slip(between(random, 0.3, 0.9))],
    ])();
  }

  spoilPitches(): void {
    const { random } = this;
    const shift = pick(random, [-1, 1]) * pick(random, INTERVALS);
    const split = (note: WrittenNote): unknown =>
      range(Math.min(8, Math.round((note.endSeconds - note.gridSeconds) / this.#stepSeconds))).map((step) => {
        const gridSeconds = note.gridSeconds + step * this.#stepSeconds;
        return step
          ? this.#add({ ...note, gridSeconds, endSeconds: gridSeconds + this.#stepSeconds })
          : Object.assign(note, { endSeconds: gridSeconds + this.#stepSeconds });
      });
    weighted<() => unknown>(random, [
      [1, () => this.#right(() => true).map((note) => this.repitch(note, note.pitch + shift))],
      [1, () => this.#right(() => true).map(split)],
      [
        1,
        (top = median(this.part.notes.map(({ pitch }) => pitch)) + 3) =>
          this.#right(({ pitch }) => pitch > top).map((note) => this.remove(note)),
      ],
      [2, () => this.slip(between(random, 0.25, 0.9))],
    ])();
  }
}

/** The part as a tab with about one note in ten wrong, on a clock that is a little off. */
export function draftOf(part: PlayedPart, random: Random): Draft {
  const planter = new Planter(part, random);
  planter.slip(pick(random, [0.03, 0.1, 0.1, 0.1, 0.17]));
  const isSpoilt = planter.written.length > 0 && random() < (part.player === 'drums' ? 0.12 : 0.04);
  if (isSpoilt && part.player === 'drums') planter.spoilDrums();
  else if (isSpoilt) planter.spoilPitches();
  const isPadded = part.player === 'drums' && !isSpoilt && random() < 0.08;
  if (isPadded) planter.pad();
  if (part.player !== 'drums' && part.player !== 'voice' && random() < 0.12) planter.deaden();
  const [wander, marks] = [
    between(random, 0, part.player === 'drums' ? 0.006 : 0.3 * part.slackSeconds),
    random() < 0.08 ? 0.3 : 0,
  ];
  const waves = range(3).map(() => [between(random, 1, 9), 6 * random(), bell(random)]);
  const offAt = (seconds: number): number =>
    waves.reduce((off, [speed, phase, size]) => off + wander * size * Math.sin(speed * seconds + phase), 0);
  const written = planter.written.map((note) => ({
    ...note,
    // A mark must excuse no wrong note, so right and wrong ones get it alike.
    glide: note.glide || (part.player !== 'drums' && random() < marks),
    gridSeconds: note.gridSeconds + offAt(note.gridSeconds),
    endSeconds: note.endSeconds + offAt(note.gridSeconds),
  }));
  return {
    written: written.sort((a, b) => a.gridSeconds - b.gridSeconds || a.pitch - b.pitch),
    unwritten: planter.unwritten,
    weight: isSpoilt ? SPOILT_WEIGHT : isPadded ? PADDED_WEIGHT : 1,
  };
}
