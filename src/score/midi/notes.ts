// The events of one channel in one track, paired into notes.
import { groupBy } from '../../stats.js';
import type { DraftNote } from '../draft.js';
import { indexAt } from '../time.js';
import type { TimedEvent } from './events.js';

type KeyEvent = Extract<TimedEvent, { type: 'noteOn' | 'noteOff' }>;

/** The length of a note that is never let go, unless its key is struck again sooner. */
const UNENDED_QUARTERS = { drums: 0.25, pitched: 1 } as const;
const GLIDE_SEMITONES = 0.5;
const CONTROLLER = { dataEntry: 6, rpnLow: 100, rpnHigh: 101, nrpnLow: 98, nrpnHigh: 99 } as const;

const isKeyEvent = (event: TimedEvent): event is KeyEvent => event.type === 'noteOn' || event.type === 'noteOff';

export function notesOf(events: readonly TimedEvent[], kind: keyof typeof UNENDED_QUARTERS): DraftNote[] {
  const keys = groupBy(events.filter(isKeyEvent), (event) => event.noteNumber);
  const notes = [...keys.values()].flatMap((key) => pairInOrder(key) ?? pairWithGaps(key, UNENDED_QUARTERS[kind]));
  return kind === 'drums' ? notes : markGlides(notes, events);
}

const noteFrom = (on: KeyEvent, end: number): DraftNote => ({
  quarter: on.quarter,
  quarters: end - on.quarter,
  pitch: on.noteNumber,
  velocity: on.velocity,
});

/** First struck, first let go, so that notes on one key may overlap. Undefined when a note-off is missing. */
function pairInOrder(events: readonly KeyEvent[]): DraftNote[] | undefined {
  const struck: KeyEvent[] = [];
  const notes: DraftNote[] = [];
  for (const event of events) {
    if (event.type === 'noteOn') struck.push(event);
    else if (notes.length < struck.length) notes.push(noteFrom(struck[notes.length], event.quarter));
  }
  return notes.length === struck.length ? notes : undefined;
}

function pairWithGaps(events: readonly KeyEvent[], unendedQuarters: number): DraftNote[] {
  return events.flatMap((event, i) => {
    if (event.type !== 'noteOn') return [];
    const next = events.at(i + 1);
    if (next?.type === 'noteOff') return noteFrom(event, next.quarter);
    return noteFrom(event, Math.min(event.quarter + unendedQuarters, next?.quarter ?? Infinity));
  });
}

function markGlides(notes: DraftNote[], events: readonly TimedEvent[]): DraftNote[] {
  const changes = bendChanges(events);
  return notes.map((note) => {
    const i = indexAt(changes, note.quarter);
    const bent = changes[i].bent || changes[i + 1]?.quarter < note.quarter + note.quarters;
    return bent ? { ...note, glide: true } : note;
  });
}

/** Where the wheel leaves the written pitch, and where it comes back. */
function bendChanges(events: readonly TimedEvent[]): { quarter: number; bent: boolean }[] {
  const changes = [{ quarter: 0, bent: false }];
  let rangeSemitones = 2;
  let parameter = { low: 127, high: 127 };
  for (const event of events) {
    if (event.type === 'controller') {
      const { controllerType: controller, value } = event;
      if (controller === CONTROLLER.rpnLow) parameter.low = value;
      if (controller === CONTROLLER.rpnHigh) parameter.high = value;
      if (controller === CONTROLLER.nrpnLow || controller === CONTROLLER.nrpnHigh) parameter = { low: 127, high: 127 };
      if (controller === CONTROLLER.dataEntry && parameter.low + parameter.high === 0) rangeSemitones = value;
    } else if (event.type === 'pitchBend') {
      const bent = (Math.abs(event.value) / 8192) * rangeSemitones >= GLIDE_SEMITONES;
      if (bent !== changes[changes.length - 1].bent) changes.push({ quarter: event.quarter, bent });
    }
  }
  return changes;
}
