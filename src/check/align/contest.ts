// Whether a person's anchors are wrong, judged by how the score fits without them.
import { groupBy, sum } from '../../stats.js';
import { METHOD } from '../method.js';
import type { Pin } from './anchors.js';
import { coveredBy } from './extent.js';
import type { Gauge } from './fit.js';
import type { Found } from './search.js';

const { framesPerSecond, contested } = METHOD.clock;

/** Where the notes fit far better without some anchors. */
export interface Contest {
  /** The bars that those anchors have moved. */
  readonly bars: readonly number[];
  /** Where each of their own bars would start. */
  readonly starts: readonly { readonly bar: number; readonly seconds: number }[];
}

function barsIn(gauge: Gauge, { steps, spans }: Found): Map<number, { frames: number[]; lead: number }> {
  const bars = [...groupBy([...steps.keys()], (i) => steps[i].bar)].map(([bar, indexes]) => {
    const [own, placed] = [indexes.map((i) => steps[i]), indexes.map((i) => spans[i])];
    const frames = [placed[0]?.from ?? -Infinity, placed.at(-1)?.to ?? -Infinity];
    return [bar, { frames, lead: gauge.leadOf(own, placed) }] as const;
  });
  return new Map(bars);
}

/** A wrong anchor would turn right notes into disputes. One that picks another playing of the song is not wrong. */
export function contestOf(gauge: Gauge, pinned: Found, free: Found, pins: readonly Pin[]): Contest | undefined {
  const [own, rival] = [barsIn(gauge, pinned), barsIn(gauge, free)];
  const isMoved = (bar: number, edge: number): boolean =>
    Math.abs((own.get(bar)?.frames[edge] ?? 0) - (rival.get(bar)?.frames[edge] ?? Number.NaN)) > contested.frames;
  const bars = [...own.keys()].filter((bar) => isMoved(bar, 0) || isMoved(bar, 1));
  const losses = bars.map((bar) => (rival.get(bar)?.lead ?? 0) - (own.get(bar)?.lead ?? 0));
  const starts = pins.flatMap(({ bar }) => {
    const seconds = (rival.get(bar)?.frames[0] ?? -Infinity) / framesPerSecond;
    return isMoved(bar, 0) && seconds >= 0 ? [{ bar, seconds }] : [];
  });
  const [here, there] = [coveredBy(pinned), coveredBy(free)];
  const isSamePlaying = Math.min(here.to, there.to) - Math.max(here.from, there.from) > (here.to - here.from) / 2;
  const isBetter = sum(losses) > contested.leastLead && losses.some((loss) => loss > contested.leastInBar);
  return isSamePlaying && isBetter && starts.length ? { bars, starts } : undefined;
}
