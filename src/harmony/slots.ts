// The places where a chord may change, each with what its chord has to fit.
import type { Bar, Chord, Key, Note, Passage } from '../score/ir.js';
import { barAt, indexAt } from '../score/time.js';
import { bestOf, groupBy } from '../stats.js';
import { inPassage } from './difference.js';
import { keyAt } from './keys.js';
import { bassUnder, strokesOf, topOf } from './lines.js';
import { accompanimentOf, type Parts, type SongMap } from './map.js';
import { beatQuarters, downbeatOf, meterQuarters } from './pulse.js';
import { firstOccurrences } from './repeats.js';
import { endOf, near, type Span, soundingIn, spanAt } from './spans.js';
import { bearsHarmony, has, listTones, type Tones, tonesOf } from './tones.js';
import { MODES } from './vocabulary.js';

export interface TuneNote extends Note {
  /** Longer than a beat, or on a strong beat. */
  readonly prominent: boolean;
  /** It moves on by step, or anticipates the next note, so the ear forgives it for lying outside the chord. */
  readonly passing: boolean;
  readonly tonesBeside: Tones;
}

export interface Slot extends Span {
  readonly bar: Bar;
  readonly accent: 'downbeat' | 'strong' | 'weak';
  /** Its length in the unit that costs are reckoned in: half a bar, or two beats of a waltz. */
  readonly units: number;
  readonly original: Chord;
  readonly key: Key;
  /** The notes of the key, as this song uses it: a minor tune may be Dorian. */
  readonly scale: Tones;
  readonly melody: readonly TuneNote[];
  readonly bassNotes: readonly Note[];
  /** Whether the song has a bass of its own. If not, the chords choose one. */
  readonly ownBass: boolean;
  /** The pitch class that the song's own bass holds here. */
  readonly bass: number | undefined;
  /** Whether it lies in the bars to be reharmonised. */
  readonly open: boolean;
}

/** A note this near a position counts as on it. */
export const ON_TIME_QUARTERS = 0.13;
const SHORTEST_SLOT_QUARTERS = 0.9;

/** Beats from the downbeat to the place where a second chord usually comes. */
function secondChordBeat(bar: Bar): number {
  const beats = Math.round(meterQuarters(bar) / beatQuarters(bar));
  return Math.ceil(beats / 2);
}

/** When a performance does not line up with its file's bar lines, its changes of chord show where the bars are. */
function barLineShift({ bars, chords }: SongMap): number {
  const places = groupBy(chords, (chord) =>
    Number((chord.quarter - downbeatOf(barAt(bars, chord.quarter))).toFixed(3)),
  );
  const onBarLine = places.get(0)?.length ?? 0;
  const [place, there] = bestOf([...places], ([, each]) => each.length);
  return chords.every((chord) => chord.source === 'inferred') && there.length > Math.max(8, 2 * onBarLine) ? place : 0;
}

function accentsOf(song: SongMap): Pick<Slot, 'quarter' | 'accent'>[] {
  const shift = barLineShift(song);
  return song.bars.flatMap((bar) => {
    const [downbeat, second] = [downbeatOf(bar), secondChordBeat(bar) * beatQuarters(bar)];
    const beats = meterQuarters(bar) / beatQuarters(bar);
    const middle = {
      quarter: downbeat + second + shift,
      accent: beats === 3 ? ('weak' as const) : ('strong' as const),
    };
    return [
      { quarter: downbeat + shift, accent: 'downbeat' as const },
      ...(downbeat + second < endOf(bar) ? [middle] : []),
    ];
  });
}

function tuneOf(song: SongMap, melody: readonly Note[], accentAt: (quarter: number) => Slot['accent']): TuneNote[] {
  const strokes = strokesOf(melody.filter(bearsHarmony));
  return strokes.flatMap((stroke, i) => {
    const [before, after] = [strokes[i - 1], strokes[i + 1]].map((each) => each && topOf(each));
    return stroke.map((note) => {
      const soon = after && after.quarter - endOf(note) < 0.6;
      const onward = soon ? Math.abs(after.pitch - note.pitch) : Infinity;
      const long = note.quarters > beatQuarters(barAt(song.bars, note.quarter)) + ON_TIME_QUARTERS;
      const prominent = long || accentAt(note.quarter) !== 'weak';
      return {
        ...note,
        prominent,
        passing: !long && (onward === 1 || onward === 2 || (onward === 0 && note.quarters <= 0.5 && !prominent)),
        tonesBeside: tonesOf([before, after].flatMap((each) => each?.pitch ?? [])),
      };
    });
  });
}

/** A minor song whose sixth is mostly raised is Dorian, and a major one whose seventh is mostly flat is Mixolydian. */
function scalesOf(song: SongMap, melody: readonly Note[]): Map<Key, Tones> {
  const heard = [
    ...melody,
    ...song.chords.flatMap(({ quarter, pitchClasses }) => pitchClasses.map((pitch) => ({ quarter, pitch }))),
  ];
  const byKey = groupBy(heard, (note) => keyAt(song.keys, note.quarter));
  return new Map(
    song.keys.map((key) => {
      const count = (degree: number): number =>
        (byKey.get(key) ?? []).filter(({ pitch }) => pitch % 12 === (key.tonic + degree) % 12).length;
      if (key.mode === 'major')
        return [key, tonesOf(count(10) > count(11) ? MODES.Mixolydian : MODES.major, key.tonic)];
      const leadingTone = count(11) > 0 ? [11] : [];
      return [key, tonesOf([...(count(9) > 2 * count(8) ? MODES.Dorian : MODES.minor), ...leadingTone], key.tonic)];
    }),
  );
}

/** Cuts a chord at the accents, and where a prominent note that clashes with it resolves. */
function cut(
  chord: Chord,
  accents: readonly { quarter: number }[],
  tune: readonly TuneNote[],
  edges: readonly number[],
): Span[] {
  const tones = tonesOf(chord.pitchClasses);
  const inside = accents
    .slice(indexAt(accents, chord.quarter), indexAt(accents, endOf(chord)) + 1)
    .map(({ quarter }) => quarter);
  const clashing = tune.filter((note) => note.prominent && !has(tones, note.pitch) && has(tones, note.pitch - 1));
  const points = [
    chord.quarter,
    endOf(chord),
    ...edges.filter((edge) => edge > chord.quarter + 0.01 && edge < endOf(chord) - 0.01),
  ];
  const onWholeBeat = (quarter: number): boolean => near((quarter - chord.quarter) % 1, 0);
  for (const point of [...inside, ...clashing.map(endOf).filter(onWholeBeat)]) {
    const roomy = points.every((other) => Math.abs(other - point) > SHORTEST_SLOT_QUARTERS);
    if (roomy && point > chord.quarter && point < endOf(chord)) points.push(point);
  }
  points.sort((a, b) => a - b);
  return points.slice(1).map((end, i) => ({ quarter: points[i], quarters: end - points[i] }));
}

/** Slots in time order. There are none where the original has no chord, or where its band is silent. */
export function slotsOf(song: SongMap, parts: Parts, passage?: Passage): Slot[] {
  const accents = accentsOf(song);
  const accentAt = (quarter: number): Slot['accent'] => {
    const nearest = accents[indexAt(accents, quarter + ON_TIME_QUARTERS)];
    return Math.abs(nearest.quarter - quarter) < ON_TIME_QUARTERS ? nearest.accent : 'weak';
  };
  const tune = tuneOf(song, parts.melody, accentAt);
  const scales = scalesOf(song, parts.melody);
  const edges = passage ? [song.bars[passage.first - 1].quarter, endOf(song.bars[passage.last - 1])] : [];
  const spans = soundingIn(song.chords, tune).flatMap((notes, i) => cut(song.chords[i], accents, notes, edges));
  const [melodyIn, bassIn] = [soundingIn(spans, tune), soundingIn(spans, parts.bass.filter(bearsHarmony))];
  const playedIn = soundingIn(song.bars, accompanimentOf(parts));
  return spans.flatMap((span, i): Slot[] => {
    const [bar, key] = [barAt(song.bars, span.quarter), keyAt(song.keys, span.quarter)];
    const original = spanAt(song.chords, span.quarter);
    if (!original || (original.source === 'inferred' && playedIn[bar.number - 1].length === 0)) return [];
    return [
      {
        ...span,
        bar,
        accent: accentAt(span.quarter),
        units: span.quarters / (secondChordBeat(bar) * beatQuarters(bar)),
        original,
        key,
        scale: scales.get(key) ?? 0,
        melody: melodyIn[i],
        bassNotes: bassIn[i],
        ownBass: parts.bass.length > 0,
        bass: bassUnder(span, bassIn[i]),
        open: inPassage(bar.number, passage),
      },
    ];
  });
}

/** For each slot, the first slot that it repeats, or itself. A verse sung to other words still repeats. */
export function repeatsOf(slots: readonly Slot[]): number[] {
  const bars = [...groupBy([...slots.keys()], (index) => slots[index].bar).values()];
  const textOf = ({ quarter, quarters, bar, original, key, melody, bass, open }: Slot): string => {
    const tune = listTones(tonesOf(melody.map((note) => note.pitch)));
    const place = [quarter - bar.quarter, quarters].map((each) => each.toFixed(2));
    return open
      ? `${place} ${original.root} ${original.pitchClasses} ${original.bass} ${key.name} ${tune} ${bass}`
      : `${quarter}`;
  };
  const first = firstOccurrences(bars.map((indexes) => indexes.map((index) => textOf(slots[index])).join(';')));
  return bars.flatMap((indexes, bar) => indexes.map((_, i) => bars[first[bar]][i]));
}
