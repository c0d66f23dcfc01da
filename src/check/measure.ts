// Listens, aligns and judges: everything that `decide` needs to know about a score and its audio.
import { resolve } from 'node:path';
import { listAudioFiles } from '../audio/list.js';
import { InputError } from '../errors.js';
import type { Input } from '../evidence/common.js';
import type { Score } from '../score/ir.js';
import { laneLabel } from '../score/lanes.js';
import { type Aligned, alignParts } from './align/align.js';
import type { Measurements } from './decide/measurements.js';
import { judgeTakes } from './judge/takes.js';
import { dropoutsOf } from './listen/dropouts.js';
import type { Needs } from './listen/features.js';
import { type Listened, listen } from './listen/listen.js';
import { stemName } from './pairing.js';
import { byBar, type CheckOptions, type CheckRequest, refuseAnchorsBeyond } from './request.js';
import type { SecondsSpan } from './seconds-span.js';
import { emptyTracksOver, leftOutStems, needsOf, type Part, partsOf, stemsFor, type Take } from './takes.js';
import type { CheckPool } from './tasks.js';

/** The part of a check's time that goes on the audio, for the progress bar. */
const LISTENING = 0.7;

/** Files are taken in the order of their digests, so their names and order do not matter. */
const byDigest = (a: Listened, b: Listened): number => (a.sha256 < b.sha256 ? -1 : Number(a.sha256 > b.sha256));

/** What was heard in each file, by its path and what was needed of it. */
export type Memory = Map<string, Listened>;

async function listenToAll(
  jobs: readonly { path: string; needs: Needs }[],
  pool: CheckPool,
  { cache, onProgress }: CheckOptions,
  memory: Memory,
): Promise<Listened[]> {
  let done = 0;
  onProgress?.(0, 'listening');
  return Promise.all(
    jobs.map(async ({ path, needs }) => {
      const key = JSON.stringify([path, needs]);
      const result = memory.get(key) ?? (await listen(path, needs, pool, cache));
      memory.set(key, result);
      onProgress?.((LISTENING * ++done) / jobs.length, done < jobs.length ? 'listening' : 'judging');
      return result;
    }),
  );
}

interface Placed extends Aligned {
  readonly inputs: Input[];
  readonly takes: readonly Take[];
  readonly parts: readonly Part[];
  /** The seconds of the audio that were heard. */
  readonly given: SecondsSpan;
}

async function listenAndAlign(
  score: Score,
  scoreInput: Input,
  request: CheckRequest,
  pool: CheckPool,
  options: CheckOptions,
  memory: Memory,
): Promise<Placed> {
  const stems = await stemsFor(request);
  const paired = partsOf(score, stems, request);
  if (!paired.some((part) => part.asked && part.takes.length)) {
    const lanes = paired.filter((part) => part.asked).map((part) => laneLabel(part.lane));
    throw new InputError(
      `${request.audio.join(', ')}: no file's name says that it holds ${lanes.join(', ')}. Say which does with --stem LANE=FILE.`,
    );
  }

  const { fromSeconds, toSeconds, anchors = [] } = request;
  const stemJobs = stems.map((stem) => ({
    ...stem,
    needs: { ...needsOf(stem, stems, paired), fromSeconds, toSeconds },
  }));
  const needs = { drums: stemJobs.some((job) => job.needs.drums), pitched: stemJobs.some((job) => job.needs.pitched) };
  const controlJobs = (await listAudioFiles(request.controls ?? [])).map((path) => ({ path: resolve(path), needs }));
  const listened = await listenToAll([...stemJobs, ...controlJobs], pool, options, memory);
  const audio = stems
    .map((stem, i) => ({ ...stem, ...listened[i] }))
    .sort((a, b) => byDigest(a, b) || Number(a.kind > b.kind) - Number(a.kind < b.kind));
  const controls = controlJobs.map(({ path }, i) => ({ path, ...listened[stems.length + i] })).sort(byDigest);
  const inputs: Input[] = [
    scoreInput,
    ...audio
      .filter(({ path }) => path !== scoreInput.path)
      .map(({ path, sha256, kind }): Input => ({ role: 'audio', path, sha256, stem: kind })),
    ...controls.map(({ path, sha256 }): Input => ({ role: 'control', path, sha256 })),
  ];

  const takes = audio
    .filter(({ kind }) => kind !== 'metronome')
    .map((stem): Take => ({ ...stem, input: inputs.findIndex(({ path }) => path === stem.path) }));
  const parts = paired.map((part) => ({
    ...part,
    takes: takes.filter((take) => part.takes.some(({ path }) => path === take.path)),
  }));
  const recordings = controls.map(({ features }, i) => ({ input: inputs.length - controls.length + i, features }));
  const audioSeconds = Math.max(...parts.flatMap((part) => part.takes.map(({ features }) => features.toSeconds)));
  refuseAnchorsBeyond(request, audioSeconds);

  const aligned = await alignParts({ bars: score.bars, tempos: score.tempos }, parts, byBar(anchors), recordings, pool);
  return { ...aligned, inputs, takes, parts, given: { from: fromSeconds ?? 0, to: audioSeconds } };
}

export async function measure(
  score: Score,
  scoreInput: Input,
  request: CheckRequest,
  pool: CheckPool,
  options: CheckOptions,
  memory: Memory = new Map(),
): Promise<{ inputs: Input[]; measurements: Measurements }> {
  const whole = await listenAndAlign(score, scoreInput, request, pool, options, memory);
  const [{ given }, { from, to }] = [whole, whole.alignment.extent];
  // The other songs of an album would set the levels and the tuning that this one is heard by.
  const { inputs, takes, parts, alignment, runControls } =
    from > given.from || to < given.to
      ? await listenAndAlign(score, scoreInput, { ...request, fromSeconds: from, toSeconds: to }, pool, options, memory)
      : whole;

  const asksAll = !request.lanes?.length;
  const timeline = { bars: score.bars, tempos: score.tempos };
  const [heard, graded] = await Promise.all([judgeTakes(takes, parts, alignment, asksAll, pool), runControls()]);
  const measurements = {
    timeline,
    alignment,
    controls: graded,
    heard,
    given,
    dropouts: dropoutsOf(takes.map(({ features }) => features.loudness)),
    stemNames: new Map(takes.map((take) => [take.input, stemName(take)])),
    leftOut: leftOutStems(
      takes,
      parts,
      heard.flatMap(({ lane, input }) => (lane.notes.length ? [input] : [])),
      alignment.extent,
    ),
    emptyTracks: emptyTracksOver(score, takes, parts),
    unheld: parts
      .filter((part) => part.asked && !part.takes.length)
      .map(({ lane: { track, midi } }) => ({ track, midi })),
    asksAll,
    judgesAll: parts.every((part) => part.asked || !part.takes.length),
  };
  return { inputs, measurements };
}
