// Which audio file is analysed for what, and which is left with no track.
import { resolve } from 'node:path';
import { listAudioFiles } from '../audio/list.js';
import { type Stem, type StemKind, stemsOf } from '../audio/stems.js';
import { InputError } from '../errors.js';
import type { DrumFamily } from '../score/drums.js';
import type { Score } from '../score/ir.js';
import { type Lane, lanesOf, sameLane, selectLanes } from '../score/lanes.js';
import { range } from '../stats.js';
import type { Needs } from './listen/features.js';
import type { Listened } from './listen/listen.js';
import { peakDecibels } from './listen/loudness.js';
import { METHOD } from './method.js';
import { isVoice, isWholeSong, pairLanes, playerOf, stemName } from './pairing.js';
import type { CheckRequest } from './request.js';
import type { SecondsSpan } from './seconds-span.js';

export interface Take extends Stem, Listened {
  /** Its index among the record's inputs. */
  readonly input: number;
}

export interface Part<Audio = Take> {
  readonly lane: Lane;
  /** Whether it was asked for. The other lanes still help the clock. */
  readonly asked: boolean;
  readonly takes: readonly Audio[];
}

const FAMILIES_OF: Partial<Record<StemKind, readonly DrumFamily[]>> = {
  kick: ['kick'],
  snare: ['snare'],
  hat: ['hat'],
  toms: ['tom'],
  ride: ['ride'],
  crash: ['crash'],
  cymbals: ['crash', 'ride'],
};

/** The drums that the stem of a piece of the kit holds. */
export const piecesIn = ({ kind }: Stem): readonly DrumFamily[] | undefined => FAMILIES_OF[kind];

/** With no AUDIO, the score's own backing track is the take. */
export async function stemsFor({ score, audio, stems = [] }: CheckRequest): Promise<Stem[]> {
  const paths = await listAudioFiles([...audio, ...stems.map((stem) => stem.path)]);
  if (paths.length) return stemsOf(paths.map((path) => resolve(path)));
  if (!/\.gp$/i.test(score))
    throw new InputError(`${score}: no audio was given. Add the recording, or a folder of its stems.`);
  return [{ path: resolve(score), kind: 'mix', name: '' }];
}

export function partsOf(score: Score, stems: readonly Stem[], request: CheckRequest): Part<Stem>[] {
  const asked = selectLanes(score, request.lanes ?? [], request.score);
  return pairLanes(lanesOf(score), stems, request.stems ?? []).map(({ lane, stems: takes }) => {
    return { lane, takes, asked: asked.some((other) => sameLane(other, lane)) };
  });
}

/** A stem of the kit is listened to even when no lane is paired with it: the score may be wrong to lack a drum. */
export function needsOf(stem: Stem, stems: readonly Stem[], parts: readonly Part<Stem>[]): Needs {
  const own = parts.filter((part) => part.takes.includes(stem));
  const pieces = stems.flatMap((other) => piecesIn(other) ?? []);
  const isSplitUp =
    stem.kind === 'drums' &&
    Object.values(FAMILIES_OF)
      .flat()
      .every((family) => pieces.includes(family));
  return {
    drums: own.some(isDrum) || (isOfKit(stem) && !isSplitUp && parts.some(isDrum)),
    pitched: !own.every(isDrum),
  };
}

export const isOfKit = (stem: Stem): boolean => stem.kind === 'drums' || stem.kind in FAMILIES_OF;
const isDrum = ({ lane }: Part<Stem>): boolean => lane.midi !== undefined;

export interface LeftOutStem {
  readonly input: number;
  /** Tabs often leave out the voice. */
  readonly isVoice: boolean;
  readonly fromSeconds: number;
}

/** Whether a stem is other stems over again. */
function isRepeat({ kind }: Take, takes: readonly Take[], parts: readonly Part[]): boolean {
  if (kind === 'guitar') return takes.some((other) => other.kind === 'lead' || other.kind === 'rhythm');
  if (kind === 'cymbals') return takes.some((other) => other.kind === 'ride' || other.kind === 'crash');
  return kind === 'mix' || kind === 'no_drums' || (kind === 'drums' && parts.some(isDrum));
}

/** The stems that play during the song, and that no track explains. `judgedOn` are the inputs that some lane was judged on. */
export function leftOutStems(
  takes: readonly Take[],
  parts: readonly Part[],
  judgedOn: readonly number[],
  { from, to }: SecondsSpan,
): LeftOutStem[] {
  const { soundingDecibels, soundingSeconds } = METHOD.density;
  const loudest = Math.max(...takes.map((take) => take.features.loudness.level));
  return takes.flatMap((take) => {
    const { loudness } = take.features;
    const under = 20 * Math.log10(loudness.level / loudest);
    const seconds = range(Math.ceil(to - from)).map((i) => from + i);
    const isExplained = judgedOn.includes(take.input) || parts.some((part) => !part.asked && part.takes.includes(take));
    const playing =
      !isExplained && !isRepeat(take, takes, parts)
        ? seconds.filter((at) => under + peakDecibels(loudness, at, at + 0.99) > soundingDecibels)
        : [];
    return playing.length < soundingSeconds
      ? []
      : [{ input: take.input, isVoice: isVoice(take), fromSeconds: playing[0] }];
  });
}

/** The tracks with no notes, vocals aside, that a mix may hold. With no lane of their kind on it, nothing listens for them. */
export function emptyTracksOver({ tracks }: Score, takes: readonly Take[], parts: readonly Part[]): string[] {
  return tracks.flatMap(({ name: track, kind, program, notes }) => {
    const isDrums = kind === 'drums';
    const mayHold = takes.some((take) => isWholeSong(stemName(take)) || (!isDrums && take.kind === 'no_drums'));
    const isSought = parts.some((part) => isDrum(part) === isDrums && part.takes.length);
    return !notes.length && mayHold && !isSought && playerOf({ track, program }) !== 'voice' ? track : [];
  });
}
