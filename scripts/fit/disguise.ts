// Ten kits are few enough to learn by heart. So each lesson is bent anew: along frequency, in colour and in contrast.
import { DRUM_INPUTS, OWN_LEVEL_BYTE, TIMBRE_BANDS, TIMING_BANDS } from '../../src/check/listen/drum-spectra.js';
import { INPUT_PER_BYTE } from '../../src/dsp/activations.js';
import { clamp, firstAtLeast, range } from '../../src/stats.js';
import { bell, between, type Random } from '../synth/random.js';

const BANKS = [TIMBRE_BANDS, TIMING_BANDS, TIMING_BANDS, TIMBRE_BANDS].map((bands) =>
  bands.map(({ hz }) => Math.log2(hz)),
);
/** In the network's units, which are about 36 dB: the level of the loudest band, and how far a band's level may move. */
const [LOUDEST, COLOUR] = [2.2, 0.2];
const WARP_OCTAVES = 0.2;

/** A smooth random curve over the octaves. */
function curveOf(random: Random): (octave: number) => number {
  const knots = range(9).map(() => bell(random));
  return (octave) => {
    const place = clamp((octave - 4.9) / 1.2, 0, knots.length - 1.001);
    return knots[Math.floor(place)] + (place % 1) * (knots[Math.ceil(place)] - knots[Math.floor(place)]);
  };
}

/** Changes frames of the drum network's input, in place. */
export function disguise(frames: Float32Array, random: Random): void {
  const [warp, colour, contrast, gain] = [
    curveOf(random),
    curveOf(random),
    between(random, 0.8, 1.3),
    0.1 * bell(random),
  ];
  const columns = BANKS.flatMap((octaves, bank) => {
    const first = BANKS.slice(0, bank).flat().length;
    return octaves.map((octave) => {
      const source = clamp(octave + WARP_OCTAVES * warp(octave), octaves[0], octaves[octaves.length - 1] - 1e-3);
      const below = Math.max(0, firstAtLeast(octaves, source) - 1);
      const share = (source - octaves[below]) / (octaves[below + 1] - octaves[below]);
      const level = LOUDEST * (1 - contrast) + gain + COLOUR * colour(octave);
      const offset = [level, level, 0, OWN_LEVEL_BYTE * INPUT_PER_BYTE * (1 - contrast)][bank];
      return { from: first + below, share, offset };
    });
  });
  const frame = new Float32Array(DRUM_INPUTS);
  for (let start = 0; start < frames.length; start += DRUM_INPUTS) {
    frame.set(frames.subarray(start, start + DRUM_INPUTS));
    for (let i = 0; i < DRUM_INPUTS; i++) {
      const { from, share, offset } = columns[i];
      const level = frame[from] + share * (frame[from + 1] - frame[from]);
      // Silence stays silent.
      frames[start + i] = Math.max(0, contrast * level + Math.min(offset, level));
    }
  }
}
