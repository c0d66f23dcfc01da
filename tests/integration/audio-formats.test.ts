import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../src/errors.js';
import { correlation, ffmpeg, readMono, sound, wavOf } from '../support/audio-files.js';
import { needProgram, needShared } from '../support/needs.js';
import { scratch } from '../support/run.js';

const SECONDS = 2.5;

/** Encodes the test sound into a file whose name gives nothing away. */
function encoded(context, options: string, piped = false) {
  needProgram(context, 'ffmpeg');
  const folder = scratch();
  const [source, path] = [join(folder, 'source.wav'), join(folder, 'take: -1.wav')];
  writeFileSync(source, wavOf([sound(SECONDS), sound(SECONDS)]));
  if (piped) writeFileSync(path, ffmpeg(source, options, '-'));
  else ffmpeg(source, options, path);
  return path;
}

function withoutFfmpeg() {
  vi.stubEnv('PATH', scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** One sample early or late at 44.1 kHz would correlate under 0.985. */
async function expectTheSound(path: string) {
  const { sampleRate, samples } = await readMono(path);
  const expected = sound(SECONDS, sampleRate);
  expect(correlation(expected, samples)).toBeGreaterThan(0.99);
  expect(Math.abs(samples.length / sampleRate - SECONDS)).toBeLessThan(0.06);
  return samples;
}

async function expectRefusal(path: string, cause: RegExp) {
  const error = await readMono(path).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(`${path}: `);
  expect(error.message).toMatch(cause);
}

test.for([
  ...['u8', 's16le', 's24le', 's32le', 'f32le', 'f64le'].map((codec) => `-f wav -c:a pcm_${codec}`),
  ...['s8', 's16be', 's16le', 's24be', 's32be', 'f32be', 'f64be'].map((codec) => `-f aiff -c:a pcm_${codec}`),
  '-f wav -rf64 always',
  '-f wav -ar 8000',
  '-f wav -ar 192000 -c:a pcm_s24le',
  '-f flac -sample_fmt s16',
  '-f flac -sample_fmt s32 -ar 96000',
  '-f ogg -c:a flac',
])('%s keeps time and level', async (options, context) => {
  const path = encoded(context, options);
  withoutFfmpeg();
  const samples = await expectTheSound(path);
  expect(samples.reduce((most, sample) => Math.max(most, sample))).toBeCloseTo(0.5, 1);
});

test.for([
  '-f wav -ac 1',
  '-f wav -ac 6',
  '-f flac -ac 8',
  '-f mp3',
  '-f mp3 -q:a 4 -ac 1 -write_id3v1 1 -metadata title=Song',
  '-f mp3 -write_xing 0',
  '-f mp3 -write_xing 0 -id3v2_version 0 -ar 22050',
  '-f mp3 -ar 11025 -ac 1',
  '-f mp2',
  '-f ogg -c:a libvorbis',
  '-f ogg -c:a libvorbis -ac 6',
  '-f opus',
  '-f opus -ac 1',
])('%s starts on the same sample, with no ffmpeg', async (options, context) => {
  const path = encoded(context, options);
  withoutFfmpeg();
  await expectTheSound(path);
});

test.for(['-f wav', '-f wav -rf64 always', '-f aiff', '-f flac', '-f mp3'])(
  '%s written to a pipe',
  async (options, context) => {
    await expectTheSound(encoded(context, options, true));
  },
);

test.for(['-f ipod', '-f ipod -c:a alac', '-f adts', '-f wav -c:a pcm_mulaw', '-f caf', '-f w64', '-f webm'])(
  '%s is read through ffmpeg',
  async (options, context) => {
    const path = encoded(context, options);
    await expectTheSound(path);
    withoutFfmpeg();
    await expectRefusal(path, /needs ffmpeg, which is not on the PATH/);
  },
);

test.for(['-f mp3', '-f flac', '-f wav', '-f adts'])('%s between ID3 tags', async (options, context) => {
  const path = encoded(context, options);
  const front = Buffer.concat([Buffer.from('ID3\x03\0\0\0\x08\0\x01', 'latin1'), Buffer.alloc(131_073, 0xff)]);
  writeFileSync(path, Buffer.concat([front, readFileSync(path), Buffer.from('TAG'.padEnd(128))]));
  await expectTheSound(path);
});

test.for([
  '-f wav',
  '-f aiff',
  '-f flac',
  '-f mp3',
  '-f ogg -c:a libvorbis',
  '-f opus',
  '-f ipod',
  '-f ipod -movflags faststart',
  '-f webm',
])('%s is refused when cut off', async (options, context) => {
  const path = encoded(context, options);
  truncateSync(path, Math.floor(readFileSync(path).length * 0.8));
  await expectRefusal(path, /cut off or damaged/);
});

test.for(['-f flac', '-f mp3 -write_xing 0', '-f opus'])(
  '%s is refused with a hole in it',
  async (options, context) => {
    const path = encoded(context, options);
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.fill(0, bytes.length >> 1, (bytes.length >> 1) + 1500));
    await expectRefusal(path, /cut off or damaged/);
  },
);

test('refuses audio past the limit from its header alone', async (context) => {
  const flac = encoded(context, '-f flac');
  const header = readFileSync(flac);
  header.writeUInt32BE(44_100 * 7201, 22);
  writeFileSync(flac, header);
  await expectRefusal(flac, /limit of 2 hours/);

  const m4a = encoded(context, '-f ipod');
  const movie = readFileSync(m4a);
  movie.writeUInt32BE(7_201_000, movie.indexOf('mvhd') + 20);
  writeFileSync(m4a, movie);
  await expectRefusal(m4a, /limit of 2 hours/);
});

test.for([
  ['', /the file is empty/],
  ['<!DOCTYPE html><title>404</title>', /not audio but a web page/],
  ['MThd\0\0\0\x06', /not audio but a MIDI score/],
  ['ID3\x03\0\0\0\0\x10\0', /a tag but no audio/],
  [zipSync({ 'kick.wav': new Uint8Array(9) }), /zip archive with no backing track/],
  [Buffer.alloc(5000), /no known kind of audio/],
  [wavOf([new Float32Array(0)]), /a header but no audio/],
  [wavOf([sound(0.1)]).subarray(0, 30), /cut off/],
  [wavOf([sound(0.1)], 4000), /4000 Hz/],
  [wavOf([sound(2), sound(2).fill(Number.NaN, 66_150)]), /at 1\.50 s is NaN/],
  [wavOf([sound(1).fill(Number.POSITIVE_INFINITY, 100)]), /infinite/],
] as const)('names the cause %#', async ([content, cause]) => {
  const path = join(scratch(), 'take.wav');
  writeFileSync(path, content);
  await expectRefusal(path, cause);
});

test('names a missing file and a folder', async () => {
  await expectRefusal(join(scratch(), 'gone.wav'), /no such file/);
  await expectRefusal(scratch(), /a folder, not a file/);
});

test.for(['-f mp3', '-f ipod'])(
  'reads a %s backing track out of a .gp, and leaves nothing behind',
  async (options, context) => {
    const path = encoded(context, options);
    const gpif =
      '<BackingTrack><AssetId>0</AssetId></BackingTrack><Asset id="0"><EmbeddedFilePath>Content/Assets/1</EmbeddedFilePath></Asset>';
    writeFileSync(path, zipSync({ 'Content/score.gpif': Buffer.from(gpif), 'Content/Assets/1': readFileSync(path) }));
    const temporary = scratch();
    vi.stubEnv('TMPDIR', temporary);
    onTestFinished(() => void vi.unstubAllEnvs());
    await expectTheSound(path);
    expect(readdirSync(temporary)).toEqual([]);
  },
);

test("reads the backing track of Guitar Pro's own file", async (context) => {
  const { sampleRate, samples } = await readMono(needShared(context, 'samples/guitar-pro/syncpoints-testfile.gp'));
  expect(samples.length / sampleRate).toBe(42);
});
