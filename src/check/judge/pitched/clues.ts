// The numbers that the pitch judge's network reads. None says whether a note is in key, or of a usual length.
import { isSoft } from '../../../score/dynamics.js';
import { bestOf, clamp, firstAtLeast, groupBy, mean, median, quantile } from '../../../stats.js';
import { pitchFrameAt } from '../../listen/activations.js';
import type { PitchFeatures } from '../../listen/features.js';
import { type Loudness, peakDecibels } from '../../listen/loudness.js';
import { type Player, STARTS } from '../../listen/networks.js';
import { CHANNEL } from '../../listen/pitch-spectra.js';
import {
  bodyOf,
  framesAround,
  type Intonation,
  intonationOf,
  levelOf,
  oddsOf,
  type Subject,
  soundingOf,
  startOf,
} from './sound.js';
import { activationClues, spectrumClues } from './sound-clues.js';
import { type PlacedNote, REACH_SPREADS, type Start, type Starts, startsNear } from './starts.js';
import { Strokes } from './strokes.js';
import { TOGETHER_SECONDS, type Written } from './written.js';

/** One file, and all that the score has on it. */
export interface Scene {
  readonly features: PitchFeatures;
  readonly loudness: Loudness;
  readonly isOwnStem: boolean;
  readonly written: Written;
  /** The starts that some written note has. */
  readonly claimed: ReadonlySet<Start>;
}

/** Whether no written note accounts for a start. */
export const isFree = ({ claimed, written }: Scene, start: Start): boolean =>
  !claimed.has(start) && !written.isStruck(start.pitch, start.seconds);

export interface PlacedLane {
  readonly player: Player;
  readonly starts: Starts;
  readonly placed: readonly PlacedNote[];
  readonly spread: number;
}

interface Measures extends Intonation {
  readonly start: number;
  readonly sounding: number;
  readonly level: number;
}

/** Semitones to the pitches that a note may be mistaken for, or be a partial of, or have as partials. */
const RELATIVES = [-24, -19, -12, -7, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 12, 19];
/** So many notes either side are a note's neighbourhood. */
const NEAR_NOTES = 8;

export const subjectOf = ({ note, seconds }: PlacedNote): Subject => ({
  pitch: note.pitch,
  seconds,
  endSeconds: Math.max(seconds + 0.06, (note.endSeconds + seconds + note.endSeconds - note.seconds) / 2),
});

const logSeconds = (seconds: number): number => Math.log(clamp(seconds, 0.03, 3)) / 2;

const flag = (isSet: unknown): number => (isSet ? 2 : 0);

/** Gathers the clues about one lane's notes, and about what else is heard beside them. */
export class LaneClues {
  readonly #channel: number;
  readonly #measures: readonly Measures[];
  readonly #times: readonly number[];
  readonly #byPitch: Map<number, number[]>;
  readonly #norms: readonly number[];
  readonly #usual: Measures;
  readonly #strokes: Strokes;

  constructor(
    readonly scene: Scene,
    readonly lane: PlacedLane,
  ) {
    const { placed, starts, player, spread } = lane;
    this.#channel = STARTS[player];
    this.#strokes = new Strokes(scene.features, this.#channel, placed);
    this.#measures = placed.map((own) => this.#measure(subjectOf(own)));
    this.#times = placed.map(({ note }) => note.seconds);
    this.#byPitch = groupBy([...placed.keys()], (i) => placed[i].note.pitch);
    const all = (key: Exclude<keyof Measures, 'profile'>): number[] => this.#measures.map((own) => own[key]);
    const [start, sounding, level, semitones] = (['start', 'sounding', 'level', 'semitones'] as const).map((key) =>
      median(all(key)),
    );
    this.#usual = { start, sounding, level, semitones, profile: [] };
    const [first, last] = [this.#times[0], this.#times[this.#times.length - 1]];
    const unexplained = starts.all.filter(
      (own) => own.probability > 0.5 && !scene.claimed.has(own) && own.seconds > first && own.seconds < last,
    );
    this.#norms = [
      ...[start, sounding, semitones, quantile(all('start'), 0.25), quantile(all('sounding'), 0.25)],
      3 * median(all('semitones').map((own) => Math.abs(own - semitones))),
      Math.log(0.05 + Math.min(5, unexplained.length / (placed.length + 5))) / 2,
      ...[player === 'voice', player === 'bass', scene.isOwnStem].map(Number),
      10 * spread,
    ];
  }

  #measure(subject: Subject): Measures {
    const { features } = this.scene;
    const { pitch, seconds } = subject;
    const { profile, semitones } = intonationOf(features, subject);
    const body = bodyOf(subject);
    return {
      profile,
      semitones,
      start: startOf(features, pitch, this.#channel, framesAround(pitchFrameAt(seconds), 1)),
      sounding: oddsOf(soundingOf(features, pitch, this.#channel, body)),
      level: mean([0, 12, 19].map((partial) => levelOf(features, pitch + partial, CHANNEL.long, body))),
    };
  }

  /** What sounds at related pitches, and whether the score accounts for it. */
  #relativeClues(subject: Subject, self?: PlacedNote): number[] {
    const { features, written } = this.scene;
    const { seconds } = subject;
    const attack = framesAround(pitchFrameAt(seconds), pitchFrameAt(1.3 * this.lane.spread));
    const body = bodyOf(subject);
    const clues: number[] = [];
    for (const step of RELATIVES) {
      const pitch = subject.pitch + step;
      clues.push(
        1.75 + startOf(features, pitch, this.#channel, attack),
        1.5 + oddsOf(soundingOf(features, pitch, this.#channel, body)),
        2 * Number(written.isStruck(pitch, seconds, self)),
        2 * written.ringing(pitch, seconds),
      );
    }
    return clues.map((clue) => clue / 2);
  }

  /** The note beside its neighbours, its chord, and the lane's other notes of its pitch. */
  #laneClues({ pitch, seconds }: Subject, own: Measures, self?: number): number[] {
    const { placed } = this.lane;
    const next = self ?? firstAtLeast(this.#times, seconds);
    const from = Math.max(0, next - NEAR_NOTES);
    const near = placed
      .slice(from, next + NEAR_NOTES + 1)
      .map((_, i) => from + i)
      .filter((i) => i !== self);
    const chord = near.filter((i) => Math.abs(placed[i].seconds - seconds) < TOGETHER_SECONDS);
    const all = this.#byPitch.get(pitch) ?? [];
    const among = firstAtLeast(all, next);
    const alike = all.slice(Math.max(0, among - 3), among + 4).filter((i) => i !== self);
    const typical = (notes: readonly number[], key: Exclude<keyof Measures, 'profile'>): number =>
      notes.length ? median(notes.map((i) => this.#measures[i][key])) : this.#usual[key];
    const tuning = typical(near, 'semitones');
    const semitonesOut = Math.min(24, ...near.map((i) => Math.abs(placed[i].note.pitch - pitch)));
    const starts = near.map((i) => placed[i].seconds - seconds);
    const ends = near
      .filter((i) => placed[i].seconds < seconds + 0.05)
      .map((i) => subjectOf(placed[i]).endSeconds - seconds);
    const place = [
      semitonesOut / 8,
      Number(alike.length > 0),
      ...[1, -1].map((side) =>
        logSeconds(Math.min(...starts.map((away) => side * away).filter((away) => away > -0.03))),
      ),
      4 * clamp(Math.max(...ends), -0.3, 0.4),
    ];
    const weakest = Math.min(
      1.5,
      ...near
        .filter((i) => Math.abs(placed[i].seconds - seconds) < 2 * this.lane.spread)
        .map((i) => this.#measures[i].sounding),
    );
    return [
      ...[near, chord, alike].flatMap((notes) => [
        typical(notes, 'start'),
        typical(notes, 'sounding'),
        own.level - typical(notes, 'level'),
      ]),
      ...[
        tuning,
        own.semitones,
        Math.abs(own.semitones),
        Math.abs(own.semitones - tuning),
        Math.abs(own.semitones - this.#usual.semitones),
      ],
      Math.log(1 + chord.length),
      weakest,
      // Where an unwritten note lies among the lane's says whose it is. For a written one it would say only that it is odd.
      ...place.map((clue) => (self === undefined ? clue : 0)),
    ];
  }

  /** The best start nearby that no written note has. */
  #rivalClues(subject: Subject, own?: Start): number[] {
    const { features, claimed } = this.scene;
    const rivals = startsNear(this.lane.starts, subject.seconds, REACH_SPREADS * this.lane.spread).filter(
      (start) => start !== own && !claimed.has(start) && Math.abs(start.pitch - subject.pitch) <= 12,
    );
    if (!rivals.length) return [-1.5, -1.5, 0, 0, 0];
    const { pitch, seconds, probability } = bestOf(rivals, (start) => start.probability);
    const sounding = oddsOf(soundingOf(features, pitch, this.#channel, bodyOf({ ...subject, seconds })));
    return [
      oddsOf(probability),
      sounding,
      Math.abs(pitch - subject.pitch) / 6,
      Number(pitch === subject.pitch),
      5 * Math.abs(seconds - subject.seconds),
    ];
  }

  #cluesOf(subject: Subject, measures: Measures, start?: Start, self?: number): number[] {
    const { written, loudness } = this.scene;
    const { pitch, seconds, endSeconds } = subject;
    const placed = self === undefined ? undefined : this.lane.placed[self];
    const { before, after } = written.around(pitch, seconds, placed);
    const away = placed ? Math.abs(seconds - placed.expectedSeconds) : 0;
    const ofNote = [
      measures.start,
      measures.sounding,
      start ? oddsOf(start.probability) : -1.5,
      away / this.lane.spread,
      10 * away,
      logSeconds(seconds - (before?.seconds ?? -9)),
      logSeconds((after?.seconds ?? Infinity) - seconds),
      logSeconds(endSeconds - seconds),
      Number(before !== undefined && !before.start),
      Number(after !== undefined && !after.start),
      flag(placed),
      flag(placed?.note.glide || placed?.note.roll),
      flag(placed?.note.dead),
      flag(placed && isSoft(placed.note)),
      (pitch - 60) / 18,
      Math.max(-60, peakDecibels(loudness, seconds, seconds + 0.15)) / 20,
    ];
    return activationClues(this.scene.features, subject, this.#channel).concat(
      this.#relativeClues(subject, placed),
      spectrumClues(this.scene.features, subject),
      this.#laneClues(subject, measures, self),
      this.#rivalClues(subject, start),
      this.#norms,
      measures.profile,
      ofNote,
      this.#strokes.cluesOf(subject, placed),
    );
  }

  ofNote(index: number): number[] {
    const placed = this.lane.placed[index];
    return this.#cluesOf(subjectOf(placed), this.#measures[index], placed.start, index);
  }

  /** With the semitones from its pitch to the one that it sounds at. */
  ofStray(start: Start, endSeconds: number): { clues: number[]; semitones: number } {
    const subject = { ...start, endSeconds };
    const measures = this.#measure(subject);
    return { clues: this.#cluesOf(subject, measures, start), semitones: measures.semitones };
  }

  /** Semitones from a note's written pitch to the one that it is sung at. */
  intonation(index: number): number {
    return this.#measures[index].semitones;
  }
}
