// Short stretches of dead silence that cut into the playing, as a bad copy or a careless edit leaves them.
import { consecutive, range } from '../../stats.js';
import { METHOD } from '../method.js';
import type { SecondsSpan } from '../seconds-span.js';
import { LOUDNESS_FRAMES_PER_SECOND, type Loudness } from './loudness.js';

const { silentDecibels, playingDecibels, leastSeconds, mostSeconds, mostSilences } = METHOD.dropout;

/** Only where all the files drop out together. One stem may be cut to silence in a rest. */
export function dropoutsOf(files: readonly Loudness[]): SecondsSpan[] {
  const isAbove = (least: number, frame: number): boolean => files.some(({ decibels }) => decibels[frame] > least);
  const frames = range(Math.max(...files.map(({ decibels }) => decibels.length)));
  const silences = consecutive(
    frames.filter((frame) => !isAbove(silentDecibels, frame)),
    (frame) => frame,
  );
  // A drum machine or a noise gate falls silent between notes as a matter of course.
  if (silences.length > mostSilences) return [];
  return silences.flatMap((run) => {
    // The frame at each edge may be partly silent.
    const [before, after] = [run[0] - 2, run[run.length - 1] + 2];
    const [from, to] = [before + 1.5, after - 0.5].map((frame) => frame / LOUDNESS_FRAMES_PER_SECOND);
    const isCut = isAbove(playingDecibels, before) && isAbove(playingDecibels, after);
    return isCut && to - from >= leastSeconds && to - from <= mostSeconds ? [{ from, to }] : [];
  });
}
