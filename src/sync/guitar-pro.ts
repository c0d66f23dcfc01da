// A .gp with a sync point on every bar, and the recording as its backing track.

import { midi, type model } from '@coderline/alphatab';
import { identify } from '../score/format.js';
import { buildModel, setTempos } from '../score/guitar-pro/build.js';
import { loadTab } from '../score/guitar-pro/load.js';
import { pageOf } from '../score/guitar-pro/read.js';
import { MODEL_TICKS_PER_QUARTER } from '../score/guitar-pro/rhythm.js';
import { unrollModel } from '../score/guitar-pro/unroll-model.js';
import { writeGp } from '../score/guitar-pro/write.js';
import { ScoreFault } from '../score/limits.js';
import { playOrder } from '../score/page/play-order.js';
import { parseScore } from '../score/read.js';
import { partFiles, readScoreFile } from '../score/source.js';
import { backingOf } from './backing.js';
import { anchorsOf, temposThrough } from './clock.js';
import { type Export, type Job, keepsNotes } from './export.js';

/** One way to notate the score, and what it costs. */
interface Notation {
  readonly model: model.Score;
  /** The model's bar for each bar of the score. */
  readonly order: readonly number[];
  readonly remarks: readonly string[];
}

export async function exportGuitarPro(job: Job): Promise<Export> {
  const backing = await backingOf(job.record);
  for await (const notation of notations(job)) {
    const data = syncedFile(notation, job, backing.audio);
    if (!data || !keepsNotes(job.score, await parseScore(data, 'the export'), 0)) continue;
    const remarks = [...notation.remarks, ...backing.remarks];
    return { data, barSeconds: await syncedBars(data, notation.order), remarks };
  }
  throw new ScoreFault('a .gp cannot hold its notes unchanged. Use .mid.');
}

/** From the one that keeps most of the user's page to the one that keeps only the notes. */
async function* notations({ score, scorePath, wholeTempos }: Job): AsyncGenerator<Notation> {
  const straight = score.bars.map((_, i) => i);
  const load = await tabLoader(scorePath);
  if (load) {
    const original = load();
    const { bars } = pageOf(original, false);
    const order = playOrder(bars);
    const repeats = `${order}` !== `${straight}`;
    // A bar has one tempo however often it is played, and players differ on what follows a D.S.
    if (!repeats || !(wholeTempos || bars.some(({ jump }) => jump))) yield { model: original, order, remarks: [] };
    if (repeats)
      yield { model: unrollModel(load(), order), order: straight, remarks: ['Its repeats are written out.'] };
  }
  const remarks = ['It is notated afresh from the notes, without repeats, your fingering, or marks such as bends.'];
  yield { model: buildModel(score), order: straight, remarks };
}

async function tabLoader(path: string): Promise<(() => model.Score) | undefined> {
  if (await partFiles(path)) return undefined;
  const content = await identify(await readScoreFile(path));
  if (content.format === 'midi' || content.format === 'musicxml' || content.format === 'json') return undefined;
  return () => {
    const tab = loadTab(content);
    // alphaTab calls every tempo of these versions gradual, and would write it so.
    if (content.format === 'gp3-5')
      for (const bar of tab.masterBars) for (const tempo of bar.tempoAutomations) tempo.isLinear = false;
    return tab;
  };
}

/** A sync point names its bar by index and by which time through. */
function occurrences(order: readonly number[]): { barIndex: number; barOccurence: number }[] {
  const plays = new Map<number, number>();
  return order.map((barIndex) => {
    const barOccurence = plays.get(barIndex) ?? 0;
    plays.set(barIndex, barOccurence + 1);
    return { barIndex, barOccurence };
  });
}

/** Undefined when alphaTab would play these bars in another order, so that the sync points would not hold. */
function syncedFile(
  notation: Notation,
  { score, record, wholeTempos }: Job,
  audio: Uint8Array,
): Uint8Array | undefined {
  const anchors = anchorsOf(score, record);
  const secondsAt = new Map(anchors.map(({ quarter, seconds }) => [quarter, seconds]));
  if (wholeTempos) {
    const tempos = temposThrough(anchors, true).filter(({ bpm }, i, all) => bpm !== all[i - 1]?.bpm);
    setTempos(notation.model, score.bars, tempos);
  }
  const points = occurrences(notation.order).map((bar, i) => ({
    ...bar,
    barPosition: 0,
    millisecondOffset: 1000 * (secondsAt.get(score.bars[i].quarter) ?? 0),
  }));
  notation.model.applyFlatSyncPoints(points);
  const played = midi.MidiFileGenerator.generateSyncPoints(notation.model);
  const agrees = points.every(({ barIndex }, i) => {
    return (
      played[i]?.masterBarIndex === barIndex &&
      Math.abs(played[i].synthTick / MODEL_TICKS_PER_QUARTER - score.bars[i].quarter) < 0.02
    );
  });
  return agrees ? writeGp(notation.model, audio) : undefined;
}

async function syncedBars(data: Uint8Array, order: readonly number[]): Promise<number[]> {
  const content = await identify(Buffer.from(data.buffer, data.byteOffset, data.length));
  const points = content.format === 'gp' ? loadTab(content).exportFlatSyncPoints() : [];
  const secondsOf = new Map(points.map((at) => [`${at.barIndex}/${at.barOccurence}`, at.millisecondOffset / 1000]));
  return occurrences(order).map(
    ({ barIndex, barOccurence }) => secondsOf.get(`${barIndex}/${barOccurence}`) ?? Number.NaN,
  );
}
