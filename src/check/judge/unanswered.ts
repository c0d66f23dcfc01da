// Notes that their file cannot speak for: it is silent, or their track is on another stem.
import { PROBABILITY } from '../../dsp/activations.js';
import type { Cause } from '../../evidence/causes.js';
import { bestOf, mean } from '../../stats.js';
import type { TimedLane } from '../align/timed.js';
import { peakByte, pitchColumn, pitchFrameAt } from '../listen/activations.js';
import { STARTS } from '../listen/networks.js';
import { METHOD } from '../method.js';
import { stemName } from '../pairing.js';
import type { Take } from '../takes.js';
import { type LaneHearing, unasked } from './hear.js';
import type { Finding } from './judge.js';

const MOST_SAMPLED_NOTES = 300;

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
  const { least, lead, reachFrames } = METHOD.otherStem;
  const step = Math.ceil(lane.notes.length / MOST_SAMPLED_NOTES);
  const sample = lane.notes.filter((note, i) => note.placed && i % step === 0);
  const startsOn = ({ features: { pitches } }: Take): number =>
    mean(
      sample.map(({ pitch, seconds }) => {
        const [column, frame] = [pitchColumn(pitch, STARTS.any), pitchFrameAt(seconds)];
        return pitches ? PROBABILITY[peakByte(pitches, column, frame - reachFrames, frame + reachFrames)] : 0;
      }),
    );
  if (lane.midi !== undefined || sample.length < METHOD.verdict.leastLaneNotes) return undefined;
  const other = bestOf(takes, startsOn);
  return startsOn(other) > Math.max(least, lead * startsOn(own))
    ? unheard(lane, 'other-stem', { kind: 'other-stem', stem: stemName(other), notes: [...lane.notes.keys()] })
    : undefined;
}
