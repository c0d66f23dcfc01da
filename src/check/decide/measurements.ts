import type { Control } from '../../evidence/check-record.js';
import type { LaneId } from '../../score/lanes.js';
import type { Alignment } from '../align/align.js';
import type { Timeline } from '../align/steps.js';
import type { Heard } from '../judge/takes.js';
import type { SecondsSpan } from '../seconds-span.js';
import type { LeftOutStem } from '../takes.js';

export interface Measurements {
  readonly timeline: Timeline;
  readonly alignment: Alignment;
  readonly controls: readonly Control[];
  readonly heard: readonly Heard[];
  /** The seconds of audio that were listened to. */
  readonly given: SecondsSpan;
  readonly dropouts: readonly SecondsSpan[];
  /** By the record's input. */
  readonly stemNames: ReadonlyMap<number, string>;
  readonly leftOut: readonly LeftOutStem[];
  /** Tracks with no notes, which a mix may hold. */
  readonly emptyTracks: readonly string[];
  /** Lanes that were asked for, and that no given audio holds. */
  readonly unheld: readonly LaneId[];
  /** Whether no lane was named, and whether every lane that has audio was judged. */
  readonly asksAll: boolean;
  readonly judgesAll: boolean;
}
