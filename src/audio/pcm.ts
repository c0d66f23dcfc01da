// Uncompressed samples, as WAV and AIFF hold them.
import type { AudioFile } from './file.js';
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

/** Turns a block of bytes into samples, in place where their width allows. `bytes` starts at the start of its buffer. */
function unpacker(
  { encoding, sampleBytes, bigEndian }: PcmLayout,
  capacity: number,
): [(bytes: Buffer) => Samples, number] | undefined {
  const view = (bytes: Buffer): [ArrayBufferLike, number, number] => [bytes.buffer, 0, bytes.length / sampleBytes];
  switch (`${encoding} ${sampleBytes}`) {
    case 'unsigned 1':
      return [(bytes) => new Int16Array(bytes).map((sample) => sample - 128), 2 ** -7];
    case 'signed 1':
      return [(bytes) => new Int16Array(new Int8Array(...view(bytes))), 2 ** -7];
    case 'signed 2':
      return [(bytes) => new Int16Array(...view(bigEndian ? bytes.swap16() : bytes)), 2 ** -15];
    case 'signed 3': {
      const wide = new Int32Array(capacity);
      return [(bytes) => widen24(bytes, bigEndian, wide), 2 ** -23];
    }
    case 'signed 4':
      return [(bytes) => new Int32Array(...view(bigEndian ? bytes.swap32() : bytes)), 2 ** -31];
    case 'float 4':
      return [(bytes) => new Float32Array(...view(bigEndian ? bytes.swap32() : bytes)), 1];
    case 'float 8':
      return [(bytes) => new Float32Array(new Float64Array(...view(bigEndian ? bytes.swap64() : bytes))), 1];
    default:
      return undefined;
  }
}

/** Reads four bytes for every three, so the buffer needs one spare byte at its end. */
function widen24(bytes: Buffer, bigEndian: boolean, wide: Int32Array): Int32Array {
  const data = new DataView(bytes.buffer);
  const count = bytes.length / 3;
  if (bigEndian) for (let i = 0; i < count; i++) wide[i] = data.getInt32(i * 3) >> 8;
  else for (let i = 0; i < count; i++) wide[i] = (data.getInt32(i * 3, true) << 8) >> 8;
  return wide;
}

export function pcmSource(file: AudioFile, layout: PcmLayout, start: number, dataBytes: number): Source {
  const { sampleRate, channels, sampleBytes, encoding } = layout;
  if (channels < 1 || channels > MAX_CHANNELS) throw file.cutOff(`its header gives ${channels} channels`);
  const frameBytes = channels * sampleBytes;
  const length = Math.floor(dataBytes / frameBytes);

  function* blocks(blockFrames: number): Generator<Frames> {
    const capacity = Math.min(blockFrames, length) * channels;
    const [unpack, scale] = unpacker(layout, capacity) ?? [];
    if (!unpack || !scale) throw file.cutOff(`its header gives ${sampleBytes * 8}-bit ${encoding} samples`);
    const buffer = Buffer.from(new ArrayBuffer(capacity * sampleBytes + 1));
    for (let frame = 0; frame < length; frame += blockFrames) {
      const count = Math.min(blockFrames, length - frame);
      const bytes = buffer.subarray(0, count * frameBytes);
      file.fill(bytes, start + frame * frameBytes);
      const samples = unpack(bytes);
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
  readonly id: string;
  readonly start: number;
  readonly size: number;
}

/** Real files have a few dozen chunks at most, and a file of zeros would have millions. */
const MAX_CHUNKS = 4096;

/** The chunks of a RIFF or IFF file whose 12-byte header is at `start`. */
export function* iffChunks(file: AudioFile, start: number, bigEndian: boolean): Generator<Chunk> {
  for (let offset = start + 12, count = 0; offset + 8 <= file.size && count < MAX_CHUNKS; count++) {
    const header = file.read(offset, 8);
    const size = bigEndian ? header.readUInt32BE(4) : header.readUInt32LE(4);
    yield { id: header.toString('latin1', 0, 4), start: offset + 8, size };
    offset += 8 + size;
    // A chunk of odd size is followed by a zero, which some writers leave out.
    if (size % 2 && file.read(offset, 1)[0] === 0) offset++;
  }
}
