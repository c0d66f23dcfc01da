// Slips for the judges to learn from. A wrong note is as long, as soft and as much in key as the right ones around it.
import { drumFamily } from '../../src/score/drums.js';
import { median } from '../../src/stats.js';
import { pick, type Random, weighted } from '../synth/random.js';
import type { PlayedNote, PlayedPart } from './sound.js';

export interface WrittenNote extends Omit<PlayedNote, 'seconds'> {
  readonly isPlayed: boolean;
}

export const INTERVALS = [1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5, 7, 12, 12];

export class Planter {
  written: WrittenNote[];
  readonly unwritten: PlayedNote[] = [];
  readonly #playedOf = new Map<WrittenNote, PlayedNote>();
  readonly #isDrums: boolean;
  /** About a sixteenth. */
  readonly stepSeconds: number;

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
    this.stepSeconds = usual / 2 ** Math.max(0, Math.round(Math.log2(usual / (this.#isDrums ? 0.12 : 0.16))));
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
  add(note: Omit<WrittenNote, 'isPlayed'>): boolean {
    const apart = this.#isDrums ? 0.07 : 1.3 * this.part.slackSeconds;
    const isThere = (pitch: number, seconds: number): boolean =>
      this.#soundOf(pitch) === this.#soundOf(note.pitch) && Math.abs(seconds - note.gridSeconds) < apart;
    if (this.part.notes.some(({ pitch, seconds }) => isThere(pitch, seconds))) return false;
    if (this.written.some(({ pitch, gridSeconds }) => isThere(pitch, gridSeconds))) return false;
    this.written.push({ ...note, isPlayed: false });
    return true;
  }

  at(note: Omit<WrittenNote, 'isPlayed'>, gridSeconds: number): Omit<WrittenNote, 'isPlayed'> {
    return { ...note, gridSeconds, endSeconds: note.endSeconds + gridSeconds - note.gridSeconds };
  }

  remove(note: WrittenNote): boolean {
    const played = this.#playedOf.get(note);
    this.written = this.written.filter((other) => other !== note);
    if (played) this.unwritten.push(played);
    return true;
  }

  /** Writes a repeated note as part of the one before it. */
  tie(note: WrittenNote): boolean {
    const before = this.written.findLast((own) => own.pitch === note.pitch && own.gridSeconds < note.gridSeconds);
    if (!before || before.endSeconds < note.gridSeconds - this.stepSeconds) return false;
    Object.assign(before, { endSeconds: note.endSeconds });
    return this.remove(note);
  }

  repitch(note: WrittenNote, pitch?: number): boolean {
    const other = this.#isDrums
      ? this.#near(note).pitch
      : note.pitch + pick(this.random, [-1, 1]) * pick(this.random, INTERVALS);
    return this.add({ ...note, pitch: pitch ?? other }) && this.remove(note);
  }

  move(note: WrittenNote, steps = pick(this.random, [-2, -1, 1, 2])): boolean {
    return this.add(this.at(note, note.gridSeconds + steps * this.stepSeconds)) && this.remove(note);
  }

  /** A neighbour's pitch, on this stroke or soon after. While that pitch is still held, it is seldom written again. */
  invent(note: WrittenNote): boolean {
    const like = this.#near(note);
    const seconds = note.gridSeconds + pick(this.random, [0, 0, 1, 2]) * this.stepSeconds;
    const isHeld = this.written.some(
      (own) => own.pitch === like.pitch && own.gridSeconds < seconds && own.endSeconds > seconds + 0.05,
    );
    if (isHeld && !this.#isDrums && this.random() < 0.6) return false;
    return this.add({ ...this.at(note, seconds), pitch: like.pitch, ghost: like.ghost });
  }

  slip(share: number): void {
    const weights = this.#isDrums ? [18, 38, 38, 6, 0] : [43, 22, 26, 5, 4];
    const wanted = Math.floor(share * this.part.notes.length + this.random());
    for (let planted = 0, tries = 0; planted < wanted && tries < 20 * wanted; planted++) {
      const kind = weighted(
        this.random,
        (['repitch', 'remove', 'invent', 'move', 'tie'] as const).map((own, i) => [weights[i], own]),
      );
      for (let isDone = false; !isDone && tries < 20 * (planted + 1); tries++) {
        const note = pick(this.random, this.written);
        // A ghost note is seldom missed, and one that is cannot be held against a tab.
        isDone = Boolean(note?.isPlayed) && !note.dead && !(note.ghost && kind !== 'invent') && this[kind](note);
      }
    }
  }

  /** The written notes that are played, and pass a test. */
  right(test: (note: WrittenNote) => boolean = () => true): WrittenNote[] {
    return this.written.filter((note) => note.isPlayed && test(note));
  }
}
