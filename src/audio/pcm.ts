// Uncompressed samples, as WAV and AIFF hold them.
import { type AudioFile, tagAt } from './file.js';
import type { Frames, Samples, Source } from './source.js';

/** Far above any real layout. It bounds the memory that a damaged header can ask for. */
const MAX_CHANNELS = 256;

export interface PcmLayout {
  readonly sampleRate: number;
  readonly channels: number;
  readonly encoding: 'signed' | 'unsigned' | 'float';
  readonly sampleBytes: number;
  readonly bigEndian: boolean;
}

/** `bytes` starts at the start of its buffer, and is turned into samples in place where their width allows. */
type Unpack = (bytes: Buffer, bigEndian: boolean, wide: Int32Array) => Samples;

/** By encoding and bytes a sample. */
const UNPACKING: Partial<Record<string, readonly [scale: number, unpack: Unpack]>> = {
  'unsigned 1': [2 ** -7, (bytes) => new Int16Array(bytes).map((sample) => sample - 128)],
  'signed 1': [2 ** -7, (bytes) => new Int16Array(new Int8Array(bytes))],
  'signed 2': [2 ** -15, (bytes, big) => new Int16Array((big ? bytes.swap16() : bytes).buffer, 0, bytes.length / 2)],
  'signed 3': [2 ** -23, widen24],
  'signed 4': [2 ** -31, (bytes, big) => new Int32Array((big ? bytes.swap32() : bytes).buffer, 0, bytes.length / 4)],
  'float 4': [1, (bytes, big) => new Float32Array((big ? bytes.swap32() : bytes).buffer, 0, bytes.length / 4)],
  'float 8': [
    1,
    (bytes, big) => new Float32Array(new Float64Array((big ? bytes.swap64() : bytes).buffer, 0, bytes.length / 8)),
  ],
};

/** Reads four bytes for every three, so the buffer needs one spare byte at its end. */
function widen24(bytes: Buffer, bigEndian: boolean, wide: Int32Array): Int32Array {
  const data = new DataView(bytes.buffer);
  const count = bytes.length / 3;
  if (bigEndian) for (let i = 0; i < count; i++) wide[i] = data.getInt32(i * 3) >> 8;
  else for (let i = 0; i < count; i++) wide[i] = (data.getInt32(i * 3, true) << 8) >> 8;
  return wide;
}

/** With no `promisedBytes`, the samples run to the end of the file. */
export function pcmSource(file: AudioFile, layout: PcmLayout, start: number, promisedBytes?: number): Source {
  const { sampleRate, channels, sampleBytes, encoding } = layout;
  if (channels < 1 || channels > MAX_CHANNELS)
    throw file.error(`it has ${channels} channels, and from 1 to ${MAX_CHANNELS} can be read`);
  const unpacking = UNPACKING[`${encoding} ${sampleBytes}`];
  if (!unpacking) throw file.cutOff(`its header gives ${sampleBytes * 8}-bit ${encoding} samples`);
  const [scale, unpack] = unpacking;
  const frameBytes = channels * sampleBytes;
  const present = Math.max(0, file.size - start);
  const length = Math.floor((promisedBytes ?? present) / frameBytes);
  if (length * frameBytes > present) {
    const seconds = (bytes: number): string => `${(bytes / frameBytes / sampleRate).toFixed(2)} s`;
    throw file.cutOff(`its header promises ${seconds(length * frameBytes)} and ${seconds(present)} can be read`);
  }

  function* blocks(blockFrames: number): Generator<Frames> {
    const capacity = Math.min(blockFrames, length) * channels;
    const wide = new Int32Array(sampleBytes === 3 ? capacity : 0);
    const buffer = Buffer.from(new ArrayBuffer(capacity * sampleBytes + 1));
    for (let frame = 0; frame < length; frame += blockFrames) {
      const count = Math.min(blockFrames, length - frame);
      const bytes = buffer.subarray(0, count * frameBytes);
      file.fill(bytes, start + frame * frameBytes);
      const samples = unpack(bytes, layout.bigEndian, wide);
      yield {
        channels: Array.from({ length: channels }, (_, c) => samples.subarray(c)),
        stride: channels,
        scale,
        length: count,
      };
    }
  }
  return { sampleRate, length, blocks };
}

export interface Chunk {
  readonly start: number;
  readonly size: number;
}

/** Real files have a few dozen chunks at most, and a file of zeros would have millions. */
const MAX_CHUNKS = 4096;

/** The chunks of a RIFF or IFF file whose 12-byte header is at `start`, up to where all that are `needed` are found. */
export function findChunks(
  file: AudioFile,
  start: number,
  bigEndian: boolean,
  needed: readonly string[],
): Partial<Record<string, Chunk>> {
  const chunks: Partial<Record<string, Chunk>> = {};
  for (let offset = start + 12, count = 0; offset + 8 <= file.size && count < MAX_CHUNKS; count++) {
    const header = file.read(offset, 8);
    const size = bigEndian ? header.readUInt32BE(4) : header.readUInt32LE(4);
    chunks[tagAt(header, 0)] ??= { start: offset + 8, size };
    if (needed.every((id) => chunks[id])) break;
    offset += 8 + size;
    // A chunk of odd size is followed by a zero, which some writers leave out.
    if (size % 2 && file.read(offset, 1)[0] === 0) offset++;
  }
  return chunks;
}
