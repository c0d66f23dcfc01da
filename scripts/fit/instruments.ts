// Instruments that no one has built: each has its own random partials, attack, decay and vibrato.
import { hzOf } from '../../src/check/listen/pitch-spectra.js';
import { clamp, range, sumOf } from '../../src/stats.js';
import { bell, between, betweenRatios, pick, type Random } from '../synth/random.js';
import { SAMPLE_RATE } from '../synth/render.js';
import type { PlayedNote } from './sound.js';

export type Action = 'plucked' | 'held' | 'sung' | 'spoken';

const TABLE = 1024;
const SINE = Float32Array.from({ length: TABLE }, (_, i) => Math.sin((2 * Math.PI * i) / TABLE));
/** Samples between two readings of a note's slow curves. */
const CONTROL_SAMPLES = 32;
const VOWELS = [
  [730, 1100, 2450],
  [300, 2200, 2900],
  [320, 850, 2300],
  [520, 1800, 2500],
  [520, 880, 2450],
];

function waveOf(amplitudes: readonly number[], phases: readonly number[]): Float32Array {
  const wave = new Float32Array(TABLE + 1);
  for (const [below, amplitude] of amplitudes.entries())
    for (let i = 0; i <= TABLE; i++) wave[i] += amplitude * SINE[((below + 1) * i + phases[below]) & (TABLE - 1)];
  return wave;
}

/** Semitones from the written pitch, by the share of the note that has passed: a bend, a release or a slide. */
function glideOf(random: Random): (share: number) => number {
  const [size, from, length] = [
    pick(random, [1, 2, 2, 2, 3, -1, -2, -4]),
    between(random, 0.1, 0.5),
    between(random, 0.15, 0.4),
  ];
  const ramp = (share: number): number => clamp((share - from) / length, 0, 1);
  return random() < 0.7 ? (share) => size * ramp(share) : (share) => size * (1 - ramp(share));
}

export function playInstrument(
  notes: readonly PlayedNote[],
  action: Action,
  seconds: number,
  random: Random,
): Float32Array {
  const samples = new Float32Array(Math.round(seconds * SAMPLE_RATE));
  const [isPlucked, isVoice] = [action === 'plucked', action === 'sung' || action === 'spoken'];
  const [rollOff, evens, lowCutHz] = [
    between(random, 0.5, 2),
    pick(random, [1, 1, 1, 0.15]),
    betweenRatios(random, 30, isVoice ? 200 : 450),
  ];
  const body = range(3).map(() => betweenRatios(random, 250, 3500));
  const colour = range(40).map(() => Math.exp(0.45 * bell(random)));
  const attackSeconds = isPlucked ? betweenRatios(random, 0.002, 0.01) : betweenRatios(random, 0.015, 0.09);
  const [decay, dulling] = isPlucked
    ? [betweenRatios(random, 0.5, 6), betweenRatios(random, 1, 12)]
    : [between(random, -0.1, 0.3), 0.3];
  const [releaseSeconds, scrape] = [
    betweenRatios(random, 0.01, 0.06),
    isPlucked || isVoice ? betweenRatios(random, 0.03, 0.7) : 0.03,
  ];
  const [vibrato, vibratoHz] = [
    isPlucked ? pick(random, [0, 0, 0.15]) : between(random, 0, isVoice ? 0.6 : 0.3),
    between(random, 4.5, 7),
  ];

  for (const note of notes) {
    const hz = hzOf(note.pitch + (isVoice ? 0.15 : 0.05) * bell(random));
    const formants = isVoice ? pick(random, VOWELS) : body;
    const bright = range(Math.min(40, Math.ceil(6000 / hz))).map((below) => {
      const partialHz = (below + 1) * hz;
      const resonance =
        1 + (isVoice ? 5 : 2) * sumOf(formants, (at) => Math.exp(-((Math.log(partialHz / at) / 0.2) ** 2)));
      const own = colour[below] * Math.exp(0.3 * bell(random)) * (below % 2 ? evens : 1);
      return (own * resonance * (below + 1) ** -rollOff) / (1 + (lowCutHz / partialHz) ** 2);
    });
    const phases = bright.map(() => Math.floor(TABLE * random()));
    const [early, late] = [bright, bright.map((amplitude, below) => amplitude / (1 + below / 3))].map((own) =>
      waveOf(own, phases),
    );
    const gain = (Math.exp(0.3 * bell(random)) * (note.ghost ? 0.3 : 1)) / Math.hypot(...bright);
    const [length, scoop] = [note.endSeconds - note.seconds, isVoice ? pick(random, [0, -1, -2, 1]) * random() : 0];
    const slope = action === 'spoken' ? between(random, -25, 15) : 0;
    const glide = note.glide ? glideOf(random) : (): number => 0;
    const first = Math.round(note.seconds * SAMPLE_RATE);
    const last = Math.min(samples.length, first + (length + 4 * releaseSeconds) * SAMPLE_RATE) - CONTROL_SAMPLES;

    for (let from = first, phase = 0, level = 0, hiss = 0; from < last; from += CONTROL_SAMPLES) {
      const time = (from - first) / SAMPLE_RATE;
      const wobble = vibrato * Math.min(1, 3 * time) * Math.sin(2 * Math.PI * vibratoHz * time);
      const bend = glide(time / length) + wobble + scoop * Math.exp(-time / 0.05) + slope * time;
      const step = (TABLE * hz * 2 ** (bend / 12)) / SAMPLE_RATE;
      const fall = (note.dead ? 90 : decay) * time + Math.max(0, time - length) / releaseSeconds;
      const rise = (gain * (1 - Math.exp(-time / attackSeconds)) * Math.exp(-fall) - level) / CONTROL_SAMPLES;
      const [brightness, noise] = [Math.exp(-dulling * time), (note.dead ? 2 : scrape) * Math.exp(-time / 0.012)];
      for (let i = from; i < from + CONTROL_SAMPLES; i++, phase = (phase + step) % TABLE, level += rise) {
        const at = phase | 0;
        const here = late[at] + brightness * (early[at] - late[at]);
        const next = late[at + 1] + brightness * (early[at + 1] - late[at + 1]);
        if (noise > 0.002) hiss += 0.4 * (4 * random() - 2 - hiss);
        samples[i] += level * (here + (phase - at) * (next - here)) + noise * hiss;
      }
    }
  }
  return samples;
}
