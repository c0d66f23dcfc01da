// Where notes start: the peaks of the pitch network's outputs, and which written note each belongs to.
import { PROBABILITY } from '../../../dsp/activations.js';
import { bestOf, clamp, groupBy, median, pairOff, within } from '../../../stats.js';
import type { TimedNote } from '../../align/timed.js';
import { peakByte, pitchFrameAt } from '../../listen/activations.js';
import type { PitchFeatures } from '../../listen/features.js';
import { PITCH_OUTPUTS, type Player, STARTS } from '../../listen/networks.js';
import { LOWEST_PITCH } from '../../listen/pitch-spectra.js';
import { METHOD } from '../../method.js';
import type { SecondsSpan } from '../../seconds-span.js';

export interface Start {
  readonly pitch: number;
  readonly seconds: number;
  readonly probability: number;
  /** Whether it is an attack, whose time is truer than the clock's. A note that swells has none. */
  readonly isSharp: boolean;
}

/** In order of time. */
export interface Starts {
  readonly all: readonly Start[];
  readonly times: readonly number[];
}

const { framesPerSecond, leastStart, spreadSeconds } = METHOD.pitch;
const LEAST_BYTE = PROBABILITY.findIndex((probability) => probability >= leastStart);
/** Two starts of one pitch are at least this many frames apart. */
const APART_FRAMES = 3;

function startAt({ activations: { columns, data } }: PitchFeatures, frame: number, column: number): Start {
  const at = (lag: number): number => PROBABILITY[data[(frame + lag) * columns + column] ?? 0];
  const centre = (2 * (at(2) - at(-2)) + at(1) - at(-1)) / (at(-2) + at(-1) + at(0) + at(1) + at(2));
  return {
    pitch: LOWEST_PITCH + Math.floor(column / PITCH_OUTPUTS),
    seconds: (frame + centre) / framesPerSecond,
    probability: at(0),
    isSharp: at(0) - Math.max(at(-APART_FRAMES), at(APART_FRAMES)) > METHOD.pitch.sharpStart,
  };
}

function addStarts(features: PitchFeatures, channel: number, frame: number, all: Start[]): void {
  const { columns, data } = features.activations;
  for (let column = channel; column < columns; column += PITCH_OUTPUTS) {
    const byte = data[frame * columns + column];
    if (byte < LEAST_BYTE || byte < peakByte(features, column, frame + 1, frame + APART_FRAMES)) continue;
    if (byte > peakByte(features, column, frame - APART_FRAMES, frame - 1)) all.push(startAt(features, frame, column));
  }
}

export function startsOf(features: PitchFeatures, player: Player, extent: SecondsSpan): Starts {
  const all: Start[] = [];
  const last = Math.min(features.activations.rows, pitchFrameAt(extent.to));
  for (let frame = Math.max(0, pitchFrameAt(extent.from)); frame < last; frame++)
    addStarts(features, STARTS[player], frame, all);
  all.sort((a, b) => a.seconds - b.seconds);
  return { all, times: all.map(({ seconds }) => seconds) };
}

export const startsNear = ({ all, times }: Starts, seconds: number, reach: number): Start[] =>
  within(times, seconds, reach).map((i) => all[i]);

export interface PlacedNote {
  /** Its index in its lane. */
  readonly index: number;
  readonly note: TimedNote;
  /** The start of its own pitch, if any was left for it. */
  readonly start?: Start;
  /** When the rest of its chord was struck, or else the clock's time. */
  readonly expectedSeconds: number;
  readonly seconds: number;
  readonly hasOnset: boolean;
}

/** A note is held from this long after its start, until this long before its end. */
const [ATTACK_SECONDS, RELEASE_SECONDS] = [0.1, 0.08];

export const heldSecondsOf = ({ note, seconds }: PlacedNote): number =>
  Math.max(0, note.endSeconds - RELEASE_SECONDS - seconds - ATTACK_SECONDS);

/** The starts, of any pitch, while a note is held. */
export function startsInside(starts: Starts, own: PlacedNote): Start[] {
  const reach = heldSecondsOf(own) / 2;
  return reach ? startsNear(starts, own.seconds + ATTACK_SECONDS + reach, reach) : [];
}

/** A note's start lies within this many spreads of where it is expected. */
export const REACH_SPREADS = 2.6;

/** One to one: strong, near starts are given out first. */
function matchStarts(
  notes: readonly TimedNote[],
  expected: readonly number[],
  starts: Starts,
  spread: number,
): (Start | undefined)[] {
  const pairs = notes.flatMap(({ pitch }, note) =>
    startsNear(starts, expected[note], REACH_SPREADS * spread)
      .filter((start) => start.pitch === pitch)
      .map((start) => ({
        from: note,
        to: start,
        appeal: start.probability * Math.exp(-0.5 * ((start.seconds - expected[note]) / spread) ** 2),
      })),
  );
  const matches = pairOff(pairs);
  return notes.map((_, note) => matches.get(note));
}

/** General MIDI's strings, choirs, brass, reeds and pipes. */
const isBowedOrBlown = (program: number): boolean => program >= 40 && program < 80;

/** In slow music a player may come in well off the clock, and still be near the note's place in the bar. */
function looseStarts(
  notes: readonly TimedNote[],
  expected: readonly number[],
  starts: Starts,
  matches: readonly (Start | undefined)[],
  mostSixteenths: number,
): Map<number, Start> {
  const { clearStart, mostSeconds } = METHOD.pitch.loose;
  const taken = new Set(matches);
  const pairs = notes.flatMap(({ pitch, seconds, endSeconds, quarters }, note) => {
    if ((matches[note]?.probability ?? 0) > clearStart) return [];
    const reach = Math.min(mostSeconds, (mostSixteenths * (endSeconds - seconds)) / (4 * quarters));
    return startsNear(starts, expected[note], reach)
      .filter((start) => start.pitch === pitch && start.probability > clearStart && !taken.has(start))
      .map((start) => ({ from: note, to: start, appeal: 1 - Math.abs(start.seconds - expected[note]) }));
  });
  return pairOff(pairs);
}

/** Places a lane's notes, and says how widely this player strays from the clock, in seconds. */
export function placeNotes(
  asked: readonly { index: number; note: TimedNote }[],
  starts: Starts,
  player: Player,
  program: number,
): { placed: PlacedNote[]; spread: number } {
  const notes = asked.map(({ note }) => note);
  const [least, most] = spreadSeconds[player];
  const first = matchStarts(
    notes,
    notes.map(({ seconds }) => seconds),
    starts,
    most,
  );
  const lateness = (i: number): number[] =>
    first[i] && first[i].probability > 0.5 ? [first[i].seconds - notes[i].seconds] : [];
  const spread = clamp(2.5 * median(notes.flatMap((_, i) => lateness(i)).map(Math.abs)), least, most);
  const chords = groupBy([...notes.keys()], (i) => notes[i].seconds);
  const mates = notes.map(({ seconds }, i) =>
    (chords.get(seconds) ?? [])
      .slice(0, 12)
      .filter((other) => other !== i)
      .flatMap(lateness),
  );
  const expected = notes.map(
    ({ seconds }, i) => seconds + (median(mates[i]) * mates[i].length) / (mates[i].length + 0.5),
  );
  const matches = matchStarts(notes, expected, starts, spread);
  const sixteenths = METHOD.pitch.loose.sixteenths[isBowedOrBlown(program) ? 'swelling' : 'struck'];
  for (const [i, start] of looseStarts(notes, expected, starts, matches, sixteenths))
    [matches[i], expected[i]] = [start, start.seconds];
  const taken = new Set(matches);

  const placed = asked.map(({ index, note }, i): PlacedNote => {
    const start = matches[i];
    // A singer who is a semitone out still shows when the note began.
    const beside =
      player === 'voice'
        ? startsNear(starts, expected[i], 2 * spread).filter(
            (own) => Math.abs(own.pitch - note.pitch) === 1 && !taken.has(own),
          )
        : [];
    const onset = bestOf([start, ...beside], (own) => (own?.probability ?? 0) * (own === start ? 3 : 1));
    return {
      index,
      note,
      start,
      expectedSeconds: expected[i],
      seconds: onset?.seconds ?? expected[i],
      hasOnset: onset?.isSharp ?? false,
    };
  });
  return { placed, spread };
}
