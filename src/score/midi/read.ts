import { readChordSymbol } from '../chord-symbol.js';
import type { Draft, DraftBar, DraftTrack } from '../draft.js';
import { DRUM_CHANNEL } from '../drums.js';
import type { KeySignature } from '../ir.js';
import { LIMITS, ScoreFault, withinLimit } from '../limits.js';
import { programName } from '../programs.js';
import { indexAt } from '../time.js';
import { readEvents, type TimedEvent, textOf } from './events.js';
import { notesOf } from './notes.js';

/** A last note that is let go this little after a bar line opens no bar of its own. */
const OVERHANG_QUARTERS = 0.25;

type EventOf<T> = Extract<TimedEvent, { type: T }>;

const ofType = <T extends TimedEvent['type']>(events: readonly TimedEvent[], type: T): EventOf<T>[] =>
  events.filter((event): event is EventOf<T> => event.type === type);

export function readMidi(bytes: Buffer): Draft {
  const fileTracks = readEvents(bytes);
  const events = fileTracks.flat().sort((a, b) => a.quarter - b.quarter);
  const playing = fileTracks.filter((track) => track.some((event) => event.type === 'noteOn'));
  const programs = firstPrograms(events);
  const tracks = playing.flatMap((track) => partsOf(track, programs, playing.length === 1));
  const namesTheSong = fileTracks.length === 1 || playing[0] !== fileTracks[0];
  return {
    title: namesTheSong ? nameOf(fileTracks[0] ?? []) : '',
    bars: barsOf(events, Math.max(lastQuarter(tracks), lastTempoQuarter(events))),
    tempos: ofType(events, 'setTempo').map(({ quarter, microsecondsPerBeat }) => ({
      quarter,
      bpm: bpmOf(microsecondsPerBeat),
    })),
    keySignatures: ofType(events, 'keySignature')
      .filter(({ key }) => Math.abs(key) <= 7)
      .map(({ quarter, key, scale }): KeySignature => ({ quarter, fifths: key, mode: scale ? 'minor' : 'major' })),
    tracks,
  };
}

/** MIDI stores 56 bpm as 1,071,429 µs. This gives 56 back, and not 55.99998. */
function bpmOf(microsecondsPerQuarter: number): number {
  const exact = 6e7 / microsecondsPerQuarter;
  const short = Number(exact.toFixed(2));
  return Math.abs(6e7 / short - microsecondsPerQuarter) < 1 ? short : exact;
}

function nameOf(track: readonly TimedEvent[]): string {
  return [...ofType(track, 'trackName'), ...ofType(track, 'instrumentName')].map(textOf).find((s) => s.trim()) ?? '';
}

/** For each channel, the program in force at its first note, or else the first that it is given. */
function firstPrograms(events: readonly TimedEvent[]): Map<number, number> {
  const programs = new Map<number, number>();
  const sounded = new Set<number>();
  for (const event of events) {
    if (event.type === 'noteOn') sounded.add(event.channel);
    if (event.type === 'programChange' && !(sounded.has(event.channel) && programs.has(event.channel))) {
      programs.set(event.channel, event.programNumber);
    }
  }
  return programs;
}

/**
 * One part for each channel. Where a file has a track for each part, a track's channels with one program are one
 * part: tab editors send bent notes to a second channel.
 */
function partsOf(track: readonly TimedEvent[], programs: ReadonlyMap<number, number>, alone: boolean): DraftTrack[] {
  const ownPrograms = firstPrograms(track);
  const channels = [...new Set(ofType(track, 'noteOn').map(({ channel }) => channel))].sort((a, b) => a - b);
  const parts: DraftTrack[] = [];
  for (const channel of channels) {
    const kind = channel === DRUM_CHANNEL ? 'drums' : 'pitched';
    const program = kind === 'drums' ? undefined : (ownPrograms.get(channel) ?? programs.get(channel));
    const notes = notesOf(
      track.filter((event) => 'channel' in event && event.channel === channel),
      kind,
    );
    const same = alone ? undefined : parts.find((part) => part.kind === kind && part.program === program);
    const name = kind === 'drums' ? 'Drums' : program === undefined ? '' : programName(program);
    if (same) same.notes = same.notes.concat(notes);
    else parts.push({ name, kind, ...(program !== undefined && { program }), notes });
  }
  return parts.length === 1 ? [{ ...parts[0], name: nameOf(track) || parts[0].name }] : parts;
}

/** Bars come from the time signatures, and one that arrives in mid-bar cuts that bar short. */
function barsOf(events: readonly TimedEvent[], last: number): DraftBar[] {
  const signatures = [{ quarter: 0, numerator: 4, denominator: 4 }, ...ofType(events, 'timeSignature')];
  const bars: DraftBar[] = [];
  for (let quarter = 0; quarter <= last + 1e-6; ) {
    const i = indexAt(signatures, quarter);
    const { numerator, denominator } = signatures[i];
    if (!(numerator > 0 && denominator > 0)) {
      throw new ScoreFault(`bar ${bars.length + 1} has an impossible time signature (${numerator}/${denominator}).`);
    }
    const quarters = Math.min((4 * numerator) / denominator, (signatures[i + 1]?.quarter ?? Infinity) - quarter);
    bars.push({ index: bars.length, written: bars.length + 1, quarter, quarters, meter: [numerator, denominator] });
    withinLimit(bars.length, LIMITS.bars, 'bars');
    quarter += quarters;
  }
  for (const marker of sectionMarks(events)) {
    if (bars.length > 0 && marker.quarter <= last) bars[indexAt(bars, marker.quarter)].section ??= textOf(marker);
  }
  return bars;
}

/** Some files use their markers for chord symbols, and then keep the sections in cue points. */
function sectionMarks(events: readonly TimedEvent[]): { quarter: number; text: string }[] {
  const markers = ofType(events, 'marker');
  const areChords =
    markers.every((marker) => readChordSymbol(textOf(marker))) && markers.some(({ text }) => text.length > 1);
  return areChords ? ofType(events, 'cuePoint') : markers;
}

/** Silent bars at the end are part of the song as long as its tempo map goes on. */
function lastTempoQuarter(events: readonly TimedEvent[]): number {
  const end = events.at(-1)?.quarter ?? 0;
  return events.findLast(({ type, quarter }) => type === 'setTempo' && quarter < end)?.quarter ?? -1;
}

function lastQuarter(tracks: readonly DraftTrack[]): number {
  let last = -1;
  for (const { kind, notes } of tracks) {
    for (const { quarter, quarters } of notes) {
      last = Math.max(last, quarter, kind === 'drums' ? 0 : quarter + quarters - OVERHANG_QUARTERS);
    }
  }
  return last;
}
