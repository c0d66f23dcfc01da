// Reads single entries of a zip, with their size bounded and their checksum verified. fflate does neither.
import { crc32, inflateRawSync } from 'node:zlib';
import { ScoreFault, withinSize } from './limits.js';

/** From each entry's path to a function that unpacks it. */
export type Zip = ReadonlyMap<string, (limitBytes: number) => Buffer>;

const END_SIGNATURE = Buffer.from('PK\x05\x06', 'latin1');
const ENTRY_SIGNATURE = 0x02014b50;
const BYTES = { end: 22, entry: 46, localHeader: 30 } as const;
const STORED = 0;

export const isZip = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 2) === 'PK' && bytes[2] < 8;

const damaged = (): ScoreFault => new ScoreFault('this archive is cut off or damaged. Download or export it again.');

export function openZip(bytes: Buffer): Zip {
  const end = bytes.lastIndexOf(END_SIGNATURE);
  if (end < 0 || end + BYTES.end > bytes.length) throw damaged();
  const entries = new Map<string, (limitBytes: number) => Buffer>();
  let at = bytes.readUInt32LE(end + 16);
  for (let left = bytes.readUInt16LE(end + 10); left > 0; left--) {
    if (at + BYTES.entry > end || bytes.readUInt32LE(at) !== ENTRY_SIGNATURE) throw damaged();
    const entry = bytes.subarray(at, at + BYTES.entry);
    const nameEnd = at + BYTES.entry + entry.readUInt16LE(28);
    entries.set(bytes.toString('utf8', at + BYTES.entry, nameEnd), (limitBytes) => unpack(bytes, entry, limitBytes));
    at = nameEnd + entry.readUInt16LE(30) + entry.readUInt16LE(32);
  }
  return entries;
}

function unpack(bytes: Buffer, entry: Buffer, limitBytes: number): Buffer {
  if (entry.readUInt16LE(8) & 1) throw new ScoreFault('this archive is encrypted. Save it again without a password.');
  const size = entry.readUInt32LE(24);
  withinSize(size, limitBytes, 'unpacked, it');
  try {
    const local = entry.readUInt32LE(42);
    const start = local + BYTES.localHeader + bytes.readUInt16LE(local + 26) + bytes.readUInt16LE(local + 28);
    const packed = bytes.subarray(start, start + entry.readUInt32LE(20));
    const data = entry.readUInt16LE(10) === STORED ? packed : inflateRawSync(packed, { maxOutputLength: size + 1 });
    if (crc32(data) === entry.readUInt32LE(16)) return data;
  } catch {
    // Offsets outside the file, and data that does not inflate to its stated size, end below like a wrong checksum.
  }
  throw damaged();
}
