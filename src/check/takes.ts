// Which audio file is analysed for what, and which is left with no track.
import { resolve } from 'node:path';
import { listAudioFiles } from '../audio/list.js';
import { type Stem, type StemKind, stemsOf } from '../audio/stems.js';
import type { Span } from '../dsp/trellis.js';
import { InputError } from '../errors.js';
import type { DrumFamily } from '../score/drums.js';
import type { Score } from '../score/ir.js';
import { type Lane, lanesOf, sameLane, selectLanes } from '../score/lanes.js';
import { range } from '../stats.js';
import type { Features, Needs } from './listen/features.js';
import { peakDecibels } from './listen/loudness.js';
import { METHOD } from './method.js';
import { isVoice, pairLanes } from './pairing.js';
import type { CheckRequest } from './request.js';

export interface Take extends Stem {
  /** Its index among the record's inputs. */
  readonly input: number;
  readonly features: Features;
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

/** A piece of the kit is listened to even when the score lacks that drum: the score may be wrong to. */
export function needsOf(stem: Stem, parts: readonly Part<Stem>[]): Needs {
  const own = parts.filter((part) => part.takes.includes(stem));
  return {
    drums: own.some(isDrum) || (piecesIn(stem) !== undefined && parts.some(isDrum)),
    pitched: !own.every(isDrum),
  };
}

const isDrum = ({ lane }: Part<Stem>): boolean => lane.midi !== undefined;

export interface LeftOutStem {
  readonly input: number;
  /** Tabs often leave out the voice. */
  readonly isVoice: boolean;
  readonly fromSeconds: number;
}

/** Whether a stem holds an instrument of its own that no lane is paired with, and is not other stems over again. */
function isLeftOut(stem: Take, takes: readonly Take[], parts: readonly Part[]): boolean {
  if (parts.some((part) => part.takes.includes(stem))) return false;
  if (stem.kind === 'drums' || stem.kind === 'other_kit' || piecesIn(stem)) return !parts.some(isDrum);
  const isSplitUp = stem.kind === 'guitar' && takes.some(({ kind }) => kind === 'lead' || kind === 'rhythm');
  return !isSplitUp && stem.kind !== 'mix' && stem.kind !== 'no_drums';
}

/** The stems that play during the song, and that no track explains. */
export function leftOutStems(takes: readonly Take[], parts: readonly Part[], { from, to }: Span): LeftOutStem[] {
  const { soundingDecibels, soundingSeconds } = METHOD.density;
  const loudest = Math.max(...takes.map((take) => take.features.loudness.level));
  return takes.flatMap((take) => {
    const { loudness } = take.features;
    const under = 20 * Math.log10(loudness.level / loudest);
    const seconds = range(Math.ceil(to - from)).map((i) => from + i);
    const playing = isLeftOut(take, takes, parts)
      ? seconds.filter((at) => under + peakDecibels(loudness, at, at + 0.99) > soundingDecibels)
      : [];
    return playing.length < soundingSeconds
      ? []
      : [{ input: take.input, isVoice: isVoice(take), fromSeconds: playing[0] }];
  });
}
