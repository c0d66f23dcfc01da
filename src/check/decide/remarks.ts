// What a result should say besides its verdict: what was not judged, and what was noticed about the audio.
import type { PlacedBar } from '../../evidence/check-record.js';
import { DRUM, drumFamily, drumName } from '../../score/drums.js';
import { indexAt } from '../../score/time.js';
import { groupBy, median } from '../../stats.js';
import { clockTime, listed } from '../../words.js';
import { METHOD } from '../method.js';
import { isWholeSong } from '../pairing.js';
import { barsLabel } from './bars.js';
import type { Measurements } from './measurements.js';

export interface Remark {
  readonly text: string;
  /** Whether it stands in the way of support. */
  readonly objects?: boolean;
  /** Whether it may be the cause of all else that is found. */
  readonly leads?: boolean;
}

function unjudged({ heard, stemNames }: Measurements): Remark {
  const drums = heard.flatMap(({ lane }) => (lane.midi !== undefined && lane.notes.length ? [lane.midi] : []));
  // A tab with only closed hats may still have missed the open ones.
  const kinds = new Set(drums.includes(DRUM.hat) ? [...drums, DRUM.openHat] : drums);
  const alike = [...groupBy([...kinds], drumFamily).values()].filter((own) => own.length > 1);
  const which = alike.map((own) => listed(own.map(drumName))).join('; ');
  const isDrumsInMix = heard.every(({ lane, input }) => lane.midi !== undefined && isWholeSong(stemNames.get(input)));
  return {
    text: `Not judged: ${isDrumsInMix ? 'any instrument but the drums, ' : ''}the meter, where the bar lines fall and dynamics.${which && ` Not always told apart: ${which}.`}`,
  };
}

function tempo({ timeline: { tempos } }: Measurements, bars: readonly PlacedBar[]): Remark[] {
  const anchored = bars.filter((bar) => bar.anchored && bar.bpm);
  const written = anchored.map(({ quarter }) => tempos[indexAt(tempos, quarter)].bpm);
  const pace = median(anchored.map(({ bpm }, i) => bpm / written[i]));
  if (!anchored.length || Math.max(pace, 1 / pace) < METHOD.verdict.farTempo) return [];
  return [
    {
      text: `It is played at about ${Math.round(pace * median(written))} bpm, and written at ${Math.round(median(written))}.`,
    },
  ];
}

function lateStems({ alignment, stemNames, heard, timeline }: Measurements): Remark[] {
  return alignment.offsets.map(({ input, seconds, isPadded }) => {
    const notes = heard.flatMap((own) => (own.input === input ? own.lane.notes : []));
    const found = `The ${stemNames.get(input)} stem runs ${Math.abs(seconds).toFixed(2)} s ${seconds > 0 ? 'later' : 'earlier'} than the others`;
    if (isPadded || !notes.length) return { text: `${found}, and was moved to meet them.` };
    const where = barsLabel(
      timeline.bars,
      notes.map(({ bar }) => bar),
    );
    return {
      text: `${found}, or its part is written that far out of place, in ${where}. Export all the stems from the same starting point.`,
      objects: true,
    };
  });
}

function doubtfulAnchors({ alignment: { contest } }: Measurements): Remark[] {
  const better = contest?.starts.map(({ bar, seconds }) => `--anchor ${bar}=${seconds.toFixed(2)}`);
  return better
    ? [
        {
          text: `An anchor may be wrong: the notes fit much better with ${better.join(' ')}. Try that before you change the score.`,
          objects: true,
          leads: true,
        },
      ]
    : [];
}

function otherAudio({ alignment: { extent }, given, leftOut, stemNames, asksAll }: Measurements): Remark[] {
  const album = `The audio holds other music too. Only ${clockTime(extent.from)} to ${clockTime(extent.to)} was judged.`;
  return [
    ...(extent.from > given.from || extent.to < given.to ? [{ text: album }] : []),
    ...leftOut.map(({ input, isVoice, fromSeconds }) => {
      const objects = asksAll && !isVoice;
      const way = objects ? ' Write that part, or name the lanes to judge with --lane.' : '';
      return {
        text: `The score has no track for the ${stemNames.get(input)} stem, which plays from ${clockTime(fromSeconds)}.${way}`,
        objects,
      };
    }),
  ];
}

const emptied = ({ emptyTracks, asksAll }: Measurements): Remark[] =>
  (asksAll ? emptyTracks : []).map((track) => ({
    text: `The track "${track}" has no notes, and the audio may hold its part. Write that part, or name the lanes to judge with --lane.`,
    objects: true,
  }));

export const remarksOf = (measured: Measurements, bars: readonly PlacedBar[]): Remark[] => [
  ...tempo(measured, bars),
  ...doubtfulAnchors(measured),
  ...lateStems(measured),
  ...otherAudio(measured),
  ...emptied(measured),
  unjudged(measured),
];
