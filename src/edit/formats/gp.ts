// Edits in a Guitar Pro file. Older ones, and alphaTex, are made a `.gp` first.

import { model } from '@coderline/alphatab';
import { finish } from '../../score/draft.js';
import { gunzipped, identify, type Tab } from '../../score/format.js';
import { type GpArchive, openGp, patchedGp } from '../../score/guitar-pro/archive.js';
import { loadTab } from '../../score/guitar-pro/load.js';
import { beatOf, swingOf } from '../../score/guitar-pro/notes.js';
import { pageOf } from '../../score/guitar-pro/read.js';
import { beatsOf } from '../../score/guitar-pro/strings.js';
import { writeGp } from '../../score/guitar-pro/write.js';
import type { Score } from '../../score/ir.js';
import { ScoreFault } from '../../score/limits.js';
import { all, first, textAt } from '../../score/musicxml/xml.js';
import type { ReadOptions } from '../../score/options.js';
import type { Page } from '../../score/page/page.js';
import { unroll } from '../../score/page/unroll.js';
import { inSequence } from '../../score/page/voice.js';
import { withDeclaredKinds } from '../../score/track-kind.js';
import { count } from '../../stats.js';
import { counted } from '../../words.js';
import type { Patcher } from '../patcher.js';
import { SAME_QUARTERS } from '../plan.js';
import { type Board, boardOf } from '../sheet/fretting.js';
import { sheetPatcher } from '../sheet/patcher.js';
import { addBeat, addMeasure, copyVoices, type ReadHead, voiceAt } from '../sheet/sheet.js';
import { barSplices } from './gp-bars.js';
import { PLACE_MARKS } from './gp-beats.js';
import { Gpif, type GpStaff, property } from './gp-document.js';
import { SLIDES_TO_NEXT } from './gp-notes.js';
import { packedLike } from './packing.js';

const VOICES = 4;
const CONVERTED =
  'It is written as a .gp, for Guitar Pro 7 and later. Notes, fingering, repeats and playing marks are carried over. ' +
  'Sound and page settings are lost, and a bend keeps four points at most.';
const REWRITTEN =
  'This .gp could not be changed in place, so it is written afresh from its notation, without its sounds or backing track.';

const tabOf = (bytes: Buffer): Tab => identify(bytes) as Tab;
const scoreOf = (page: Page): Score => finish(unroll(page));

export function gpPatcher(file: Buffer, tab: Tab, original: Score, options: ReadOptions): Patcher {
  const own = tab.format === 'gp' ? tryOpen(gunzipped(file)) : undefined;
  const bytes = own ? file : Buffer.from(writeGp(loadTab(tab, options.encoding)));
  const archive = own ?? openGp(bytes);
  const loaded = loadTab(own ? tab : tabOf(bytes));
  const page = pageOf(loaded);
  const read = own ? original : scoreOf(page);
  const score = { ...read, tracks: withDeclaredKinds(read.tracks, options) };
  const gpif = new Gpif(archive, loaded);
  return sheetPatcher({
    score,
    page,
    tunings: loaded.tracks.map((track) => boardFor(track.staves[0], gpif)),
    notices: own ? [] : [tab.format === 'gp' ? REWRITTEN : CONVERTED, ...conversionLosses(original, score)],
    staves: (t) => loaded.tracks[t].staves.map((staff) => staffOf(staff, page, gpif)),
    write: (tracks, layout, plan) => [packedLike(bytes, patchedGp(archive, barSplices(gpif, tracks, layout, plan)))],
    read: ([written]) => scoreOf(pageOf(loadTab(tabOf(written)))),
  });
}

/** Undefined when its XML is not well formed. */
function tryOpen(bytes: Buffer): GpArchive | undefined {
  try {
    return openGp(bytes);
  } catch (error) {
    if (error instanceof ScoreFault) return undefined;
    throw error;
  }
}

/** Throws unless the `.gp` has every note of the original, at its pitch and place. */
function conversionLosses(original: Score, converted: Score): string[] {
  const pairs = original.tracks.flatMap(({ notes }, t) =>
    notes.map((note, i) => [note, converted.tracks[t]?.notes[i]] as const),
  );
  const isWhole =
    original.bars.length === converted.bars.length &&
    original.tracks.every(({ notes }, t) => notes.length === converted.tracks[t]?.notes.length) &&
    pairs.every(
      ([note, other]) => note.pitch === other.pitch && Math.abs(note.quarter - other.quarter) < SAME_QUARTERS,
    );
  if (!isWhole)
    throw new ScoreFault(
      'a .gp made from this tab would not keep its notes. Save it as a .gp in Guitar Pro, and edit that.',
    );
  const changed = count(pairs, ([note, other]) => JSON.stringify(note) !== JSON.stringify(other));
  return [
    ...(changed > 0
      ? [`In the .gp, the length, dynamics or a playing mark of ${counted(changed, 'note')} is not as it was.`]
      : []),
    ...(JSON.stringify(original.tempos) === JSON.stringify(converted.tempos)
      ? []
      : ['In the .gp, the tempos are not all as they were.']),
  ];
}

function boardFor(staff: model.Staff, gpif: Gpif): Board | undefined {
  if (staff.isPercussion) return undefined;
  const frets = Number(gpif.staffProperty(staff, 'FretCount')?.text.trim()) || undefined;
  return boardOf(staff.tuning, staff.capo - staff.transpositionPitch, staff.track.playbackInfo.program, frets);
}

function staffOf(source: model.Staff, page: Page, gpif: Gpif): GpStaff {
  const notes = beatsOf(source).flatMap((beat) => beat.notes);
  const hasStrings = notes.length === 0 || notes.some(({ isStringed }) => isStringed);
  const staff: GpStaff = {
    measures: [],
    laid: [],
    mostVoices: VOICES,
    board: hasStrings ? boardFor(source, gpif) : undefined,
  };
  for (const [i, bar] of source.bars.entries()) {
    const { quarters, meter } = page.bars[i];
    const measure = addMeasure(staff, { quarters, meter, swing: swingOf(bar.masterBar) });
    const repeated = gpif.simileBars(bar);
    if (repeated > 0) copyVoices(staff.measures[i - repeated], measure);
    for (const voice of repeated > 0 ? [] : bar.voices.filter(({ isEmpty }) => !isEmpty)) {
      for (const [b, { quarter, quarters: length, grace, notes: strokes }] of inSequence(
        voice.beats.map(beatOf),
      ).entries()) {
        const beat = voice.beats[b];
        const element = gpif.beat(beat);
        const read = {
          quarter,
          quarters: length,
          grace,
          tuplet: beat.hasTuplet ? ([beat.tupletNumerator, beat.tupletDenominator] as const) : undefined,
          anchored: Boolean(beat.fermata) || PLACE_MARKS.some((name) => first(element, name)),
          effect: beat.hasWhammyBar || beat.isTremolo || beat.hasRasgueado || beat.fadeIn,
          fixed: beat.deadSlapped,
        };
        addBeat(
          voiceAt(measure, voice.index),
          beat,
          read,
          beat.deadSlapped ? [] : beat.notes.map((note, n) => headOf(note, strokes[n].pitch, gpif)),
        );
      }
    }
  }
  return staff;
}

function headOf(note: model.Note, pitch: number, gpif: Gpif): ReadHead<model.Note> {
  const { staff } = note.beat.voice.bar;
  const element = gpif.note(note);
  const { None, Natural } = model.HarmonicType;
  const has = (name: string): boolean => all(property(element, name), 'Enable').length > 0;
  return {
    source: note,
    pitch,
    ...(note.isStringed && !staff.isPercussion && { string: staff.tuning.length + 1 - note.string, fret: note.fret }),
    tied: note.isTieDestination,
    held: note.isTieOrigin,
    linksIn: has('HopoDestination') || Boolean(note.slideOrigin),
    linksOut: has('HopoOrigin') || (Number(textAt(property(element, 'Slide'), 'Flags')) & SLIDES_TO_NEXT) > 0,
    harmonic: note.harmonicType === None ? undefined : note.harmonicType === Natural ? 'natural' : 'fretted',
    bends: note.hasBend || note.isTrill,
  };
}
