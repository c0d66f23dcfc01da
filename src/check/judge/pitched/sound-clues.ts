// The pitch judge's clues that owe nothing to the rest of the score.
import { sumOf } from '../../../stats.js';
import { pitchFrameAt } from '../../listen/activations.js';
import type { PitchFeatures } from '../../listen/features.js';
import { STARTS } from '../../listen/networks.js';
import { CHANNEL } from '../../listen/pitch-spectra.js';
import { bodyOf, type Frames, levelOf, oddsOf, type Subject, soundingOf, startOf } from './sound.js';

const PARTIALS = [-19, -12, 0, 12, 19, 24, 28, 31, 36];
const [START_LAGS, SOUNDING_LAGS] = [
  [-8, -5, -2, 0, 2, 5, 8],
  [-12, -6, -3, 1, 3, 5, 8, 12],
];
/** Where a pick or a muted stroke shows, whatever the note's pitch. */
const ATTACK_ZONES = [
  [50, 57, 64, 71],
  [76, 80, 84, 88, 92],
  [96, 99, 102, 105, 108],
];

/** What the pitch network says of the pitch itself, before, during and to the end of the note. */
export function activationClues(features: PitchFeatures, subject: Subject, channel: number): number[] {
  const { pitch, seconds, endSeconds } = subject;
  const [frame, body] = [pitchFrameAt(seconds), bodyOf(subject)];
  const at = (own: number): Frames => [own, own];
  const through = [0.25, 0.5, 0.7, 0.9].map((share) =>
    pitchFrameAt(seconds + share * Math.min(1.5, endSeconds - seconds)),
  );
  return [
    ...START_LAGS.map((lag) => startOf(features, pitch, channel, [frame + lag - 1, frame + lag + 1])),
    ...[...SOUNDING_LAGS.map((lag) => frame + lag), ...through].map((own) =>
      startOf(features, pitch, channel + 1, at(own)),
    ),
    startOf(features, pitch, channel + 1, [frame, pitchFrameAt(Math.min(endSeconds, seconds + 3))]),
    ...Object.values(STARTS).flatMap((own) => [
      startOf(features, pitch, own, [frame - 2, frame + 2]),
      oddsOf(soundingOf(features, pitch, own, body)),
    ]),
  ];
}

/** Whether its partials stand out, and whether they rise at its start. */
export function spectrumClues(features: PitchFeatures, subject: Subject): number[] {
  const [frame, body] = [pitchFrameAt(subject.seconds), bodyOf(subject)];
  const rise = (pitches: readonly number[], at: number): number =>
    sumOf(
      pitches,
      (pitch) =>
        levelOf(features, pitch, CHANNEL.short, [at, at]) - levelOf(features, pitch, CHANNEL.short, [at - 2, at - 2]),
    ) / pitches.length;
  const attacks = ATTACK_ZONES.map(
    (pitches) => 3 * Math.max(...[-1, 0, 1, 2].map((lag) => rise(pitches, frame + lag))),
  );
  const clues = PARTIALS.flatMap((step) => {
    const pitch = subject.pitch + step;
    const [below, level, above] = [-1, 0, 1].map((side) => levelOf(features, pitch + side, CHANNEL.long, body));
    const [before, dip, after] = [
      [-7, -4],
      [-1, 0],
      [2, 4],
    ].map(([from, to]) => levelOf(features, pitch, CHANNEL.medium, [frame + from, frame + to]));
    return [level / 2 - 0.7, 2 * (level - Math.max(below, above)), after - before, 1.5 * (after - dip)];
  });
  return [...clues, ...attacks];
}
