// What a judge is: it asks which notes were played, and gathers the clues that its network answers from.

import type { Cause } from '../../evidence/causes.js';
import type { DrumFamily } from '../../score/drums.js';
import type { LaneId } from '../../score/lanes.js';
import type { TimedLane } from '../align/timed.js';
import type { Features } from '../listen/features.js';
import type { SecondsSpan } from '../seconds-span.js';
import type { WeightsName } from '../weights.js';

export interface Setting {
  /** Whether the file is a stem of its lanes, so that all its sound is theirs to explain. */
  readonly isOwnStem: boolean;
  /** The drums that the file may hold, if it is the stem of some pieces of the kit. */
  readonly pieces?: readonly DrumFamily[];
  /** Whether to listen for drums that the score never uses. */
  readonly seeksOtherDrums: boolean;
  /** Whether to listen for pitched instruments that the score lacks. */
  readonly seeksOtherPlayers: boolean;
  /** The seconds of the file that are this song. */
  readonly extent: SecondsSpan;
}

/** Was this played? It is about a written note, or about something heard that no note explains. */
export interface Question {
  readonly lane: LaneId;
  /** The written note's index in its lane. */
  readonly note?: number;
  readonly pitch: number;
  /** Its onset where one was found, else where the clock puts it. */
  readonly seconds: number;
  readonly endSeconds: number;
  readonly hasOnset: boolean;
  /** What the listening network alone makes of it, from 0 to 1. */
  readonly activation: number;
  /** What may keep the audio from answering, the weightiest first. */
  readonly causes: readonly Cause[];
  readonly clues: readonly number[];
  /** A drum on strokes of one kind, which a habit of the tab would get wrong alike. */
  readonly group?: string;
}

/** Notes that seem to be played, but on the drum `pitch`, which is not written there. */
export interface Renamed {
  readonly pitch: number;
  readonly notes: readonly number[];
}

/** What is amiss with a lane as a whole. `notes` are the indexes of the notes that show it. */
export type Finding = { readonly notes: readonly number[] } & (
  | {
      readonly kind:
        | 'silent'
        | 'dropout'
        | 'too-short'
        | 'too-long'
        | 'open'
        | 'closed'
        | 'hidden'
        | 'habit'
        | 'misplaced'
        | 'held'
        | 'octave-high'
        | 'unrolled'
        | 'unmuted'
        | 'off-beat';
    }
  | { readonly kind: 'transposed'; readonly semitones: number; readonly isSure: boolean; readonly confidence: number }
  | { readonly kind: 'other-drum'; readonly family?: DrumFamily; readonly renamed?: Renamed }
  | { readonly kind: 'echo'; readonly delaySeconds: number; readonly seconds: readonly number[] }
  | { readonly kind: 'faint-pitch'; readonly pitch: number }
  | { readonly kind: 'lacking-pitch'; readonly pitch: number; readonly seconds: readonly number[] }
  | { readonly kind: 'other-stem'; readonly stem: string }
  | { readonly kind: 'doubles'; readonly track: string }
  | { readonly kind: 'left-out'; readonly family: DrumFamily; readonly seconds: readonly number[] }
  | {
      readonly kind: 'other-players' | 'in-rests' | 'struck-again' | 'unwritten-drum';
      readonly seconds: readonly number[];
    }
);

export interface LaneSurvey extends LaneId {
  readonly findings: readonly Finding[];
  /** The share of wrong notes that would sound anyway, where that is more than timing alone gives. */
  readonly chance?: number;
}

export interface Examination {
  readonly questions: readonly Question[];
  /** Each judged lane as a whole, given the answers to the questions. */
  survey(presences: readonly number[]): LaneSurvey[];
}

export interface Judge {
  readonly weights: WeightsName;
  /** How far from a written note another pitch or drum may start, and still be what was played in its place. */
  readonly insteadSeconds: number;
  /** `lanes` are all those of its kind that may sound in the file. Only the judged ones are asked about. */
  examine(lanes: readonly TimedLane[], features: Features, setting: Setting): Examination;
}
