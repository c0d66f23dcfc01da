import { clamp } from '../stats.js';

const HEADER_BYTES = 44;

/** A mono 16-bit WAV file. `gain` scales the samples, whose full scale is 1. */
export function wavOf(samples: Float32Array, sampleRate: number, gain = 1): Buffer {
  const wav = Buffer.alloc(HEADER_BYTES + 2 * samples.length);
  wav.write('RIFF....WAVEfmt ', 0);
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.writeUInt32LE(16, 16);
  wav.writeUInt16LE(1, 20);
  wav.writeUInt16LE(1, 22);
  wav.writeUInt32LE(sampleRate, 24);
  wav.writeUInt32LE(2 * sampleRate, 28);
  wav.writeUInt16LE(2, 32);
  wav.writeUInt16LE(16, 34);
  wav.write('data', 36);
  wav.writeUInt32LE(2 * samples.length, 40);
  const pcm = new Int16Array(wav.buffer, wav.byteOffset + HEADER_BYTES, samples.length);
  for (let i = 0; i < samples.length; i++) pcm[i] = Math.round(32767 * clamp(gain * samples[i], -1, 1));
  return wav;
}
