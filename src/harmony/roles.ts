// Which notes are the melody, and which the bass.

import { InputError } from '../errors.js';
import type { Note, Role, Roles, Score, Track } from '../score/ir.js';
import { inTimeOrder } from '../score/time.js';
import { bestOf, clamp, groupBy, hundredths, rankedAt, shareOf } from '../stats.js';
import { lowerLine, singleShare, strokesOf, topOf, upperLine } from './lines.js';

/** Track names, as `--melody` and `--bass` take them. */
export interface RoleChoice {
  readonly melody?: string;
  readonly bass?: string;
}

const MELODY_NAME = /melod|vocal|\bvox\b|\bvoice\b|\bsinger\b|soprano|\btune\b|gesang|\bchant\b|\bvoz\b|\bvoix\b/i;
const SECOND_VOICE_NAME = /back|harmon|counter|choir|\bbg?vs?\b/i;
const BASS_NAME = /bass(?!oon| clar)|\bbajo\b|\bbaixo\b/i;
/** A part that sounds one note at this share of its strokes is a line, double stops and all. */
const LINE_SHARE = 0.7;
const LEAST_TUNEFULNESS = 0.3;
/** The least that another player's line needs to count as the melody too. */
const SOLO = { bars: 4, tunefulness: 0.6, pitch: 57 };

const medianPitch = (notes: readonly Note[]): number => rankedAt(notes, 0.5, (note) => note.pitch);
const barCount = (notes: readonly Note[]): number => new Set(notes.map((note) => note.bar)).size;
const isLine = (notes: readonly Note[]): boolean => singleShare(notes) >= LINE_SHARE;
const hasBassProgram = ({ program = 0 }: Track): boolean => (program >= 32 && program <= 39) || program === 43;
const looksLikeBass = (track: Track): boolean => BASS_NAME.test(track.name) || hasBassProgram(track);

export function notesOfRole(score: Score, role: Role | undefined): Note[] {
  return (role?.parts ?? [])
    .flatMap((part) => {
      const notes = score.tracks.find((track) => track.name === part.track)?.notes ?? [];
      return part.notes.map((index) => notes[index]);
    })
    .sort(inTimeOrder);
}

function roleOf(tracks: readonly Track[], notes: readonly Note[], source: Role['source'], confidence: number): Role {
  const chosen = new Set(notes);
  const parts = tracks.map((track) => ({
    track: track.name,
    notes: track.notes.flatMap((note, index) => (chosen.has(note) ? index : [])),
  }));
  return { source, confidence: hundredths(confidence), parts: parts.filter((part) => part.notes.length) };
}

/** From 0 to 1. A tune keeps moving, often by step; a strum repeats its top note, and an arpeggio only leaps. */
function tunefulness(notes: readonly Note[]): number {
  const line = strokesOf(notes.filter((note) => !note.dead)).map(topOf);
  const moves = line.slice(1).flatMap((note, i) => Math.abs(note.pitch - line[i].pitch) || []);
  if (new Set(line.map((note) => note.pitch)).size < 3) return 0;
  const stepwise = Math.min(1, shareOf(moves, (semitones) => semitones <= 2) / 0.45);
  const moving = Math.min(1, Math.max(0, moves.length / barCount(line) - (isLine(notes) ? 0 : 0.9)) / 1.5);
  return stepwise * moving;
}

/** A keyboard part holds its own accompaniment. A sung or lead part is kept whole, with its double stops. */
function tuneOf(track: Track): readonly Note[] {
  const spread = rankedAt(track.notes, 0.9, (note) => note.pitch) - rankedAt(track.notes, 0.1, (note) => note.pitch);
  const twoVoices = strokesOf(track.notes).every((stroke) => stroke.length <= 2) && spread <= 14;
  return isLine(track.notes) || twoVoices ? track.notes : upperLine(track.notes);
}

function findMelody(score: Score, tracks: readonly Track[]): Role | undefined {
  const named = tracks.filter(({ name }) => MELODY_NAME.test(name) && !SECOND_VOICE_NAME.test(name));
  const onLeadSheet = tracks.length === 1 && score.chords.length > 0 && isLine(tracks[0].notes);
  if (named.length || onLeadSheet) {
    const track = bestOf(
      named.length ? named : tracks,
      ({ name, notes }) => barCount(notes) * (/melod/i.test(name) ? 2 : 1),
    );
    return roleOf([track], tuneOf(track), 'written', 1);
  }
  const rivals = tracks
    .filter((track) => !looksLikeBass(track))
    .map((track) => {
      const notes = tuneOf(track);
      const single = singleShare(track.notes);
      const tuneful = single < LINE_SHARE && movesOnlyWithChords(notes, track) ? 0 : tunefulness(notes);
      const height = clamp((medianPitch(notes) - 43) / 24, 0.1, 1.3);
      const lead = /lead|solo/i.test(track.name) ? 1.3 : 1;
      const merit = tuneful * height * lead * (0.5 + single) * Math.sqrt(barCount(notes));
      return { track, notes, tuneful, single, merit };
    })
    .filter(({ tuneful }) => tuneful >= LEAST_TUNEFULNESS)
    .sort((a, b) => b.merit - a.merit);
  if (rivals.length === 0) return undefined;
  const [{ track, notes, tuneful, single, merit }, second] = rivals;
  const confidence = tuneful * (single < LINE_SHARE ? 0.6 : 0.95) * (merit / (merit + (second?.merit ?? 0) / 2));
  const others = tracks.filter((other) => other !== track && !looksLikeBass(other));
  const handedOver = barCount(notes) < score.bars.length / 2 ? leadsElsewhere(others, notes) : [];
  return roleOf([track, ...others], [...notes, ...handedOver], 'inferred', confidence);
}

/** In a band the lead passes from player to player: these are the others' solos, in bars where `main` rests. */
function leadsElsewhere(tracks: readonly Track[], main: readonly Note[]): Note[] {
  const taken = new Set(main.map((note) => note.bar));
  const solos = tracks.flatMap((track) => {
    const runs: Note[][] = [];
    for (const [bar, notes] of groupBy(track.notes, (note) => note.bar)) {
      if (taken.has(bar) || !isLine(notes)) continue;
      if (bar - (runs.at(-1)?.at(-1)?.bar ?? -Infinity) <= 2) runs[runs.length - 1].push(...notes);
      else runs.push(notes);
    }
    return runs.filter(
      (run) => barCount(run) >= SOLO.bars && tunefulness(run) >= SOLO.tunefulness && medianPitch(run) >= SOLO.pitch,
    );
  });
  return solos
    .sort((a, b) => medianPitch(b) - medianPitch(a))
    .flatMap((solo) => {
      if (solo.some((note) => taken.has(note.bar))) return [];
      for (const note of solo) taken.add(note.bar);
      return solo;
    });
}

/** The top of block chords moves once or twice a bar, where a hymn tune moves on most beats. */
function movesOnlyWithChords(line: readonly Note[], track: Track): boolean {
  const inBlocks = shareOf(strokesOf(track.notes), (stroke) => stroke.length >= 3) > 0.9;
  const moves = line.filter((note, i) => i > 0 && note.pitch !== line[i - 1].pitch).length;
  return moves < (inBlocks ? 2.1 : 1.5) * barCount(line);
}

function findBass(tracks: readonly Track[], melody: ReadonlySet<Note>): Role | undefined {
  const free = tracks.filter((track) => !track.notes.some((note) => melody.has(note)));
  const named = free.filter(looksLikeBass);
  if (named.length) {
    const track = bestOf(named, ({ notes }) => barCount(notes));
    return roleOf([track], track.notes, 'written', 1);
  }
  const rest = tracks.flatMap((track) => track.notes.filter((note) => !melody.has(note))).sort(inTimeOrder);
  const line = lowerLine(rest);
  if (barCount(line) < Math.max(1, barCount([...melody]) / 3)) return undefined;
  const inLine = new Set(line);
  const own = free.find(
    ({ notes }) => isLine(notes) && notes.filter((note) => inLine.has(note)).length > 0.7 * line.length,
  );
  return own ? roleOf([own], own.notes, 'inferred', 0.9) : roleOf(tracks, line, 'inferred', 0.7);
}

function trackNamed(tracks: readonly Track[], name: string, file: string): Track {
  const fold = (text: string): string => text.normalize('NFC').trim().toLowerCase();
  const track = tracks.find((each) => fold(each.name) === fold(name));
  if (track) return track;
  const names = tracks.map((each) => each.name).join(', ') || 'none';
  throw new InputError(`${file}: no pitched track "${name}". Its pitched tracks are ${names}.`);
}

/** Roles that an IR file states, as `map --json` writes them and as people correct them. */
function statedRole(score: Score, name: keyof Roles, file: string): Role | undefined {
  const role = score.roles?.[name];
  for (const part of role?.parts ?? []) {
    const track = score.tracks.find((each) => each.name === part.track && each.kind === 'pitched');
    if (!track || part.notes.some((index, i) => index >= track.notes.length || index <= part.notes[i - 1])) {
      throw new InputError(
        `${file}: roles.${name} must list notes of the pitched track "${part.track}", in order. Correct it or remove it.`,
      );
    }
  }
  return role?.parts.some((part) => part.notes.length) ? role : undefined;
}

/** A role is left out when the score does not hold it. `file` is for error messages. */
export function findRoles(score: Score, choice: RoleChoice, file: string): Roles {
  const tracks = score.tracks.filter((track) => track.kind === 'pitched' && track.notes.length);
  const [melodyTrack, bassTrack] = [choice.melody, choice.bass].map((name) =>
    name === undefined ? undefined : trackNamed(tracks, name, file),
  );
  const mayHoldMelody = tracks.filter((track) => track !== bassTrack || !isLine(track.notes));
  const melody = melodyTrack
    ? roleOf([melodyTrack], tuneOf(melodyTrack), 'chosen', 1)
    : ((bassTrack ? undefined : statedRole(score, 'melody', file)) ?? findMelody(score, mayHoldMelody));
  const melodyNotes = new Set(notesOfRole(score, melody));
  let bass: Role | undefined;
  if (bassTrack) {
    const rest = bassTrack.notes.filter((note) => !melodyNotes.has(note));
    const line = isLine(rest) || looksLikeBass(bassTrack) ? rest : lowerLine(rest);
    if (line.length === 0) throw new InputError(`${file}: "${bassTrack.name}" holds no bass line beneath the melody.`);
    bass = roleOf([bassTrack], line, 'chosen', 1);
  } else {
    bass = (melodyTrack ? undefined : statedRole(score, 'bass', file)) ?? findBass(tracks, melodyNotes);
  }
  return { ...(melody && { melody }), ...(bass && { bass }) };
}
