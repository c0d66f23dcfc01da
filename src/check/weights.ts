// The fitted weights, which `npm run fit` writes: one file for each network, as 16-bit fixed-point numbers.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { WEIGHT_BITS } from '../dsp/fixed-grid.js';
import { sha256 } from '../files.js';
import { packagedFile } from '../project.js';
import { clamp } from '../stats.js';

const NAMES = ['drum-listener', 'pitch-listener', 'drum-judge', 'drum-habits', 'pitch-judge'] as const;
export type WeightsName = (typeof NAMES)[number];

const UNIT = 2 ** WEIGHT_BITS;
const FOLDER = packagedFile('weights');

export const weightsFile = (name: WeightsName, folder: string = FOLDER): string => join(folder, `${name}.bin`);

export const encodeWeights = (weights: Float32Array): Uint8Array =>
  new Uint8Array(Int16Array.from(weights, (weight) => clamp(Math.round(weight * UNIT), -32_768, 32_767)).buffer);

export function readWeights(name: WeightsName, folder?: string): Float32Array {
  const weights = new Float32Array(new Int16Array(new Uint8Array(readFileSync(weightsFile(name, folder))).buffer));
  for (let i = 0; i < weights.length; i++) weights[i] /= UNIT;
  return weights;
}

const loaded = new Map<WeightsName, Float32Array>();

/** The weights that ship, read once in each thread. */
export function shippedWeights(name: WeightsName): Float32Array {
  const weights = loaded.get(name) ?? readWeights(name);
  loaded.set(name, weights);
  return weights;
}

let digest: string | undefined;

export function weightsDigest(): string {
  digest ??= sha256(Buffer.concat(NAMES.map((name) => readFileSync(weightsFile(name))))).slice(0, 16);
  return digest;
}
