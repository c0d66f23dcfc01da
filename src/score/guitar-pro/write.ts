// alphaTab's model, as a .gp file.
import { exporter, importer, model, Settings } from '@coderline/alphatab';
import { unzipSync } from 'fflate';
import { standardDrum } from '../drums.js';
import { GPIF, zipGp } from './archive.js';
import { drumOf } from './notes.js';
import { addStrings, beatsOf, DRUM_STRINGS, drumStrings } from './strings.js';

const MOST_BEND_POINTS = 4;
/** The exporter calls the drums' tuning a bass's. */
const DRUM_TUNING_NAME = /(?<=<Pitches>0 0 0 0 0 0<\/Pitches>.{0,200}?<Instrument>)Bass/g;

/** Changes `score` where the exporter would otherwise lose or corrupt a part of it. */
export function writeGp(score: model.Score): Uint8Array {
  const drumPlaces = new Map<string, string>();
  for (const track of score.tracks) {
    const beats = track.staves.flatMap(beatsOf);
    const notes = beats.flatMap((beat) => beat.notes);
    if (track.isPercussion) listDrums(track, notes);
    for (const staff of track.staves) {
      if (staff.isPercussion) placeDrums(staff, drumPlaces);
      else addStrings(staff);
    }
    for (const beat of beats) beat.whammyBarPoints &&= fewPoints(beat.whammyBarPoints);
    for (const note of notes) note.bendPoints &&= fewPoints(note.bendPoints);
  }
  // The model has a backing track's settings, but not its audio.
  score.backingTrack = undefined;
  const entries = unzipSync(new exporter.Gp7Exporter().export(score, new Settings()));
  // Old files have control characters in their names, which XML cannot hold.
  const text = Buffer.from(entries[GPIF])
    .toString()
    .replace(/(?![\t\r\n])\p{Cc}/gu, ' ')
    .replace(DRUM_TUNING_NAME, 'Undefined');
  const gpif = shareAlike(shareAlike(withDrumPlaces(text, drumPlaces), 'Note'), 'Beat');
  return zipGp(new Map(Object.entries(entries)).set(GPIF, Buffer.from(gpif)));
}

/** Each such element, and all text, since a title may look like markup. */
const textOrElement = (name: string): RegExp =>
  new RegExp(`<!\\[CDATA\\[.*?\\]\\]>|<${name} id="(\\d+)">(.*?)</${name}>`, 'gs');

/** Adds to `places`, by each note's id, the properties that the exporter leaves out of a drum. */
function placeDrums(staff: model.Staff, places: Map<string, string>): void {
  staff.stringTuning.tunings = Array(DRUM_STRINGS).fill(0);
  for (const [note, string] of drumStrings(staff)) {
    const number = staff.track.percussionArticulations[note.percussionArticulation].id || drumOf(note);
    const fields = [
      ['Fret', 'Fret', number],
      ['Midi', 'Number', number],
      ['String', 'String', DRUM_STRINGS - 1 - string],
    ];
    places.set(
      `${note.id}`,
      fields
        .map(([name, field, value]) => `<Property name="${name}"><${field}>${value}</${field}></Property>`)
        .join(''),
    );
  }
}

const withDrumPlaces = (gpif: string, places: ReadonlyMap<string, string>): string =>
  gpif.replace(textOrElement('Note'), (whole, id) =>
    // The exporter writes the concert pitch twice, where the second is to be the transposed one.
    places.has(id)
      ? whole.replace(
          /(?<=<\/Property>\s*)<Property name="ConcertPitch">/,
          `${places.get(id)}<Property name="TransposedPitch">`,
        )
      : whole,
  );

/** Guitar Pro stores like notes and beats once. The exporter stores each, which makes a file many times slower to open. */
function shareAlike(gpif: string, tag: 'Note' | 'Beat'): string {
  const idOfContent = new Map<string, number>();
  const newIds = new Map<string, number | undefined>();
  const shared = gpif.replace(textOrElement(tag), (whole, id, content) => {
    if (id === undefined) return whole;
    const isNew = !idOfContent.has(content);
    if (isNew) idOfContent.set(content, idOfContent.size);
    newIds.set(id, idOfContent.get(content));
    return isNew ? `<${tag} id="${newIds.get(id)}">${content}</${tag}>` : '';
  });
  const lists = new RegExp(`(?<=<${tag}s>)[\\d ]+(?=</${tag}s>)`, 'g');
  return shared.replace(lists, (ids) => ids.replace(/\d+/g, (id) => `${newIds.get(id)}`));
}

/** A .gp names a drum by its place in the track's own list, which older formats do not have. */
function listDrums(track: model.Track, notes: readonly model.Note[]): void {
  const own = track.percussionArticulations;
  const list = own.length > 0 ? [...own] : standardKit();
  for (const note of notes.filter(({ percussionArticulation }) => !own[percussionArticulation])) {
    const drum = drumOf(note);
    const sounds = ({ outputMidiNumber }: model.InstrumentArticulation): boolean =>
      standardDrum(outputMidiNumber) === drum;
    const index = list.findIndex((each) => each.id === note.percussionArticulation && sounds(each));
    const known = index >= 0 ? index : list.findIndex(sounds);
    const added = Object.assign(new model.InstrumentArticulation(), list[0], { id: drum, outputMidiNumber: drum });
    note.percussionArticulation =
      known >= 0 ? known : list.push(Object.assign(added, { elementType: `Drum ${drum}` })) - 1;
  }
  track.percussionArticulations = list;
}

/** alphaTab keeps its drum kit to itself, but writes it into a file whose track has none. */
function standardKit(): model.InstrumentArticulation[] {
  const empty = importer.ScoreLoader.loadAlphaTex('\\instrument percussion . r.1');
  empty.tracks[0].percussionArticulations = [];
  const bytes = new exporter.Gp7Exporter().export(empty, new Settings());
  return importer.ScoreLoader.loadScoreFromBytes(bytes).tracks[0].percussionArticulations;
}

/** A .gp holds four points of a curve, and the exporter drops a longer curve whole. Its ends and its peak are kept. */
function fewPoints(points: model.BendPoint[]): model.BendPoint[] {
  if (points.length <= MOST_BEND_POINTS) return points;
  const inner = points.slice(1, -1);
  const peak = inner.reduce((most, { value }) => Math.max(most, Math.abs(value)), 0);
  const peaks = inner.filter(({ value }) => Math.abs(value) === peak);
  return [points[0], peaks[0], peaks[peaks.length - 1], points[points.length - 1]];
}
