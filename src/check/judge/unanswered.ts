// Notes that their file cannot speak for: it is silent, or their track is on another stem.
import { PROBABILITY } from '../../dsp/activations.js';
import type { Cause } from '../../evidence/causes.js';
import { bestOf, evenSample, mean } from '../../stats.js';
import type { TimedLane } from '../align/timed.js';
import { peakByte, pitchColumn, pitchFrameAt } from '../listen/activations.js';
import { STARTS } from '../listen/networks.js';
import { METHOD } from '../method.js';
import { stemName } from '../pairing.js';
import type { Take } from '../takes.js';
import { type LaneHearing, unasked } from './hear.js';
import type { Finding } from './judge.js';

const unheard = ({ track, midi, notes }: TimedLane, cause: Cause, finding: Finding): LaneHearing => ({
  track,
  midi,
  notes: notes.map(() => unasked(cause)),
  strays: [],
  findings: [finding],
});

export const inSilence = (lane: TimedLane): LaneHearing =>
  unheard(lane, 'silent-stem', { kind: 'silent', notes: [...lane.notes.keys()] });

/** A separator and a tab may disagree on which guitar is the lead. The notes are then not wrong, only elsewhere. */
export function onOtherStem(lane: TimedLane, own: Take, takes: readonly Take[]): LaneHearing | undefined {
  if (lane.midi !== undefined) return undefined;
  const { least, lead, reachFrames } = METHOD.otherStem;
  const sample = evenSample(lane.notes, METHOD.pitch.mostSampledNotes).filter((note) => note.placed);
  const startsOn = ({ features: { pitches } }: Take): number =>
    mean(
      sample.map(({ pitch, seconds }) => {
        const [column, frame] = [pitchColumn(pitch, STARTS.any), pitchFrameAt(seconds)];
        return pitches ? PROBABILITY[peakByte(pitches, column, frame - reachFrames, frame + reachFrames)] : 0;
      }),
    );
  const enough = Math.max(least, lead * startsOn(own));
  if (sample.length < METHOD.verdict.leastLaneNotes || enough >= 1) return undefined;
  const other = bestOf(takes, startsOn);
  return startsOn(other) > enough
    ? unheard(lane, 'other-stem', { kind: 'other-stem', stem: stemName(other), notes: [...lane.notes.keys()] })
    : undefined;
}
