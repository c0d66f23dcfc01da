// Whether an event sounds like the others at which the score has this drum. No event sees its own label.
import { logistic } from '../../../dsp/activations.js';
import { type Matrix, pickRows } from '../../../dsp/matrix.js';
import { leaveOneOut } from '../../../dsp/ridge.js';
import { clamp, firstAtLeast, range } from '../../../stats.js';
import { TIMBRE_BANDS } from '../../listen/drum-spectra.js';
import { METHOD } from '../../method.js';
import type { DrumEvent } from './events.js';
import type { Drum } from './kit.js';
import { BANDS, type Patches } from './patches.js';

export interface Likeness {
  /** Near 1 for an event like the drum's, near 0 for one like the rest. */
  readonly first: Float32Array;
  /** The same, once the labels that the first pass contradicts have been set aside. */
  readonly second: Float32Array;
  /** Large for an event that is unlike all the others, of which the two above say little. */
  readonly variance: Float32Array;
}

/** The descriptions that the regression compares: what was added, the whole scene, and what the drum network heard. */
export interface Descriptions {
  readonly added: Matrix;
  readonly scene: Matrix;
  readonly heard: Matrix;
}

export const describe = ({ levels, rises }: Patches, logits: Matrix): Descriptions => ({
  heard: { ...logits, data: logits.data.map((logit) => logistic(logit / 2)) },
  added: { ...rises, data: rises.data.map(Math.sqrt) },
  scene: { ...levels, data: levels.data.map((level) => Math.log(METHOD.drums.floor + level)) },
});

/** An event that the score does not speak for is predicted, and teaches nothing. */
const UNLABELLED_PENALTY = 1000;

/** `wanted` of the sorted indexes, as near as can be to `centre`. */
function nearest(indexes: readonly number[], centre: number, wanted: number): number[] {
  const from = clamp(firstAtLeast(indexes, centre) - (wanted >> 1), 0, Math.max(0, indexes.length - wanted));
  return indexes.slice(from, from + wanted);
}

/** Works through the song in blocks, so that the cost is linear and the kit may change on the way. */
export function likenessOf(
  events: readonly DrumEvent[],
  { added, scene, heard }: Descriptions,
  labels: Float32Array,
  drum: Drum,
): Likeness {
  const { blockEvents, penalty } = METHOD.drums;
  const bandWeights = TIMBRE_BANDS.map(({ hz }) =>
    hz >= drum.lowHz / 1.5 && hz <= drum.highHz * 1.5 ? 1 : METHOD.drums.offBand,
  );
  const weightsFor = ({ columns }: Matrix): number[] => range(columns).map((column) => bandWeights[column % BANDS]);
  const all = range(events.length);
  const [labelled, positives] = [all.filter((i) => events[i].labelled), all.filter((i) => labels[i] > 0)];
  const [first, second, variance] = range(3).map(() => new Float32Array(events.length));
  const size = Math.ceil(events.length / Math.ceil(events.length / blockEvents));

  for (let from = 0; from < events.length; from += size) {
    const [block, centre] = [all.slice(from, from + size), from + size / 2];
    const rows = [...new Set([...block, ...nearest(labelled, centre, blockEvents), ...nearest(positives, centre, 40)])];
    const views = [
      { points: pickRows(added, rows), columnWeights: weightsFor(added), ...METHOD.drums.addedKernel },
      { points: pickRows(scene, rows), columnWeights: weightsFor(scene), ...METHOD.drums.sceneKernel },
      { points: pickRows(heard, rows), ...METHOD.drums.heardKernel },
    ];
    const predict = leaveOneOut(
      views,
      rows.map((i) => (events[i].labelled ? penalty : UNLABELLED_PENALTY)),
    );
    const known = Float32Array.from(rows, (i) => labels[i]);
    const { values: once, variances } = predict(known);
    const twice = predict(
      known.map((label, i) => (Math.abs(once[i] - label) > METHOD.drums.contradicted ? clamp(once[i], 0, 1) : label)),
    );
    first.set(once.subarray(0, block.length), from);
    second.set(twice.values.subarray(0, block.length), from);
    variance.set(variances.subarray(0, block.length), from);
  }
  return { first, second, variance };
}
