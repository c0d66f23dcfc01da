// A steady groove fits itself a bar later, so the first search may slide past a missing bar and leave one over at an end.
// Once the drums are told apart, a single fill is enough to say where the bar went.
import { matrix, rowOf } from '../../dsp/matrix.js';
import type { Span } from '../../dsp/trellis.js';
import { drumFamily } from '../../score/drums.js';
import { groupBy } from '../../stats.js';
import type { LaneHearing, TimedLane } from '../hearing.js';
import { METHOD } from '../method.js';
import { type Found, search } from './search.js';
import type { Timeline } from './steps.js';

/** A hit's curve, frame by frame around it. */
const BUMP = [0.5, 0.9, 1, 0.9, 0.5];

const [ANCHOR_FRAMES, ANCHOR_WEIGHT] = [12, 6];

/** Searches again on the hits that were found, with cheap jumps, and with the score's ends drawn to those of the `playing`. */
export function realign(
  timeline: Timeline,
  heard: readonly { lane: TimedLane; hearing: LaneHearing }[],
  playing: Span,
): Found {
  const { framesPerSecond, realignJumpShare } = METHOD.clock;
  const families = [...groupBy(heard, ({ lane }) => drumFamily(lane.midi ?? 0)).values()];
  const curves = matrix(families.length + 2, Math.ceil((playing.to + 1) * framesPerSecond));
  const marks = families.flatMap((own, row) => {
    const curve = rowOf(curves, row);
    const hits = own.flatMap(({ hearing }) => [
      ...hearing.strays,
      ...hearing.notes.map(({ onsetSeconds, presence }) => ({ seconds: onsetSeconds, presence })),
    ]);
    for (const { seconds, presence } of hits) {
      const first = Math.round((seconds ?? -1) * framesPerSecond) - (BUMP.length >> 1);
      for (const [i, height] of BUMP.entries())
        curve[first + i] = Math.max(curve[first + i], height * Math.min(1, 1.5 * presence));
    }
    return own.flatMap(({ lane }) =>
      lane.notes.map(({ quarter }) => ({ quarter, quarters: 0, row, weight: 1, isDrum: true })),
    );
  });
  const quarters = marks.map((mark) => mark.quarter).sort((a, b) => a - b);
  const anchors = [playing.from, playing.to].map((seconds, end) => {
    const [row, frame] = [families.length + end, Math.round(seconds * framesPerSecond)];
    rowOf(curves, row).fill(1, Math.max(0, frame - ANCHOR_FRAMES), frame + ANCHOR_FRAMES);
    return { quarter: quarters[end * (quarters.length - 1)], quarters: 0, row, weight: ANCHOR_WEIGHT, isDrum: true };
  });
  return search(timeline, { curves, marks: [...marks, ...anchors], cuts: [], jumpShare: realignJumpShare });
}
