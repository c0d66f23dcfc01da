import { checkCounts } from './draft.js';
import { type Score, scoreSchema } from './ir.js';
import { ScoreFault } from './limits.js';
import { barAt, endQuarter, inTimeOrder } from './time.js';

/** People and agents edit IR files, so what the schema cannot say is checked too. */
export function readIr(json: unknown): Score {
  const parsed = scoreSchema.safeParse(json);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    throw new ScoreFault(`this is not a valid Reharm IR: at ${path.join('.')}, ${message.replace(/^I/, 'i')}.`);
  }
  const score = parsed.data;
  checkCounts(score);
  checkBars(score);
  checkTracks(score);
  return {
    ...score,
    tempos: score.tempos.toSorted((a, b) => a.quarter - b.quarter),
    chords: score.chords.toSorted((a, b) => a.quarter - b.quarter),
    tracks: score.tracks.map((track) => ({
      ...track,
      // A note's position is the truth, and its bar follows from that.
      notes: track.notes.map((note) => ({ ...note, bar: barAt(score.bars, note.quarter).number })).sort(inTimeOrder),
    })),
  };
}

function checkBars({ bars }: Score): void {
  bars.forEach((bar, i) => {
    const start = i === 0 ? 0 : endQuarter([bars[i - 1]]);
    if (bar.number !== i + 1 || Math.abs(bar.quarter - start) > 1e-3) {
      throw new ScoreFault(
        `bars.${i} must have number ${i + 1} and start at quarter ${start}: bars follow one another.`,
      );
    }
  });
}

function checkTracks({ bars, tracks }: Score): void {
  tracks.forEach(({ name, notes }, i) => {
    if (tracks.findIndex((track) => track.name === name) < i) {
      throw new ScoreFault(`two tracks are named "${name}". Rename one.`);
    }
    const late = notes.find((note) => note.quarter >= endQuarter(bars));
    if (late) throw new ScoreFault(`"${name}" has a note at quarter ${late.quarter}, after the last bar.`);
  });
}
