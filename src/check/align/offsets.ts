// Stems that do not start together.
import { bestOf, count, evenSample, groupBy, range, rounded } from '../../stats.js';
import { METHOD } from '../method.js';
import { type Gauge, moved } from './fit.js';
import type { Guide, Voice } from './guide.js';
import type { Found } from './search.js';

const { framesPerSecond, mostOffsetSeconds, leastOffsetSeconds, offsetLead } = METHOD.clock;
/** So many steps, spread over the song, are enough to find an offset by. */
const MOST_STEPS = 240;

/** For each voice, how many seconds after the clock its stem plays it. Mostly 0. */
export function stemOffsets(
  voices: readonly Voice[],
  { rows }: Guide,
  gauge: Gauge,
  { steps, spans }: Found,
): number[] {
  const stems = groupBy(voices, ({ sources }) => sources[0]);
  if (stems.size < 2) return voices.map(() => 0);
  const lengths = [...stems.keys()].map(({ toSeconds }) => toSeconds).sort((a, b) => a - b);
  const usualSeconds = lengths[(lengths.length - 1) >> 1];
  const offsets = new Map(
    [...stems.keys()].map((stem) => {
      const own = steps.flatMap(({ cues }, i) => {
        const attacks = cues.filter(({ row }) => rows[row].isAttack && voices[rows[row].voice].sources[0] === stem);
        return attacks.length ? [{ cues: attacks, span: spans[i] }] : [];
      });
      const sample = evenSample(own, MOST_STEPS);
      const leadAt = (frames: number): number =>
        gauge.leadOf(
          sample,
          moved(
            sample.map(({ span }) => span),
            frames,
          ),
        );
      const most = mostOffsetSeconds * framesPerSecond;
      // A groove fits itself some beats later too, so the nearer of two offsets wins a tie.
      const found =
        bestOf(range(2 * most + 1), (i) => leadAt(i - most) * (1 - (0.1 * Math.abs(i - most)) / most)) - most;
      // A file that is longer than the rest, and fits about as well that much later, has been padded.
      const padding = Math.round((stem.toSeconds - usualSeconds) * framesPerSecond);
      const best =
        padding >= leastOffsetSeconds * framesPerSecond && padding <= most && leadAt(padding) > 0.75 * leadAt(found)
          ? padding
          : found;
      const isOff =
        sample.length >= METHOD.density.deafNotes &&
        Math.abs(best) >= leastOffsetSeconds * framesPerSecond &&
        leadAt(best) > Math.max(METHOD.clock.anchoringLead, offsetLead * leadAt(0));
      return [stem, isOff ? best / framesPerSecond : 0];
    }),
  );
  // The clock may have followed the odd one out. Of two that are as many, the later was padded.
  const all = [...offsets.values()];
  const isWith = (own: number, other: number): boolean => Math.abs(own - other) < leastOffsetSeconds;
  const base = bestOf(
    all.toSorted((a, b) => a - b),
    (own) => count(all, (other) => isWith(own, other)),
  );
  return voices
    .map(({ sources }) => offsets.get(sources[0]) ?? 0)
    .map((own) => (isWith(own, base) ? 0 : rounded(own - base, 2)));
}
