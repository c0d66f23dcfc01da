// From analysed audio and a score to all that a record says about them.
import type { CheckRecord, PlacedBar, UnwrittenNote } from '../evidence/check-record.js';
import type { Bar, Score } from '../score/ir.js';
import { laneLabel } from '../score/lanes.js';
import { barAt, endQuarter } from '../score/time.js';
import { count, groupBy, mean, rounded, sum } from '../stats.js';
import type { Clock } from './clock/clock.js';
import type { FoundBeat } from './clock/search.js';
import { type Recording, ratioOf, runControls } from './controls.js';
import type { Stray } from './hearing.js';
import { judgedLane } from './lane-verdict.js';
import type { Heard } from './listen.js';
import { METHOD } from './method.js';
import { judgeOnBestClock } from './passes.js';
import { leftOutStems, type Part, type Take } from './takes.js';
import type { CheckPool } from './tasks.js';
import { decide, totalsOf } from './verdict.js';

export type Findings = Omit<CheckRecord, 'format' | 'id' | 'kind' | 'inputs' | 'method' | 'request'>;

export interface Material {
  readonly score: Score;
  readonly parts: readonly Part[];
  readonly takes: readonly Take[];
  readonly recordings: readonly Recording[];
  /** A take's index among the record's inputs. */
  readonly inputOf: (take: Take) => number;
}

/** A bar is anchored by a heard note, or by the clear fit of lanes that were not asked for. */
function placeBars(
  bars: readonly Bar[],
  clock: Clock,
  heard: readonly Heard[],
  others: readonly FoundBeat[],
): PlacedBar[] {
  const anchored = new Set(
    heard.flatMap(({ lane, hearing }) =>
      lane.notes.filter((_, i) => hearing.notes[i].status === 'heard').map((note) => note.bar),
    ),
  );
  for (const [bar, beats] of groupBy(others, (beat) => beat.bar))
    if (mean(beats.flatMap((beat) => beat.lead ?? [])) > METHOD.clock.anchoringLead) anchored.add(bar);
  return bars.map(({ number, written, pass, quarter, quarters, meter }) => {
    const seconds = clock.secondsAt(quarter);
    const length = clock.secondsAt(quarter + quarters - 1e-4) - seconds;
    const bpm = length > 0.01 ? rounded((60 * quarters) / length, 2) : 0;
    return {
      bar: number,
      written,
      ...(pass && { pass }),
      quarter,
      quarters,
      meter,
      seconds: rounded(seconds, 3),
      bpm,
      anchored: anchored.has(number),
    };
  });
}

function unwrittenNote({ seconds, presence, pitch }: Stray, bars: readonly Bar[], clock: Clock): UnwrittenNote {
  // To the grid that holds sixteenths and triplets, so that a hit just before a bar line is named in the bar that it opens.
  const quarter = Math.max(0, Math.min(endQuarter(bars) - 1 / 12, Math.round(12 * clock.quarterAt(seconds)) / 12));
  return {
    bar: barAt(bars, quarter).number,
    seconds: rounded(seconds, 3),
    quarter: rounded(quarter, 4),
    ...(pitch !== undefined && { pitch }),
    presence: rounded(presence, 2),
  };
}

export async function findings(
  { score, parts, takes, recordings, inputOf }: Material,
  pool: CheckPool,
): Promise<Findings> {
  const timeline = { bars: score.bars, tempos: score.tempos };
  const voices = parts
    .filter((part) => part.takes.length)
    .map(({ lane, takes: own }) => ({ lane, sources: own.map((take) => take.features) }));
  const found = await pool('locate', timeline, voices);
  const [{ clock, heard, gaps }, controls] = await Promise.all([
    judgeOnBestClock({ timeline, voices, parts, takes }, found, pool),
    runControls(timeline, voices, found, recordings, pool),
  ]);

  const clockHolds = controls.every((control) => control.outcome !== 'failed');
  const all = heard.map(({ lane, hearing, take }) => {
    const unwritten = hearing.strays
      .filter((stray) => stray.presence >= 0.5)
      .map((stray) => unwrittenNote(stray, score.bars, clock));
    return judgedLane(lane, hearing, unwritten, [inputOf(take)], clockHolds);
  });
  const lanes = all.filter((lane) => lane.notes.length || lane.unwritten.length);
  const faintHits = sum(
    heard.flatMap(({ hearing }) => hearing.strays).map(({ presence }) => (presence < 0.5 ? presence : 0)),
  );
  const unseen =
    faintHits +
    count(
      heard.flatMap(({ lane }) => lane.notes),
      (note) => !note.placed,
    );
  const doubts = heard.flatMap(({ lane, hearing }, i) =>
    all[i].verdict ? [] : hearing.doubts.map((doubt) => `${laneLabel(lane)}: ${doubt}`),
  );
  const unheld = parts.filter((part) => part.asked && !part.takes.length);

  return {
    ...decide({ bars: score.bars, lanes, controls, gaps, unseen, doubts: [...doubts, ...leftOutStems(takes, parts)] }),
    totals: totalsOf(lanes),
    fit: {
      match: rounded(found.fit.match, 3),
      chance: rounded(found.fit.chance, 3),
      ratio: rounded(ratioOf(found.fit), 2),
    },
    bars: placeBars(score.bars, clock, heard, clockHolds && parts.some((part) => !part.asked) ? found.beats : []),
    endSeconds: rounded(clock.secondsAt(endQuarter(score.bars)), 3),
    gaps: gaps.map(({ kind, bar, bars, seconds }) => ({ kind, bar, bars, seconds })),
    controls,
    lanes,
    notJudged: unheld.map(({ lane: { track, midi } }) => ({
      track,
      ...(midi !== undefined && { midi }),
      reason: 'No given audio holds it.',
    })),
  };
}
