import { execFileSync } from 'node:child_process';
import { streamMono } from '../../src/audio/stream.js';

/** A chord that starts at once and never repeats, so that only one lag fits it. */
export function sound(seconds: number, sampleRate = 44_100) {
  return Float32Array.from({ length: Math.round(seconds * sampleRate) }, (_, i) => {
    const t = i / sampleRate;
    return (
      0.3 * Math.cos(2 * Math.PI * (200 * t + 170 * t * t)) + 0.2 * Math.sin(2 * Math.PI * (2500 * t - 90 * t * t))
    );
  });
}

/** A 32-bit float WAV. */
export function wavOf(channels: Float32Array[], sampleRate = 44_100) {
  const count = channels.length;
  const data = Float32Array.from(
    { length: channels[0].length * count },
    (_, i) => channels[i % count][Math.floor(i / count)],
  );
  const header = Buffer.from('RIFF....WAVEfmt ....................data....', 'latin1');
  const words = {
    4: 36 + data.byteLength,
    16: 16,
    20: 3 + (count << 16),
    24: sampleRate,
    28: sampleRate * count * 4,
    32: count * 4 + (32 << 16),
    40: data.byteLength,
  };
  for (const [offset, word] of Object.entries(words)) header.writeUInt32LE(word, Number(offset));
  return Buffer.concat([header, Buffer.from(data.buffer)]);
}

/** Converts `input`. An `output` of `-` comes back as bytes, written as to a pipe. */
export const ffmpeg = (input: string, options: string, output: string) =>
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', input, ...options.split(' '), '-fflags', '+bitexact', output], {
    maxBuffer: 1 << 26,
  });

export async function readMono(path: string) {
  const blocks = [];
  let sampleRate = 0;
  for await (const block of streamMono(path)) {
    blocks.push(Buffer.from(block.samples.slice().buffer));
    sampleRate = block.sampleRate;
  }
  return { sampleRate, samples: new Float32Array(new Uint8Array(Buffer.concat(blocks)).buffer) };
}

/** 1 for the same signal at any gain, and -1 for its opposite. */
export function correlation(a: Float32Array, b: Float32Array) {
  const dot = (x: Float32Array, y: Float32Array) => x.reduce((sum, value, i) => sum + value * (y[i] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}
