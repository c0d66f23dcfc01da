// A row of chosen chords as a score: the song's own melody, bass and drums, and a new part for the harmony.
import { readChordSymbol } from '../score/chord-symbol.js';
import type { Chord, Note, Passage, Role, Score, Track } from '../score/ir.js';
import { barAt, inTimeOrder } from '../score/time.js';
import { rankedAt } from '../stats.js';
import type { Choice } from './choices.js';
import { spanOfPassage } from './difference.js';
import type { Parts, SongMap } from './map.js';
import { sameChord } from './motion.js';
import { romanOf, symbolOf } from './names.js';
import { reasonFor } from './reasons.js';
import type { Slot } from './slots.js';
import { endOf, near, type Span } from './spans.js';
import { has, listTones } from './tones.js';
import { bassLine, voice } from './voicing.js';

/** One chord, through one or more slots. */
interface Stretch extends Span {
  readonly choice: Choice;
  readonly slots: readonly Slot[];
}

const PROGRAMS = { piano: 0, acousticBass: 32 };
const OWN_NAMES = /^(melody|bass|harmony)$/i;

function stretchesOf(
  slots: readonly Slot[],
  choices: readonly Choice[],
  startsAnew: (slot: Slot) => boolean,
): Stretch[] {
  const starts = [...slots.keys()].filter(
    (i) =>
      i === 0 ||
      !sameChord(choices[i - 1], choices[i]) ||
      !near(endOf(slots[i - 1]), slots[i].quarter) ||
      slots[i].open !== slots[i - 1].open ||
      startsAnew(slots[i]),
  );
  return starts.map((first, i) => {
    const covered = slots.slice(first, starts[i + 1]);
    const { quarter } = covered[0];
    // The slot that departs furthest from the original says what the chord is doing there.
    const own = choices.slice(first, starts[i + 1]);
    const choice = own.find((each) => each.fresh) ?? own.find((each) => each.device !== 'kept') ?? own[0];
    return { quarter, quarters: endOf(covered[covered.length - 1]) - quarter, choice, slots: covered };
  });
}

const keptIn = ({ choice, slots }: Stretch): Chord | undefined =>
  choice.device === 'kept' ? slots[0].original : undefined;

function bassOf(stretch: Stretch): number {
  const {
    choice,
    slots: [slot],
  } = stretch;
  if (!slot.ownBass) return choice.bass;
  const kept = keptIn(stretch);
  if (kept && near(kept.quarter, stretch.quarter)) return kept.bass ?? kept.root;
  return slot.bass !== undefined && has(choice.tones, slot.bass) ? slot.bass : choice.root;
}

function chartOf(stretches: readonly Stretch[]): Chord[] {
  const symbols = stretches.map((stretch) => {
    const [kept, bass] = [keptIn(stretch), bassOf(stretch)];
    // The symbol becomes a marker, so one that does not read back as its own chord is written afresh.
    return kept && (kept.bass ?? kept.root) === bass && readChordSymbol(kept.symbol)?.root === kept.root
      ? kept.symbol
      : symbolOf(stretch.choice, stretch.slots[0].key, bass);
  });
  return stretches.map((stretch, i) => {
    const { quarter, quarters, choice, slots } = stretch;
    const [kept, bass] = [keptIn(stretch), bassOf(stretch)];
    const changedAt = slots.find(({ original }) => original.root !== choice.root) ?? slots[0];
    return {
      bar: slots[0].bar.number,
      quarter,
      quarters,
      symbol: symbols[i],
      root: choice.root,
      pitchClasses: listTones(choice.tones),
      ...(bass !== choice.root && { bass }),
      roman: romanOf(choice, slots[0].key),
      ...(kept
        ? { source: kept.source, confidence: kept.confidence }
        : { source: 'generated', reason: reasonFor(choice, changedAt, symbols[i + 1] ?? 'the end') }),
    };
  });
}

/** A voice lets go before a passing note a semitone above it that lasts a whole beat. */
function releaseOf(pitch: number, { choice, slots, ...span }: Stretch): number {
  const rubs = (note: Note): boolean =>
    note.quarters >= 1 &&
    note.quarter > span.quarter + 0.2 &&
    (note.pitch - 1) % 12 === pitch % 12 &&
    !has(choice.tones, note.pitch);
  return slots.flatMap((slot) => slot.melody).find(rubs)?.quarter ?? endOf(span);
}

function play(song: SongMap, parts: Parts, strikes: readonly Stretch[]): { harmony: Note[]; bass: Note[] } {
  const melodyVelocity = rankedAt(parts.melody, 0.5, (note) => note.velocity);
  const noteOf = (pitch: number, quarter: number, end: number, loudness: number): Note => ({
    bar: barAt(song.bars, quarter).number,
    quarter,
    quarters: end - quarter,
    pitch,
    velocity: Math.max(32, Math.round(melodyVelocity * loudness)),
  });
  const newBass = parts.bass.length ? [] : bassLine(strikes.map(({ choice }) => choice.bass));
  const voicings = voice(
    strikes.map(({ choice, slots }, i) => ({
      ...choice,
      bassPitch: newBass[i] ?? slots[0].bassNotes[0]?.pitch,
      rootInBass: newBass.length > 0 && choice.bass === choice.root,
      melody: slots.flatMap((slot) => slot.melody),
    })),
  );
  return {
    harmony: strikes.flatMap((strike, i) =>
      voicings[i].map((pitch) => noteOf(pitch, strike.quarter, releaseOf(pitch, strike), 0.7)),
    ),
    bass: newBass.map((pitch, i) => noteOf(pitch, strikes[i].quarter, endOf(strikes[i]), 0.85)),
  };
}

/** The old harmony parts, outside the bars that are reharmonised. */
function oldHarmony(song: SongMap, parts: Parts, span: Span): Track[] {
  const old = new Set(parts.harmony);
  const outside = (note: Note): Note[] => {
    if (note.quarter >= span.quarter) return note.quarter >= endOf(span) ? [note] : [];
    return [{ ...note, quarters: Math.min(note.quarters, span.quarter - note.quarter) }];
  };
  return song.tracks.map((track) => ({
    ...track,
    notes: track.notes.filter((note) => old.has(note)).flatMap(outside),
  }));
}

export function arrange(
  song: SongMap,
  parts: Parts,
  slots: readonly Slot[],
  choices: readonly Choice[],
  passage?: Passage,
): Score {
  // A chord is struck again in each bar, as a pianist would.
  const strikes = stretchesOf(slots, choices, (slot) => slot.accent === 'downbeat');
  const played = play(
    song,
    parts,
    strikes.filter(({ slots: [slot] }) => slot.open || parts.harmony.length === 0),
  );
  const programOf = (role: Role | undefined): number | undefined =>
    song.tracks.find((track) => track.name === role?.parts[0].track)?.program;
  const melody: Track = {
    name: 'Melody',
    kind: 'pitched',
    program: programOf(song.roles.melody) ?? PROGRAMS.piano,
    notes: parts.melody,
  };
  const bass: Track = parts.bass.length
    ? { name: 'Bass', kind: 'pitched', program: programOf(song.roles.bass) ?? PROGRAMS.piano, notes: parts.bass }
    : { name: 'Bass', kind: 'pitched', program: PROGRAMS.acousticBass, notes: played.bass };
  const harmony: Track = {
    name: 'Harmony',
    kind: 'pitched',
    program: PROGRAMS.piano,
    notes: played.harmony.sort(inTimeOrder),
  };
  const others = [
    ...oldHarmony(song, parts, spanOfPassage(song.bars, passage, song.title)),
    ...song.tracks.filter((track) => track.kind === 'drums'),
  ]
    .filter((track) => track.notes.length)
    .map((track) => (OWN_NAMES.test(track.name) ? { ...track, name: `${track.name} (original)` } : track));
  const whole = (track: Track): Role => ({
    source: 'written',
    confidence: 1,
    parts: [{ track: track.name, notes: [...track.notes.keys()] }],
  });
  return {
    format: song.format,
    title: song.title,
    bars: song.bars,
    tempos: song.tempos,
    ...(song.keySignatures && { keySignatures: song.keySignatures }),
    chords: chartOf(stretchesOf(slots, choices, () => false)),
    tracks: [melody, harmony, bass, ...others],
    keys: song.keys,
    roles: { melody: whole(melody), bass: whole(bass) },
    ...(passage && { passage }),
  };
}
