// How much of each drum is in each event: templates are learnt where the score allows them, then fitted everywhere.
import { type Matrix, matrix, pickRows, rowOf } from '../../../dsp/matrix.js';
import { fitActivations, learnFactors } from '../../../dsp/nmf.js';
import { range } from '../../../stats.js';
import { TIMBRE_BANDS } from '../../listen/drum-spectra.js';
import type { Drum } from './kit.js';
import { BANDS } from './patches.js';

/** Free templates, which take up the band and whatever else the score does not have. */
const BACKGROUNDS = 3;
const ROUNDS = 20;
const MOST_LEARNT_EVENTS = 1500;

/** For each drum, its activation at every event. */
export function unmix(rises: Matrix, drums: readonly Drum[], labels: readonly Float32Array[]): Float32Array[] {
  const data = { ...rises, data: rises.data.map((rise) => rise + 1e-3) };
  const parts = drums.length + BACKGROUNDS;
  const templates = matrix(parts, data.columns);
  for (let part = 0; part < parts; part++) {
    const [template, drum] = [rowOf(templates, part), drums[part]];
    for (let i = 0; i < template.length; i++) {
      const { hz } = TIMBRE_BANDS[i % BANDS];
      const place = (BACKGROUNDS * (i % BANDS)) / BANDS - (part - drums.length + 0.5);
      template[i] = drum ? (hz >= drum.lowHz && hz <= drum.highHz ? 0.5 : 0.05) : 0.1 * Math.exp(-place * place);
    }
  }

  // A long song is sampled evenly, but a rare drum keeps all its hits.
  const stride = Math.ceil(data.rows / MOST_LEARNT_EVENTS);
  const rare = labels.filter((own) => own.filter(Boolean).length < 40 * stride);
  const learnt = range(data.rows).filter((i) => i % stride === 0 || rare.some((own) => own[i]));
  const masked = matrix(learnt.length, parts);
  for (const [row, event] of learnt.entries())
    rowOf(masked, row).set(range(parts).map((part) => labels[part]?.[event] ?? 0.1));
  const factors = learnFactors(pickRows(data, learnt), { activations: masked, templates }, ROUNDS);

  const free = matrix(data.rows, parts);
  free.data.fill(0.3);
  const fitted = fitActivations(data, { activations: free, templates: factors.templates }, ROUNDS);
  return drums.map((_, part) =>
    Float32Array.from({ length: data.rows }, (_, event) => fitted.data[event * parts + part]),
  );
}
