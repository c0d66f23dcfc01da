import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { InputError } from '../../src/errors.js';
import { ffmpeg, readMono, sound, wavOf } from '../support/audio-files.js';
import { needProgram } from '../support/needs.js';
import { scratch } from '../support/run.js';

const RUNS = Number(process.env.REHARM_FUZZ_RUNS ?? 60);

function mutations(original: Buffer) {
  // Half of the changes land in the first bytes, where the headers are.
  const offset = fc.oneof(fc.nat(Math.min(120, original.length - 1)), fc.noBias(fc.nat(original.length - 1)));
  const changed = fc
    .array(fc.tuple(offset, fc.oneof(fc.constantFrom(0, 0xff), fc.nat(255))), { minLength: 1, maxLength: 4 })
    .map((changes) => {
      const bytes = Buffer.from(original);
      for (const [at, value] of changes) bytes[at] = value;
      return bytes;
    });
  const cut = offset.map((at) => original.subarray(0, at));
  const holed = fc
    .tuple(offset, fc.nat(700))
    .map(([at, size]) => Buffer.concat([original.subarray(0, at), original.subarray(at + size)]));
  return fc.oneof({ arbitrary: changed, weight: 3 }, cut, holed);
}

test.for([
  ['-f wav -c:a pcm_s24le', false],
  ['-f wav -c:a pcm_f32le -rf64 always', false],
  ['-f aiff', false],
  ['-f mp3', false],
  ['-f flac -metadata_header_padding 0', true],
  ['-f ogg -c:a libvorbis', true],
  ['-f opus', true],
] as const)('a damaged %s gives sound or a refusal', async ([options, checksummed], context) => {
  needProgram(context, 'ffmpeg');
  const folder = scratch();
  const [source, path] = [join(folder, 'source.wav'), join(folder, 'take')];
  writeFileSync(source, wavOf([sound(0.6, 16_000), sound(0.6, 16_000)], 16_000));
  ffmpeg(source, options, path);
  const clean = await readMono(path);
  // A changed format tag sends the file to ffmpeg, which is not what is tested here.
  vi.stubEnv('PATH', folder);
  const logged = vi.spyOn(console, 'error');
  context.onTestFinished(() => {
    vi.unstubAllEnvs();
    logged.mockRestore();
  });

  const property = fc.asyncProperty(mutations(readFileSync(path)), async (bytes) => {
    writeFileSync(path, bytes);
    const outcome = await readMono(path).catch((error) => error);
    if (outcome instanceof Error) {
      expect(outcome).toBeInstanceOf(InputError);
      expect(outcome.message).toMatch(/take: [^\n]+\.$/);
      expect(outcome.message).not.toMatch(/undefined|NaN (s|Hz)/);
      return;
    }
    expect(outcome.samples.every(Number.isFinite)).toBe(true);
    // Where the format can tell damage, nothing may be lost or moved.
    if (checksummed) expect(Buffer.from(outcome.samples.buffer).equals(Buffer.from(clean.samples.buffer))).toBe(true);
  });
  await fc.assert(property, { seed: 35881, numRuns: RUNS, endOnFailure: true });
  expect(logged).not.toHaveBeenCalled();
});
