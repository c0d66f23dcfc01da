// Writes a slow band piece from a plan: its sections, their chords, and who plays in each.
import { readChordSymbol } from '../../src/score/chord-symbol.js';
import { type DraftBar, type DraftNote, type DraftTrack, finish } from '../../src/score/draft.js';
import type { Score } from '../../src/score/ir.js';
import { type Random, seeded } from '../synth/random.js';

/** A bar, as a player sees it. */
export interface Cue {
  readonly beats: number;
  readonly root: number;
  readonly pitchClasses: readonly number[];
  readonly section: string;
  /** Its place in its section, from 0. */
  readonly place: number;
  readonly endsSection: boolean;
  readonly endsSong: boolean;
}

export interface Player extends Omit<DraftTrack, 'notes'> {
  /** The notes of one bar, with positions counted from its start. */
  readonly play: (cue: Cue, random: Random) => DraftNote[];
}

export interface Plan {
  readonly title: string;
  readonly bpm: number;
  readonly fifths: number;
  /** Beats in each bar, over and over. */
  readonly beats: readonly number[];
  /** One chord a bar. */
  readonly sections: readonly (readonly [name: string, chords: string])[];
  readonly players: readonly Player[];
  readonly seed: number;
}

export function compose({ title, bpm, fifths, beats, sections, players, seed }: Plan): Score {
  const bars: (DraftBar & { cue: Cue; symbol: string })[] = [];
  let quarter = 0;
  for (const [s, [section, chart]] of sections.entries()) {
    const symbols = chart.split(' ');
    for (const [place, symbol] of symbols.entries()) {
      const chord = readChordSymbol(symbol);
      if (!chord) throw new Error(`"${symbol}" is no chord.`);
      const quarters = beats[bars.length % beats.length];
      const endsSection = place === symbols.length - 1;
      const cue = {
        ...chord,
        beats: quarters,
        section,
        place,
        endsSection,
        endsSong: endsSection && s === sections.length - 1,
      };
      const index = bars.length;
      const name = place === 0 ? section : undefined;
      bars.push({ index, written: index + 1, quarter, quarters, meter: [quarters, 4], section: name, cue, symbol });
      quarter += quarters;
    }
  }
  const tracks = players.map(({ play, ...track }, i) => {
    const random = seeded(seed + i);
    const notes = bars.flatMap((bar) =>
      play(bar.cue, random).map((note) => ({ ...note, quarter: bar.quarter + note.quarter })),
    );
    return { ...track, notes };
  });
  return finish({
    title,
    bars,
    tempos: [{ quarter: 0, bpm }],
    keySignatures: [{ quarter: 0, fifths, mode: 'minor' }],
    chords: bars.map((bar) => ({ quarter: bar.quarter, chord: readChordSymbol(bar.symbol) })),
    tracks,
  });
}
