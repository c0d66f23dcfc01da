// From the page to played order.
import { sumOf } from '../../stats.js';
import { readChordSymbol } from '../chord-symbol.js';
import { DEFAULT_BPM, type Draft, type DraftBar, type DraftNote, exact } from '../draft.js';
import type { Tempo } from '../ir.js';
import { LIMITS, withinLimit } from '../limits.js';
import type { Page, PageBar, PageNote, PageTempo, PageTrack } from './page.js';
import { playOrder } from './play-order.js';

/** Tab editors let a tie reach back over rests, and never strike the tied note. */
const TIE_REACH_QUARTERS = 16;
/** Voices in unison share a line, so a tie chooses among the last few notes on it. */
const TIE_CANDIDATES = 4;
const CARRIED_BY_TIES = ['glide', 'fermata', 'letRing', 'roll'] as const;

export function unroll(page: Page): Draft {
  const order = playOrder(page.bars);
  const count = (track: PageTrack): number => sumOf(order, (i) => track.bars[i]?.length ?? 0);
  withinLimit(page.tracks.length, LIMITS.tracks, 'tracks');
  withinLimit(sumOf(page.tracks, count), LIMITS.notes, 'notes');
  const bars = placeBars(page, order);
  const placed = <T extends { readonly quarter: number }>(marks: (bar: PageBar, i: number) => readonly T[]): T[] =>
    bars.flatMap(({ index, quarter }, i) =>
      marks(page.bars[index], i).map((mark) => ({ ...mark, quarter: exact(quarter + Math.max(0, mark.quarter)) })),
    );
  const inForce = temposInForce(page.bars);
  const restored = (i: number): Tempo[] =>
    i > 0 && order[i] !== order[i - 1] + 1 ? [{ quarter: 0, bpm: inForce[order[i]] }] : [];
  return {
    title: page.title,
    bars,
    tempos: stepRamps(placed((bar, i): PageTempo[] => [...restored(i), ...bar.tempos])),
    keySignatures: placed((bar) => (bar.key ? [{ quarter: 0, ...bar.key }] : [])),
    chords: placed((bar) => bar.chords).map(({ quarter, symbol }) => ({ quarter, chord: readChordSymbol(symbol) })),
    tracks: page.tracks.map(({ bars: written, ...track }) => ({ ...track, notes: playNotes(written, bars) })),
  };
}

function placeBars(page: Page, order: readonly number[]): DraftBar[] {
  let quarter = 0;
  return order.map((index, i) => {
    const { written, meter, section } = page.bars[index];
    const quarters = i === order.length - 1 ? lastBarQuarters(page, index) : page.bars[index].quarters;
    const bar = { index, written, quarter: exact(quarter), quarters: exact(quarters), meter, section };
    quarter += quarters;
    return bar;
  });
}

/** An overfull bar spills into the next. The last bar has no next, so it grows. */
function lastBarQuarters({ bars, tracks }: Page, index: number): number {
  return tracks
    .flatMap((track) => track.bars[index] ?? [])
    .filter((note) => exact(note.quarter) >= bars[index].quarters)
    .reduce((end, note) => Math.max(end, note.quarter + note.quarters), bars[index].quarters);
}

/** The tempo at the start of each bar of the page, to which a repeat or a jump returns. */
function temposInForce(bars: readonly PageBar[]): number[] {
  let bpm = DEFAULT_BPM;
  return bars.map(({ tempos }) => {
    const atStart = bpm;
    bpm = tempos.toSorted((a, b) => a.quarter - b.quarter).at(-1)?.bpm ?? bpm;
    return atStart;
  });
}

/** The IR has only steps, so a gradual change becomes one step a quarter. */
function stepRamps(marks: readonly PageTempo[]): Tempo[] {
  return marks
    .toSorted((a, b) => a.quarter - b.quarter)
    .flatMap(({ quarter, bpm, ramp }, i, all) => {
      const next = all.at(i + 1);
      if (!ramp || !next || next.bpm === bpm) return { quarter, bpm };
      const span = next.quarter - quarter;
      return Array.from({ length: Math.min(Math.ceil(span), LIMITS.quartersInBar) }, (_, step) => ({
        quarter: quarter + step,
        bpm: exact(bpm + ((next.bpm - bpm) * step) / span),
      }));
    });
}

function playNotes(written: PageTrack['bars'], bars: readonly DraftBar[]): DraftNote[] {
  const notes: DraftNote[] = [];
  const lines = new Map<string, DraftNote[]>();
  for (const bar of bars) {
    for (const pageNote of (written[bar.index] ?? []).toSorted((a, b) => a.quarter - b.quarter)) {
      const note = struck(pageNote, bar.quarter);
      const earlier = lines.get(pageNote.line) ?? [];
      const origin = pageNote.tied ? tieOrigin(earlier, note.quarter) : undefined;
      if (origin) extend(origin, note);
      else {
        notes.push(note);
        lines.set(pageNote.line, [...earlier.slice(1 - TIE_CANDIDATES), note]);
      }
    }
  }
  return notes;
}

/** A grace note before the very first beat has nowhere earlier to go. Flags that are off are left out. */
function struck(pageNote: PageNote, barQuarter: number): DraftNote {
  const { quarter, quarters, pitch, velocity, line: _line, tied: _tied, ...flags } = pageNote;
  const note: DraftNote = {
    quarter: exact(Math.max(0, barQuarter + quarter)),
    quarters: exact(quarters),
    pitch,
    velocity,
  };
  for (const flag of Object.keys(flags) as (keyof typeof flags)[])
    if (flags[flag]) Object.assign(note, { [flag]: true });
  return note;
}

function tieOrigin(earlier: readonly DraftNote[], quarter: number): DraftNote | undefined {
  const gap = (note: DraftNote): number => Math.abs(quarter - note.quarter - note.quarters);
  return earlier
    .filter((note) => gap(note) <= TIE_REACH_QUARTERS)
    .reduce<DraftNote | undefined>((best, note) => (best && gap(best) < gap(note) ? best : note), undefined);
}

function extend(origin: DraftNote, tied: DraftNote): void {
  origin.quarters = exact(Math.max(origin.quarters, tied.quarter + tied.quarters - origin.quarter));
  for (const flag of CARRIED_BY_TIES) if (tied[flag]) origin[flag] = true;
  // A grace note that is tied into its beat is the note itself, struck early.
  if (!tied.grace) delete origin.grace;
}
