// Which stem each lane is judged on.
import { basename, extname, resolve } from 'node:path';
import { type Stem, type StemKind, stemsOf } from '../audio/stems.js';
import { InputError } from '../errors.js';
import { type DrumFamily, drumFamily, drumName } from '../score/drums.js';
import {
  foldName,
  type Instrument,
  instrumentOfProgram,
  instrumentsIn,
  isLabel,
  leftOutOf,
} from '../score/instruments.js';
import { type Lane, laneLabel, namesLane } from '../score/lanes.js';
import type { Player } from './listen/networks.js';

export interface Pairing {
  readonly lane: Lane;
  /** Best first. Several when the names leave the choice open, and none when no given audio holds the lane. */
  readonly stems: Stem[];
}

interface Override {
  readonly lane: string;
  readonly path: string;
}

/** One rank of preference. A lane gets all the stems of the first rank that has any. */
type Rank = (stem: Stem) => boolean;

const KIT_PIECES: Record<DrumFamily, readonly StemKind[]> = {
  kick: ['kick'],
  snare: ['snare'],
  hat: ['hat'],
  tom: ['toms'],
  ride: ['ride', 'cymbals'],
  crash: ['crash', 'cymbals'],
  percussion: ['other_kit'],
};
const STRINGS: readonly Instrument[] = ['violin', 'viola', 'cello'];
const WINDS: readonly Instrument[] = [
  'flute',
  'oboe',
  'clarinet',
  'bassoon',
  'saxophone',
  'trumpet',
  'trombone',
  'tuba',
  'horn',
];
const PITCHED: readonly Instrument[] = [
  ...STRINGS,
  ...WINDS,
  'vocals',
  'bass',
  'guitar',
  'piano',
  'keys',
  'synth',
  'strings',
  'winds',
];
const PITCHED_KINDS: readonly StemKind[] = ['bass', 'lead', 'rhythm', 'guitar', 'piano', 'vocals', 'other'];

/** Give all the score's lanes, not a selection: a stem that is one track's own is not offered to the others. */
export function pairLanes(lanes: readonly Lane[], stems: readonly Stem[], overrides: readonly Override[]): Pairing[] {
  const usable = stems.filter((stem) => stem.kind !== 'metronome');
  const chosen = overrides.map((override) => ({ ...override, stem: overrideStem(override, lanes, stems) }));
  const tracks = [...new Set(lanes.map((lane) => lane.track))];
  // Any bass track may be in `bass.wav`, but `Guitar 2.wav` holds one track. A lone file is named after the song, as a track may be.
  const ownedStems = usable.filter((stem) =>
    stem.kind === 'unknown' && !instrumentOf(stem)
      ? chosen.some((choice) => choice.stem === stem) ||
        (usable.length > 1 && tracks.some((track) => carries(stem, track)))
      : stem.name.includes(' ') && tracks.some((track) => carries(stem, track)),
  );

  return lanes.map((lane) => {
    const override = narrowest(
      chosen.filter((choice) => namesLane(choice.lane, lane)),
      lane,
    );
    if (override) return { lane, stems: [override.stem] };
    const offered = usable.filter((stem) => !ownedStems.includes(stem) || carries(stem, lane.track));
    const ranks = lane.midi === undefined ? pitchedRanks(lane) : drumRanks(lane, lane.midi, usable);
    const best = ranks.map((rank) => offered.filter(rank)).find((found) => found.length) ?? [];
    return { lane, stems: best.sort((a, b) => sharedWords(b, lane) - sharedWords(a, lane)) };
  });
}

function overrideStem({ lane: name, path }: Override, lanes: readonly Lane[], stems: readonly Stem[]): Stem {
  if (!lanes.some((lane) => namesLane(name, lane))) {
    throw new InputError(
      `--stem ${name}=${path}: no lane "${name}". The lanes are ${lanes.map(laneLabel).join(', ')}.`,
    );
  }
  const stem = stems.find((given) => resolve(given.path) === resolve(path)) ?? stemsOf([path])[0];
  if (stem.kind === 'metronome')
    throw new InputError(
      `${path}: a metronome is generated, not played, so it is never evidence. Give another stem for ${name}.`,
    );
  return stem;
}

/** "open hat" overrules "hat", which overrules "Drums". Of two that pick the same drums, the later stands. */
function narrowest<T extends Override>(overrides: readonly T[], { track }: Lane): T | undefined {
  const reach = ({ lane }: T): number =>
    Array.from({ length: 128 }).filter((_, midi) => namesLane(lane, { track, midi })).length;
  return overrides.toReversed().sort((a, b) => reach(a) - reach(b))[0];
}

function carries(stem: Stem, track: string): boolean {
  const name = foldName(track);
  return name !== '' && [stem.name, foldName(basename(stem.path, extname(stem.path)))].includes(name);
}

const sharedWords = (stem: Stem, { track }: Lane): number =>
  stem.name.split(' ').filter((word) => foldName(track).split(' ').includes(word)).length;

/** The instrument of a stem that has no kind of its own, such as `violin.flac`. */
const instrumentOf = (stem: Stem): Instrument | undefined =>
  stem.kind === 'unknown' && isLabel(stem.name) ? instrumentsIn(stem.name)[0] : undefined;

/** What a record calls a stem. A file's own name stays out of it, so that renaming the file keeps the id. */
export const stemName = (stem: Stem): string =>
  stem.kind === 'unknown' ? (instrumentOf(stem) ?? 'unnamed') : stem.kind.replace('_', ' ');

/** Whether a stem of this `stemName` may hold every instrument. */
export const isWholeSong = (name?: string): boolean => name === 'mix' || name === 'unnamed';

export const isVoice = (stem: Stem): boolean => stem.kind === 'vocals' || instrumentOf(stem) === 'vocals';

const ofKind =
  (...kinds: readonly StemKind[]): Rank =>
  (stem) =>
    kinds.includes(stem.kind);
const ofInstrument =
  (instrument: Instrument | undefined): Rank =>
  (stem) =>
    instrument !== undefined && instrumentOf(stem) === instrument;
const nameless: Rank = (stem) => stem.kind === 'unknown' && !instrumentOf(stem);

function drumRanks(lane: Lane, midi: number, stems: readonly Stem[]): Rank[] {
  const family = drumFamily(midi);
  const own: Rank = (stem) => carries(stem, lane.track);
  // A kit that was split in four has its hats among the cymbals.
  const splitInFour = (['kick', 'snare', 'toms'] as const).every((kind) => stems.some(ofKind(kind)));
  return [
    // `drums.wav` carries the name of the track "Drums", but `kick.wav` beside it is the better stem of its kick.
    (stem) => own(stem) && stem.kind !== 'drums' && !PITCHED_KINDS.includes(stem.kind),
    (stem) => stem.name.includes(' ') && stem.name.replace(/hi ?hat/, 'hat') === drumName(midi),
    ...KIT_PIECES[family].map((kind) => ofKind(kind)),
    (stem) => own(stem) && stem.kind === 'drums',
    ofKind('drums'),
    (stem) => family === 'hat' && splitInFour && stem.kind === 'cymbals',
    ofKind('mix'),
    nameless,
  ];
}

function instrumentsOf({ track, program }: Pick<Lane, 'track' | 'program'>): Partial<
  Record<'named' | 'programmed', Instrument>
> & {
  role?: 'lead' | 'rhythm';
} {
  const words = instrumentsIn(foldName(track));
  const named = words.find((word) => PITCHED.includes(word));
  // Program 0 is a piano, and also what a file gives when nobody chose one.
  const programmed = program ? instrumentOfProgram(program) : undefined;
  const role = (['lead', 'rhythm'] as const).find((word) => words.includes(word));
  return { named, programmed, role };
}

/** Which of the pitch network's outputs are about a lane. */
export function playerOf(lane: Pick<Lane, 'track' | 'program'>): Player {
  const { named, programmed } = instrumentsOf(lane);
  const instrument = named ?? programmed;
  return instrument === 'vocals' ? 'voice' : instrument === 'bass' ? 'bass' : 'any';
}

function pitchedRanks(lane: Lane): Rank[] {
  const { named, programmed, role } = instrumentsOf(lane);
  const instrument = named ?? programmed ?? (role && 'guitar');
  return [
    (stem) => carries(stem, lane.track),
    ofInstrument(named),
    ...instrumentRanks(instrument, role),
    // A choir's "Bass" may be played on a bassoon. A tab's "Vocals" is only synthesised on a saxophone.
    ofInstrument(named === 'vocals' ? undefined : programmed),
    ofKind('no_drums'),
    (stem) => stem.kind === 'mix' && !leavesOut(stem, instrument),
    instrument ? nameless : ofKind('unknown'),
  ];
}

function instrumentRanks(instrument: Instrument | undefined, role: 'lead' | 'rhythm' | undefined): Rank[] {
  if (instrument === undefined)
    return [(stem) => PITCHED_KINDS.includes(stem.kind) || instrumentOf(stem) !== undefined];
  // Every separator takes these two out of `other`.
  if (instrument === 'bass' || instrument === 'vocals') return [ofKind(instrument)];
  if (instrument === 'guitar')
    return [...(role ? [ofKind(role), ofKind('guitar')] : [ofKind('lead', 'rhythm', 'guitar')]), ofKind('other')];
  if (instrument === 'piano') return [ofKind('piano'), ofKind('other')];
  // Separators put organs and synthesisers with the piano as often as not.
  if (instrument === 'keys' || instrument === 'synth') return [ofInstrument(instrument), ofKind('piano', 'other')];
  const section = STRINGS.includes(instrument) ? 'strings' : WINDS.includes(instrument) ? 'winds' : undefined;
  return [ofInstrument(instrument), ofInstrument(section), ofKind('other')];
}

const leavesOut = ({ name }: Stem, instrument: Instrument | undefined): boolean =>
  instrument !== undefined && instrumentsIn(leftOutOf(name) ?? '')[0] === instrument;
