// Which audio file is analysed for what. Files are taken in the order of their digests, so their names and order do not matter.
import { resolve } from 'node:path';
import { listAudioFiles } from '../audio/list.js';
import { type Stem, type StemKind, stemsOf } from '../audio/stems.js';
import { InputError } from '../errors.js';
import type { DrumFamily } from '../score/drums.js';
import type { Score } from '../score/ir.js';
import { type Lane, lanesOf, sameLane, selectLanes } from '../score/lanes.js';
import type { Features, Needs } from './features.js';
import { METHOD } from './method.js';
import { isPitchedInstrument, pairLanes } from './pairing.js';
import type { CheckRequest } from './request.js';

export interface Take extends Stem {
  readonly sha256: string;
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

/** The drums that a stem holds. */
export const familiesIn = ({ kind }: Stem): readonly DrumFamily[] =>
  FAMILIES_OF[kind] ?? ['kick', 'snare', 'hat', 'tom', 'ride', 'crash'];
export const isKitPiece = ({ kind }: Stem): boolean => kind in FAMILIES_OF;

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
export function needsOf(stem: Stem, parts: readonly Part<Stem>[]): Needs | undefined {
  const own = parts.filter((part) => part.takes.includes(stem));
  const isDrum = ({ lane }: Part<Stem>): boolean => lane.midi !== undefined;
  const needs = { drums: own.some(isDrum) || (isKitPiece(stem) && parts.some(isDrum)), pitched: !own.every(isDrum) };
  return needs.drums || needs.pitched || isLeftOut(stem, parts) ? needs : undefined;
}

/** A score with this many pitched tracks is an arrangement, not one player's part. */
const ARRANGEMENT_TRACKS = 3;

/** The stem of an instrument that a whole arrangement should have a track for. Tabs often leave out the voice. */
function isLeftOut(stem: Stem, parts: readonly Part<Stem>[]): boolean {
  const pitched = parts.filter(({ lane }) => lane.midi === undefined);
  const used = pitched.flatMap((part) => part.takes);
  const isSplitUp = stem.kind === 'guitar' && used.some(({ kind }) => kind === 'lead' || kind === 'rhythm');
  return (
    pitched.length >= ARRANGEMENT_TRACKS &&
    parts.every((part) => part.asked) &&
    isPitchedInstrument(stem) &&
    !used.includes(stem) &&
    !isSplitUp
  );
}

export function leftOutStems(takes: readonly Take[], parts: readonly Part[]): string[] {
  const loudest = Math.max(...takes.map((take) => take.features.level));
  return takes
    .filter((take) => isLeftOut(take, parts) && take.features.level > 10 * METHOD.density.emptyStem * loudest)
    .map(
      (take) =>
        `No track is paired with the ${take.kind === 'unknown' ? take.name : take.kind} stem. Write that part, or name the lanes to judge with --lane.`,
    );
}
