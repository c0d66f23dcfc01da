// Controls made from the take itself: the same sounds, in an order or a rhythm that is not the song's.
import { type Matrix, matrix, rowOf } from '../../dsp/matrix.js';
import { seeded, shuffled } from '../../random.js';
import { range } from '../../stats.js';
import { METHOD } from '../method.js';
import type { Guide } from './guide.js';

export type Scramble = 'shuffled' | 'jittered' | 'reversed';

/** An attack's curve starts this many frames before its peak, and is over within twice as many. */
const LEAD_FRAMES = 2;
/** A held sound with no onset is cut too, or a legato line would keep its order. */
const LONGEST_FRAMES = METHOD.clock.framesPerSecond / 2;

/** Pieces in a passage: about half a minute of music. */
const PASSAGE = 160;

/** An attack this high is clear enough to cut at. */
const LEAST_CUT = 0.3;

function cutsOf({ curves, rows }: Guide): number[] {
  const highest = new Float32Array(curves.columns);
  for (const [row, { isAttack }] of rows.entries()) {
    const values = rowOf(curves, row);
    for (let i = 0; isAttack && i < values.length; i++) if (values[i] > highest[i]) highest[i] = values[i];
  }
  return range(highest.length).filter(
    (i) => highest[i] > LEAST_CUT && !(highest[i - 1] >= highest[i] || highest[i + 1] > highest[i]),
  );
}

function piecesOf(guide: Guide): { from: number; length: number }[] {
  const [cuts, { curves }] = [cutsOf(guide), guide];
  const pieces: { from: number; length: number }[] = [];
  let from = Math.max(0, (cuts[0] ?? 0) - LEAD_FRAMES);
  for (const to of [...cuts.map((cut) => cut - LEAD_FRAMES), curves.columns]) {
    while (to - from >= 2 * LEAD_FRAMES) {
      const length = to - from > 2 * LONGEST_FRAMES ? LONGEST_FRAMES : to - from;
      pieces.push({ from, length });
      from += length;
    }
  }
  return pieces;
}

/** For each frame of the control, the frame of the take that it shows. */
function sourceFrames(guide: Guide, scramble: Scramble): number[] {
  const frames = range(guide.curves.columns);
  if (scramble === 'reversed') return frames.reverse();
  const random = seeded(scramble === 'shuffled' ? 1 : 2);
  const pieces = piecesOf(guide);
  // Equal gaps are the same in any order, so a shuffle is jittered too. Pitch outlives jitter, so a jitter shuffles each passage.
  const order =
    scramble === 'shuffled'
      ? shuffled(pieces, random)
      : range(Math.ceil(pieces.length / PASSAGE)).flatMap((i) =>
          shuffled(pieces.slice(PASSAGE * i, PASSAGE * (i + 1)), random),
        );
  return order.flatMap(({ from, length }) => {
    const stretch = 1 + (METHOD.controls.mostJitter - 1) * (2 * random() - 1);
    return range(Math.max(LEAD_FRAMES + 1, Math.round(length * stretch))).map((i) => from + Math.min(i, length - 1));
  });
}

export function scrambled(guide: Guide, scramble: Scramble): Matrix {
  const sources = new Int32Array(sourceFrames(guide, scramble));
  const result = matrix(guide.curves.rows, guide.curves.columns);
  for (let row = 0; row < result.rows; row++) {
    const [from, to] = [rowOf(guide.curves, row), rowOf(result, row)];
    for (let frame = 0; frame < Math.min(to.length, sources.length); frame++) to[frame] = from[sources[frame]];
  }
  return result;
}
