// What the first three stages of a check might have measured, made up for the last one to decide on.
import { clockOf } from '../../src/check/align/clock.js';
import { timedLane } from '../../src/check/align/timed.js';
import { decide } from '../../src/check/decide/decide.js';
import type { Measurements } from '../../src/check/decide/measurements.js';
import { type LaneHearing, type NoteHearing, type Stray, unasked } from '../../src/check/judge/hear.js';
import type { Control } from '../../src/evidence/check-record.js';
import type { Bar } from '../../src/score/ir.js';
import { range } from '../../src/stats.js';

export const withPresence = (presence: number, ...causes: NoteHearing['causes']): NoteHearing => ({ presence, causes });
export const [HEARD, UNCLEAR, LIKELY_ABSENT, ABSENT] = [0.999, 0.85, 0.4, 0.02].map((presence) =>
  withPresence(presence),
);

/** A bar lasts 2 s, and by default the first starts at 10 s. */
export const onTime = (bar: number) => 8 + 2 * bar;
export const strayAt = (seconds: number, presence = 0.97, pitch = 38): Stray => ({
  seconds,
  endSeconds: seconds + 0.1,
  pitch,
  presence,
  activation: presence,
});

export interface MadeLane extends Partial<Pick<LaneHearing, 'chance' | 'findings' | 'strays' | 'track' | 'midi'>> {
  written?: number;
  notesPerBar?: number;
  /** So many of the notes are heard as this. They lie `stride` notes apart. */
  odd?: [number, NoteHearing];
  stride?: number;
  hear?: (bar: number) => NoteHearing;
  /** So many sure strays, one in each bar. */
  unwritten?: number;
  lateMs?: (note: number) => number;
  emptyBar?: number;
}

export interface Made extends Partial<Pick<Measurements, 'leftOut' | 'asksAll' | 'judgesAll'>> {
  lanes?: MadeLane[];
  control?: Control['outcome'];
  startOf?: (bar: number) => number | undefined;
  /** How well the clock's own search matched each bar. */
  leadOf?: (bar: number) => number;
  writtenBpm?: number;
  alignment?: Partial<Measurements['alignment']>;
}

const AUDIO = { from: 0, to: 9999 };

export function decided({
  lanes = [{}],
  control = 'passed',
  startOf = onTime,
  leadOf = () => 0.8,
  writtenBpm = 120,
  alignment,
  ...rest
}: Made) {
  const count = Math.max(1, ...lanes.map(({ written = 100, notesPerBar = 4 }) => Math.ceil(written / notesPerBar)));
  const bars = range(count).map(
    (i): Bar => ({ number: i + 1, written: i + 1, quarter: 4 * i, quarters: 4, meter: [4, 4] }),
  );
  const timeline = { bars, tempos: [{ quarter: 0, bpm: writtenBpm }] };
  const beats = bars.map(({ number: bar, quarter, quarters }) => {
    const from = startOf(bar);
    return {
      bar,
      quarter,
      quarters,
      writtenSeconds: 2,
      hasDrums: true,
      lead: from && leadOf(bar),
      span: from ? { from, to: from + 2 } : undefined,
    };
  });
  const clock = clockOf(timeline, beats);
  const heard = lanes.map((made, index) => {
    const { written = 100, notesPerBar = 4, odd = [0, HEARD], stride = 7, hear = () => HEARD, lateMs = () => 0 } = made;
    const id = { track: made.track ?? 'Drums', midi: made.track ? undefined : (made.midi ?? 38 + index) };
    const notes = range(written)
      .map((i) => ({
        bar: 1 + Math.floor(i / notesPerBar),
        quarter: (4 * i) / notesPerBar,
        quarters: 0.25,
        pitch: id.midi ?? 60,
        velocity: 90,
      }))
      .filter(({ bar }) => bar !== made.emptyBar);
    const lane = timedLane({ ...id, notes }, clock, AUDIO, true);
    const odds = new Set(range(odd[0]).map((i) => (i * stride) % written));
    const hearings = lane.notes.map(({ bar, seconds, placed }, i) =>
      placed
        ? { ...(odds.has(i) ? odd[1] : hear(bar)), onsetSeconds: seconds + lateMs(i) / 1000 }
        : unasked('beyond-audio'),
    );
    const strays = made.strays ?? range(made.unwritten ?? 0).map((i) => strayAt(onTime(i + 1) + 0.25));
    return {
      lane,
      input: 1,
      hearing: { ...id, findings: made.findings ?? [], chance: made.chance, notes: hearings, strays },
    };
  });
  return decide({
    timeline,
    alignment: {
      beats,
      clock,
      fit: { match: 0.8, chance: 0.2 },
      latitudes: [],
      extent: AUDIO,
      offsets: [],
      ...alignment,
    },
    controls: [{ kind: 'shuffled', label: 'a shuffle', ratio: 2, separation: 1.2, outcome: control }],
    heard,
    given: AUDIO,
    dropouts: [],
    emptyTracks: [],
    stemNames: new Map([
      [1, 'drums'],
      [2, 'bass'],
    ]),
    leftOut: [],
    unheld: [],
    asksAll: true,
    judgesAll: true,
    ...rest,
  });
}
