// The numbers that the drum judge's network reads about one drum at one event.
import { logitOf } from '../../../dsp/activations.js';
import { type Matrix, rowOf } from '../../../dsp/matrix.js';
import type { DrumFamily } from '../../../score/drums.js';
import { isSoft } from '../../../score/dynamics.js';
import { clamp, firstAtLeast, groupBy, mean, median, quantile, range } from '../../../stats.js';
import type { TimedNote } from '../../align/timed.js';
import { drumFrameAt, peakByte } from '../../listen/activations.js';
import { peakDecibels } from '../../listen/loudness.js';
import { DRUM_SOUNDS } from '../../listen/networks.js';
import { type DrumEvent, has, hidersOf, isAlone, isMasked } from './events.js';
import { FAMILIES, KIT } from './kit.js';
import type { Lesson } from './learn.js';
import { logitAt, type Scene } from './scene.js';

/** The side stick, and the pedal and open hats, sound unlike the rest of their families. */
const ARTICULATIONS = [37, 44, 46];
/** An event is set beside so many of its kind on either side. */
const NEAR_EVENTS = 12;
/** Beside an event in dead silence, a stroke would differ by more than any that the networks have met. */
const WIDEST_GAP = 2.5;
const logRatio = (value: number): number => Math.log(0.03 + Math.min(5, value)) / 2;
const logCount = (count: number): number => Math.log(1 + Math.min(count, 60)) / 2 - 1;

/** The root mean square of the differences between two rows. */
function gapBetween({ columns, data }: Matrix, a: number, b: number): number {
  let squares = 0;
  for (let k = 0; k < columns; k++) squares += (data[a * columns + k] - data[b * columns + k]) ** 2;
  return Math.sqrt(squares / columns);
}

/** Gathers the clues about one family of drums. With no lesson, the score never uses it. */
export class FamilyClues {
  /** For each event: what is measured of this drum there. */
  readonly #measures: readonly (readonly number[])[];
  readonly #norms: readonly number[];
  readonly #groups: Map<string, number[]>;
  readonly #written: readonly number[];
  readonly #rest: readonly number[];
  readonly #summaries = new Map<string, number[]>();

  constructor(
    readonly scene: Scene,
    readonly family: DrumFamily,
    readonly lesson?: Lesson,
  ) {
    const { events, features, isKitPiece } = scene;
    const all = range(events.length);
    const examples = lesson?.examples ?? [];
    const usual = (values?: Float32Array): number => median(examples.map((i) => values?.[i] ?? 0)) + 1e-6;
    const [share, rise, variance] = [lesson?.shares, lesson?.rises, lesson?.variance].map(usual);
    const strength = median(events.filter(({ hits }) => hits.length).map((event) => event.strength)) + 0.02;
    this.#measures = all.map((i) => [
      logitAt(scene, i, family) / 4,
      Math.max(...KIT[family].hiddenBy.filter((other) => other !== family).map((other) => logitAt(scene, i, other))) /
        4,
      logRatio(events[i].strength / strength),
      ...(lesson
        ? [
            ...[lesson.first[i], lesson.second[i]].map((value) => 4 * clamp(value, -0.3, 1.3) - 2),
            ...[lesson.shares[i] / share, lesson.attacks[i] / 3, lesson.rooms[i], lesson.rises[i] / rise].map(logRatio),
            ...[lesson.variance[i], lesson.variance[i] / variance, lesson.backgrounds[i]].map(logRatio),
          ]
        : new Array<number>(9).fill(0)),
    ]);
    this.#groups = groupBy(all, (i) => this.groupOf(i, events[i].hits.find((hit) => hit.family === family)?.note));
    const [written, rest] = [true, false].map((wanted) =>
      all.filter((i) => events[i].labelled && has(events[i], family) === wanted),
    );
    [this.#written, this.#rest] = [written, rest];
    const spread = (own: readonly number[], measure: number, shares: readonly number[]): number[] =>
      shares.map((at) =>
        quantile(
          own.map((i) => this.#measures[i][measure]),
          at,
        ),
      );
    this.#norms = [
      ...[0, 3].flatMap((measure) => [
        ...spread(written, measure, [0.15, 0.5, 0.85]),
        ...spread(rest, measure, [0.5, 0.9]),
      ]),
      ...[written.length, rest.filter((i) => logitAt(scene, i, family) > 0).length].map(logCount),
      ...[lesson !== undefined, lesson?.padded ?? false, isKitPiece].map(Number),
      Math.log2(clamp(features.topHz, 2000, 16_000) / 16_000),
      ...FAMILIES.map((own) => Number(own === family)),
    ];
  }

  /** Strokes of one kind: the same note of this drum, or none, with the same drums that could hide it. */
  groupOf(event: number, note?: Pick<TimedNote, 'pitch' | 'velocity' | 'ghost' | 'grace'>): string {
    const own = this.scene.events[event];
    const company = own.hits.some((hit) => hit.family !== this.family)
      ? `${hidersOf(own, this.family)} ${has(own, 'kick') && this.family !== 'kick'}`
      : '';
    return `${this.family} ${note ? `${note.pitch} ${isSoft(note)}` : own.labelled} ${company}`;
  }

  /** A fault that runs through a whole kind of stroke teaches itself as right, and shows only beside the other kinds. */
  #summaryOf(group: string): number[] {
    const events = this.#groups.get(group) ?? [];
    const summary = this.#summaries.get(group) ?? [
      logCount(events.length),
      ...[0, 3, 5, 6, 7, 8].map((measure) => mean(events.map((i) => this.#measures[i][measure]))),
    ];
    this.#summaries.set(group, summary);
    return summary;
  }

  /** How the event's outline differs from the usual one of the other events in a group, or failing that in `fallback`. */
  #beside(event: number, group: string, fallback: readonly number[]): number[] {
    const { outlines } = this.scene;
    const own = this.#groups.get(group) ?? [];
    const all = own.length > 2 ? own : fallback;
    const place = firstAtLeast(all, event);
    const near = all.slice(Math.max(0, place - NEAR_EVENTS), place + NEAR_EVENTS + 1).filter((i) => i !== event);
    const outline = rowOf(outlines, event);
    const gaps = near.map((i) => ({ i, gap: gapBetween(outlines, event, i) }));
    const nearest = gaps.sort((a, b) => a.gap - b.gap).slice(0, 3);
    const clues: number[] = [];
    for (let k = 0; k < outline.length; k++) {
      let total = 0;
      for (const { i } of nearest) total += outlines.data[i * outline.length + k];
      clues.push(nearest.length ? clamp(2 * (outline[k] - total / nearest.length), -WIDEST_GAP, WIDEST_GAP) : 0);
    }
    for (const rank of [0, 2]) clues.push(Math.log(0.03 + (nearest.at(rank)?.gap ?? 1)) + 1.3);
    return clues;
  }

  /** `written` is the note's own event, which `event` is not when the drum was struck a little apart from the rest. */
  at(event: number, note?: TimedNote, written: number = event): number[] {
    const { scene, family } = this;
    const { events, features, loudness } = scene;
    const [{ seconds, labelled }, stroke] = [events[event], events[written]];
    const frame = drumFrameAt(seconds);
    const beside = (from: number, to: number): number =>
      logitOf(peakByte(features, DRUM_SOUNDS.indexOf(family), frame + from, frame + to)) / 4;
    const gapTo = (others: readonly DrumEvent[]): number =>
      Math.log(Math.min(0.5, ...others.map((other) => Math.abs(other.seconds - seconds))) + 0.02) / 2;
    const near = [events.slice(Math.max(0, event - 4), event), events.slice(event + 1, event + 5)];
    const isSecond = note && stroke.hits.find((hit) => hit.family === family)?.note !== note;
    const withDrum = this.groupOf(written, note ?? { pitch: KIT[family].midi, velocity: 100 });
    const without = this.groupOf(written);
    return [
      ...this.#measures[event],
      ...rowOf(scene.logits, event).map((logit) => logit / 4),
      ...[beside(-8, -4), beside(0, 0), beside(4, 8)],
      ...this.#summaryOf(withDrum),
      ...this.#summaryOf(without),
      ...this.#norms,
      ...FAMILIES.map((other) => Number(other !== family && has(stroke, other))),
      // Another drum that is written here and not heard may be this one, misnamed.
      Math.min(
        1,
        ...FAMILIES.filter((other) => other !== family && has(stroke, other)).map(
          (other) => logitAt(scene, event, other) / 4,
        ),
      ),
      ...near.flatMap((others) => [
        gapTo(others.filter((other) => other.strength > 0)),
        gapTo(others.filter((other) => has(other, family))),
      ]),
      ...ARTICULATIONS.map((pitch) => Number(note?.pitch === pitch)),
      ...[note, note && isSoft(note), isSecond, event !== written].map((flag) => (flag ? 2 : 0)),
      ...[labelled, isMasked(events, event, family), isAlone(stroke, family), this.lesson?.empty[event] ?? false].map(
        Number,
      ),
      note ? 30 * Math.abs(seconds - note.seconds) : 0,
      logRatio(events[event].strength),
      Math.max(-60, peakDecibels(loudness, seconds, seconds + 0.05)) / 20,
      ...this.#beside(event, withDrum, this.#written),
      ...this.#beside(event, without, this.#rest),
    ];
  }
}
