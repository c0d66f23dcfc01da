// The clicks before a song are no part of it.
import { drumFamily } from '../../score/drums.js';
import type { Bar } from '../../score/ir.js';
import { barAt } from '../../score/time.js';
import type { Alignment } from '../align/align.js';
import type { Stray } from '../judge/hear.js';
import type { Heard } from '../judge/takes.js';
import { METHOD } from '../method.js';

/** A note this close before a bar line belongs to the bar that it opens. */
export const EDGE_SECONDS = 0.06;

/** A count-in is up to two bars of beats, straight before the first note, with no kick or tom among them. */
export function withoutCountIn(bars: readonly Bar[], { clock, beats }: Alignment, heard: readonly Heard[]): Heard[] {
  const first = beats[0].quarter;
  const [start, beat] = [barAt(bars, first), 4 / barAt(bars, first).meter[1]];
  const isBefore = ({ seconds }: Stray): boolean =>
    seconds < clock.secondsAt(first) - EDGE_SECONDS && seconds > clock.secondsAt(start.quarter - 2.1 * start.quarters);
  const isClick = ({ seconds, pitch }: Stray, isDrum: boolean): boolean => {
    const count = (clock.quarterAt(seconds) - start.quarter) / beat;
    return isDrum && Math.abs(count - Math.round(count)) < 0.2 && !['kick', 'tom'].includes(drumFamily(pitch));
  };
  const isCountIn = heard.every(({ lane, hearing }) =>
    hearing.strays.every(
      (stray) =>
        !isBefore(stray) || stray.presence < METHOD.gaps.clearPresence || isClick(stray, lane.midi !== undefined),
    ),
  );
  return heard.map((own) =>
    keepingStrays(own, (stray) => !(isCountIn && isBefore(stray) && isClick(stray, own.lane.midi !== undefined))),
  );
}

export const keepingStrays = (heard: Heard, isKept: (stray: Stray) => boolean): Heard => ({
  ...heard,
  hearing: { ...heard.hearing, strays: heard.hearing.strays.filter(isKept) },
});
