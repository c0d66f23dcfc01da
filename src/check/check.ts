import { resolve } from 'node:path';
import { listAudioFiles } from '../audio/list.js';
import { openPool } from '../dsp/pool.js';
import { InputError } from '../errors.js';
import type { CheckRecord } from '../evidence/check-record.js';
import type { Input } from '../evidence/common.js';
import { seal } from '../evidence/id.js';
import { sha256OfFile, stampOf } from '../files.js';
import { scoreSha256 } from '../score/digest.js';
import { laneLabel } from '../score/lanes.js';
import { readScore } from '../score/read.js';
import { cacheFolder } from './cache-folder.js';
import type { Features, Needs } from './features.js';
import { findings } from './findings.js';
import { METHOD } from './method.js';
import type { CheckOptions, CheckRequest } from './request.js';
import { needsOf, partsOf, stemsFor, type Take } from './takes.js';
import type { CheckPool } from './tasks.js';

/** The part of a check's time that goes on the audio, for the progress bar. */
const LISTENING = 0.7;

interface Analysed {
  readonly sha256: string;
  readonly features?: Features;
}

const changed = (path: string): InputError =>
  new InputError(`${path}: the file changed while it was being checked. Check it again.`);

/** A file that no lane needs is still part of the evidence, so it is hashed all the same. */
async function analyse(
  path: string,
  needs: Needs | undefined,
  pool: CheckPool,
  { cache }: CheckOptions,
): Promise<Analysed> {
  const stamp = stampOf(path);
  const digest = sha256OfFile(path);
  if (!needs) return { sha256: await digest };
  const kept = cache ? { folder: cacheFolder(), sha256: await digest, stamp } : undefined;
  const [sha256, features] = await Promise.all([digest, pool('featuresOf', path, needs, kept)]);
  if (stampOf(path) !== stamp) throw changed(path);
  return { sha256, features };
}

const byDigest = (a: Analysed, b: Analysed): number => (a.sha256 < b.sha256 ? -1 : Number(a.sha256 > b.sha256));

/** Checks a score against its recording. The record comes back sealed, with absolute paths, and is not saved. */
export async function check(request: CheckRequest, options: CheckOptions = {}): Promise<CheckRecord> {
  const pool: CheckPool = openPool('check', options.workers);
  const scoreInput: Input = { role: 'score', path: resolve(request.score), sha256: await scoreSha256(request.score) };
  const score = await readScore(request.score);
  const stems = await stemsFor(request);
  const paired = partsOf(score, stems, request);
  if (!paired.some((part) => part.asked && part.takes.length)) {
    const lanes = paired.filter((part) => part.asked).map((part) => laneLabel(part.lane));
    throw new InputError(
      `${request.audio.join(', ')}: by its name, no audio holds ${lanes.join(', ')}. Pair them with --stem LANE=FILE.`,
    );
  }

  const controlPaths = (await listAudioFiles(request.controls ?? [])).map((path) => resolve(path));
  const controlNeeds = {
    drums: false,
    pitched: paired.some(({ lane, takes }) => lane.midi === undefined && takes.length > 0),
  };
  const jobs = [
    ...stems.map((stem) => ({ ...stem, needs: needsOf(stem, paired) })),
    ...controlPaths.map((path) => ({ path, needs: controlNeeds })),
  ];
  let done = 0;
  options.onProgress?.(0, 'listening');
  const analysed = await Promise.all(
    jobs.map(async ({ path, needs }) => {
      const result = await analyse(path, needs, pool, options);
      options.onProgress?.((LISTENING * ++done) / jobs.length, done < jobs.length ? 'listening' : 'judging');
      return result;
    }),
  );
  const audio = stems.map((stem, i) => ({ ...stem, ...analysed[i] })).sort(byDigest);
  const controls = controlPaths.map((path, i) => ({ path, ...analysed[stems.length + i] })).sort(byDigest);
  const inputs: Input[] = [
    scoreInput,
    ...audio
      .filter(({ path }) => path !== scoreInput.path)
      .map(({ path, sha256, kind }): Input => ({ role: 'audio', path, sha256, stem: kind })),
    ...controls.map(({ path, sha256 }): Input => ({ role: 'control', path, sha256 })),
  ];
  const inputOf = ({ path }: { path: string }): number => inputs.findIndex((input) => input.path === resolve(path));

  const takes = audio.filter((stem): stem is Take => stem.features !== undefined);
  const parts = paired.map((part) => ({
    ...part,
    takes: takes.filter((take) => part.takes.some(({ path }) => path === take.path)),
  }));
  const recordings = controls.map(({ features }, i) => ({
    input: inputs.length - controls.length + i,
    features: features as Features,
  }));
  const { verdict, reasons, ...found } = await findings({ score, parts, takes, recordings, inputOf }, pool);
  if ((await scoreSha256(request.score)) !== scoreInput.sha256) throw changed(request.score);
  options.onProgress?.(1, 'done');

  const asked = {
    lanes: [...(request.lanes ?? [])],
    stems: (request.stems ?? []).map((stem) => ({ lane: stem.lane, input: inputOf(stem) })),
    ...(request.fromSeconds !== undefined && { fromSeconds: request.fromSeconds }),
    ...(request.toSeconds !== undefined && { toSeconds: request.toSeconds }),
    ...(request.anchors?.length && { anchors: request.anchors.toSorted((a, b) => a.bar - b.bar) }),
  };
  return seal({ kind: 'check' as const, verdict, reasons, inputs, method: { ...METHOD }, request: asked, ...found });
}
