// Finds the score in some audio, allowing for another key, a stem that starts late, a missing bar and other songs around it.

import type { FrameSpan } from '../../dsp/trellis.js';
import { median } from '../../stats.js';
import { METHOD } from '../method.js';
import type { Anchor } from '../request.js';
import type { SecondsSpan } from '../seconds-span.js';
import type { Pin } from './anchors.js';
import type { FoundBeat } from './clock.js';
import { type Contest, contestOf } from './contest.js';
import { coveredBy, songExtent } from './extent.js';
import { type Fit, Gauge, moved, type Placing } from './fit.js';
import { buildGuide, type Guide, type Voice } from './guide.js';
import { inLikelyKey } from './key.js';
import { type Latitude, placeMissingBar } from './missing-bar.js';
import { stemOffsets } from './offsets.js';
import { refine } from './refine.js';
import { type Found, search } from './search.js';
import type { ScoreStep, Timeline } from './steps.js';

export interface Located {
  readonly beats: readonly FoundBeat[];
  /** Of these very beats. */
  readonly fit: Fit;
  /** The same clock, moved by a bar or a part of a beat. */
  readonly shifts: readonly { readonly label: string; readonly fit: Fit }[];
  /** For each voice, how much later than the clock its stem runs. */
  readonly lateSeconds: readonly number[];
  readonly latitudes: readonly Latitude[];
  readonly contest?: Contest;
  /** The seconds of the audio that are this song. */
  readonly extent: SecondsSpan;
  /** What a control needs to search as the take did. */
  readonly guide: Guide;
  readonly frames: FrameSpan;
  readonly scales: readonly number[];
}

const { framesPerSecond, clearlyBetter, marginSeconds } = METHOD.clock;

interface Trial {
  readonly voices: readonly Voice[];
  readonly lateSeconds: readonly number[];
  readonly guide: Guide;
  readonly gauge: Gauge;
  readonly found: Found;
  readonly lead: number;
}

function shiftsOf({ bars }: Timeline, gauge: Gauge, steps: readonly ScoreStep[], spans: Placing): Located['shifts'] {
  const quarterFrames = median(
    steps.flatMap((step, i) => (spans[i] ? [(spans[i].to - spans[i].from) / step.quarters] : [])),
  );
  const moves = { 'a bar': median(bars.map((bar) => bar.quarters)), 'a beat': 1, 'half a beat': 0.5 };
  return Object.entries(moves).flatMap(([size, quarters]) =>
    [-1, 1].map((sign) => ({
      label: `a copy that runs ${size} ${sign < 0 ? 'late' : 'early'}`,
      fit: gauge.fitOf(steps, moved(spans, sign * quarters * quarterFrames)),
    })),
  );
}

const scaled = (span: FrameSpan | undefined, by: number): SecondsSpan | undefined =>
  span && { from: span.from * by, to: span.to * by };

function bestTrial(timeline: Timeline, written: readonly Voice[], frames: FrameSpan, pins: readonly Pin[]): Trial {
  function attempt(voices: readonly Voice[], lateSeconds = voices.map(() => 0)): Trial {
    const guide = buildGuide(voices, lateSeconds);
    const [found, gauge] = [search(timeline, guide, frames, pins), new Gauge(guide.curves, frames)];
    return { voices, lateSeconds, guide, gauge, found, lead: gauge.leadOf(found.steps, found.spans) };
  }
  const first = attempt(written);
  const shifted = first.lead < METHOD.clock.convincingLead && inLikelyKey(written);
  const other = shifted && attempt(shifted);
  const best = other && other.lead > clearlyBetter * first.lead ? other : first;
  const offsets = stemOffsets(best.voices, best.guide, best.gauge, best.found);
  const together = offsets.some(Boolean) && attempt(best.voices, offsets);
  return together && together.lead > best.lead ? together : best;
}

export function locate(timeline: Timeline, voices: readonly Voice[], anchors: readonly Anchor[] = []): Located {
  const sources = [...new Set(voices.flatMap((voice) => voice.sources))];
  const given = { from: sources[0].fromSeconds, to: Math.max(...sources.map((source) => source.toSeconds)) };
  const framesOf = ({ from, to }: SecondsSpan): FrameSpan => ({
    from: Math.floor(from * framesPerSecond),
    to: Math.ceil(to * framesPerSecond),
  });
  const pins = anchors.map(({ bar, seconds }) => ({
    bar,
    frame: Math.min(framesOf(given).to - 1, Math.round(seconds * framesPerSecond)),
    isRough: Number.isInteger(seconds),
  }));
  const { guide, found, lateSeconds } = bestTrial(timeline, voices, framesOf(given), pins);

  const searchWithin = (span: SecondsSpan): Found => search(timeline, guide, framesOf(span));
  const extent = songExtent(sources, guide, found, given, anchors.length ? undefined : searchWithin);
  const covered = coveredBy(found);
  // Chance is measured around the song, so that a long intro or a long silence changes nothing.
  const frames = framesOf({
    from: Math.max(extent.from, Math.min(extent.to - 1, covered.from / framesPerSecond - marginSeconds)),
    to: Math.min(extent.to, Math.max(extent.from + 1, covered.to / framesPerSecond + marginSeconds)),
  });
  const gauge = new Gauge(guide.curves, frames);
  const { spans, latitudes } = placeMissingBar(gauge, found, anchors.length > 0);
  const coarse = found.steps.map(
    ({ bar, quarter, quarters, writtenSeconds, hasDrums, followsFermata }, i): FoundBeat => {
      return {
        bar,
        quarter,
        quarters,
        writtenSeconds,
        hasDrums,
        followsFermata,
        span: scaled(spans[i], 1 / framesPerSecond),
      };
    },
  );
  const beats = refine(
    coarse,
    voices.filter((_, i) => !lateSeconds[i]),
    anchors,
  );
  const final = beats.map(({ span }) => scaled(span, framesPerSecond));
  return {
    beats: beats.map((beat, i) => ({
      ...beat,
      lead: found.steps[i].cues.length ? gauge.leadOf([found.steps[i]], [final[i]]) : undefined,
    })),
    fit: gauge.fitOf(found.steps, final),
    shifts: shiftsOf(timeline, gauge, found.steps, final),
    lateSeconds,
    latitudes,
    contest: found.free && contestOf(gauge, found, found.free, pins),
    extent,
    guide,
    frames,
    scales: found.scales,
  };
}
