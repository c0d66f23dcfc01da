// Score → Standard MIDI File, type 1: a conductor track, then one track for each of the score's.

import { writeMidi as encodeMidi, type MidiEvent } from 'midi-file';
import { InputError } from '../errors.js';
import { clamp } from '../stats.js';
import { DRUM_CHANNEL } from './drums.js';
import type { Bar, Score, Track } from './ir.js';
import { endQuarter } from './time.js';

export const TICKS_PER_QUARTER = 960;
/** Starts the text event that says which bars a candidate reharmonises, as in "reharm bars 9-16". */
export const PASSAGE_TEXT = 'reharm bars ';

const PITCHED_CHANNELS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15];
const MAX_MICROSECONDS_PER_QUARTER = 0xffffff;
const MAX_TICK = 0x0fffffff;

type Untimed<Event> = Event extends MidiEvent ? Omit<Event, 'deltaTime'> : never;
type Timed = readonly [tick: number, event: Untimed<MidiEvent>];

const tickOf = (quarter: number): number => Math.round(quarter * TICKS_PER_QUARTER);

/** midi-file writes one byte for each character, so it is handed the UTF-8 bytes. */
const utf8 = (text: string): string => Buffer.from(text).toString('latin1');

/** MIDI has no pickup or short bar, so such a bar gets a meter of its own length. */
function meterOf({ meter, quarters }: Bar): [beats: number, unit: number] {
  const units = [1, 2, 4, 8, 16, 32, 64, 128].filter((unit) => unit >= Math.min(meter[1], 128));
  const beatsOf = (unit: number): number => (quarters * unit) / 4;
  const unit = units.find((each) => Math.abs(beatsOf(each) - Math.round(beatsOf(each))) < 1e-6) ?? 128;
  return [clamp(Math.round(beatsOf(unit)), 1, 255), unit];
}

function meterEvents(bars: readonly Bar[]): Timed[] {
  const meters = bars.map(meterOf);
  return meters.flatMap(([numerator, denominator], i): Timed[] => {
    if (`${meters[i]}` === `${meters[i - 1]}`) return [];
    const metronome = Math.max(1, Math.round((denominator >= 8 && numerator % 3 === 0 ? 288 : 96) / denominator));
    return [[tickOf(bars[i].quarter), { type: 'timeSignature', numerator, denominator, metronome, thirtyseconds: 8 }]];
  });
}

function tempoEvent({ quarter, bpm }: Score['tempos'][number]): Timed {
  const microsecondsPerBeat = Math.round(60e6 / bpm);
  if (microsecondsPerBeat < 1 || microsecondsPerBeat > MAX_MICROSECONDS_PER_QUARTER) {
    throw new InputError(`MIDI cannot hold a tempo of ${bpm} bpm; its slowest is 3.6.`);
  }
  return [tickOf(quarter), { type: 'setTempo', microsecondsPerBeat }];
}

function conductorEvents(score: Score): Timed[] {
  const { title, bars, tempos, chords, passage } = score;
  const keys = score.keys ?? score.keySignatures ?? [];
  const text = (type: 'trackName' | 'marker' | 'text' | 'cuePoint', quarter: number, words: string): Timed => [
    tickOf(quarter),
    { type, text: utf8(words) },
  ];
  return [
    text('trackName', 0, title),
    ...(passage ? [text('text', 0, `${PASSAGE_TEXT}${passage.first}-${passage.last}`)] : []),
    ...meterEvents(bars),
    ...keys.map(
      ({ quarter, fifths, mode }): Timed => [
        tickOf(quarter),
        { type: 'keySignature', key: fifths, scale: mode === 'minor' ? 1 : 0 },
      ],
    ),
    ...tempos.map(tempoEvent),
    // A DAW shows one marker at a position, so sections give way to chords.
    ...bars.flatMap((bar) =>
      bar.section ? [text(chords.length ? 'cuePoint' : 'marker', bar.quarter, bar.section)] : [],
    ),
    ...chords.map((chord) => text('marker', chord.quarter, chord.symbol)),
  ];
}

/** Past 15 pitched tracks, those with the same program share a channel, so that each keeps its sound. */
function channelsOf(tracks: readonly Track[]): number[] {
  const crowded = tracks.filter((track) => track.kind === 'pitched').length > PITCHED_CHANNELS.length;
  const taken = new Map<number, number>();
  return tracks.map(({ kind, program = 0 }, index) => {
    if (kind === 'drums') return DRUM_CHANNEL;
    const owner = crowded ? program : index;
    const channel = taken.get(owner) ?? PITCHED_CHANNELS[taken.size % PITCHED_CHANNELS.length];
    taken.set(owner, channel);
    return channel;
  });
}

function trackEvents({ name, program = 0, notes }: Track, channel: number): Timed[] {
  const starts: Timed[] = [];
  const ends: Timed[] = [];
  for (const { quarter, quarters, pitch: noteNumber, velocity } of notes) {
    const [start, end] = [tickOf(quarter), tickOf(quarter + quarters)];
    starts.push([start, { type: 'noteOn', channel, noteNumber, velocity }]);
    // At one tick, notes end before others start; but a note with no length must start first.
    (end > start ? ends : starts).push([end, { type: 'noteOff', channel, noteNumber, velocity: 0 }]);
  }
  return [
    [0, { type: 'trackName', text: utf8(name) }],
    [0, { type: 'programChange', channel, programNumber: program }],
    ...ends,
    ...starts,
  ];
}

function inDeltaTime(events: readonly Timed[], endTick: number): MidiEvent[] {
  const sorted = events.toSorted(([a], [b]) => a - b);
  const lastTick = Math.max(endTick, sorted.at(-1)?.[0] ?? 0);
  if (lastTick > MAX_TICK) throw new InputError('The score is too long for a MIDI file.');
  sorted.push([lastTick, { type: 'endOfTrack' }]);
  return sorted.map(([tick, event], i) => ({ ...event, deltaTime: tick - (sorted[i - 1]?.[0] ?? 0) }));
}

/** Writes every track as it stands, with tempos, meters, keys, section names and chord markers. */
export function writeMidi(score: Score): Uint8Array {
  const endTick = tickOf(endQuarter(score.bars));
  const channels = channelsOf(score.tracks);
  const tracks = [conductorEvents(score), ...score.tracks.map((track, i) => trackEvents(track, channels[i]))].map(
    (events) => inDeltaTime(events, endTick),
  );
  const header = { format: 1, numTracks: tracks.length, ticksPerBeat: TICKS_PER_QUARTER } as const;
  return Uint8Array.from(encodeMidi({ header, tracks }));
}
