// Songsterr parts, as a page. Every part repeats the song's meters, tempos and repeats, or some of them.
import type { Tempo } from '../ir.js';
import {
  type ChordLabel,
  endingsOfBits,
  extendEndings,
  fullestChart,
  type Page,
  type PageBar,
  type PageNote,
  type PageTrack,
} from '../page/page.js';
import { type Beat, filledQuarters, notesOfVoice, type Swing } from '../page/voice.js';
import { quartersOfMeter } from '../time.js';
import { isDrums, voicesOf } from './notes.js';
import type { Measure, Part, PartBeat, PartTempo } from './part.js';

const TICKS_PER_QUARTER = 960;

export function readParts(parts: readonly Part[], title: string): Page {
  const voices = parts.map(voicesOf);
  const chart = fullestChart(
    parts.map((part, p) =>
      onBeats(part, voices[p], (beat, quarter): ChordLabel[] => (beat.chord ? [{ quarter, symbol: beat.chord }] : [])),
    ),
  );
  const tempos = parts.map((part, p) => temposOf(part, voices[p])).find((bars) => bars.some((bar) => bar.length > 0));
  const pickupQuarters =
    parts.some((part) => part.anacrusis) && filledQuarters(voices.flatMap((bars) => bars[0].flat()));
  let meter: [number, number] = [4, 4];
  const bars = parts[0].measures.map((_, i): PageBar => {
    const field = <K extends keyof Measure>(key: K): Measure[K] | undefined =>
      parts.map((part) => part.measures[i][key]).find(Boolean);
    meter = field('signature') ?? meter;
    const endings = field('alternateEnding') ?? [];
    return {
      written: i + 1,
      meter,
      quarters: (i === 0 && pickupQuarters) || quartersOfMeter(meter),
      section: field('marker') ?? undefined,
      repeatStart: field('repeatStart'),
      repeatCount: field('repeatCount') ?? field('repeat') ?? 0,
      endings: typeof endings === 'number' ? endingsOfBits(endings) : endings,
      tempos: tempos?.[i] ?? [],
      chords: chart[i] ?? [],
    };
  });
  return { title, bars: extendEndings(bars), tracks: parts.map((part, p) => trackOf(part, voices[p])) };
}

/** For each bar, the marks that its beats carry. */
function onBeats<T>(part: Part, voices: readonly Beat[][][], marks: (beat: PartBeat, quarter: number) => T[]): T[][] {
  return part.measures.map((measure, i) =>
    measure.voices.flatMap(({ beats }, v) => beats.flatMap((beat, b) => marks(beat, voices[i][v][b].quarter))),
  );
}

const bpmOf = ({ bpm, type, dotted }: PartTempo): number => ((bpm * 4) / type) * (dotted ? 1.5 : 1);

/** Older revisions keep a tempo on its beat, and newer ones in a list. */
function temposOf(part: Part, voices: readonly Beat[][][]): Tempo[][] {
  const bars = onBeats(part, voices, ({ tempo }, quarter) => (tempo ? [{ quarter, bpm: bpmOf(tempo) }] : []));
  for (const tempo of part.automations?.tempo ?? []) {
    bars[tempo.measure]?.push({ quarter: tempo.position / TICKS_PER_QUARTER, bpm: bpmOf(tempo) });
  }
  return bars;
}

function swingOf(feel: string): Swing | undefined {
  const [, style, unit] = /^(dotted|scottish)?(8|16)th$/i.exec(feel) ?? [];
  if (!unit) return undefined;
  return { unitQuarters: 4 / Number(unit), firstShare: !style ? 2 / 3 : /dotted/i.test(style) ? 3 / 4 : 1 / 4 };
}

function trackOf(part: Part, voices: readonly Beat[][][]): PageTrack {
  let feel = '';
  const bars = part.measures.map((measure, i): PageNote[] => {
    feel = measure.tripletFeel ?? feel;
    return voices[i].flatMap((beats) => notesOfVoice(beats, swingOf(feel)));
  });
  for (const { measure, position } of part.automations?.fermata ?? []) {
    for (const note of bars[measure] ?? [])
      note.fermata ||= Math.abs(note.quarter - position / TICKS_PER_QUARTER) < 0.01;
  }
  const name = part.name?.trim() || part.instrument || '';
  if (isDrums(part)) return { name: name || 'Drums', kind: 'drums', bars };
  const { instrumentId: program = -1 } = part;
  return { name, kind: 'pitched', ...(program >= 0 && program < 128 && { program }), bars };
}
