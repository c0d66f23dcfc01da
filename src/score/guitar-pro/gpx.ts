// The container of Guitar Pro 6: a packed image of a small file system. alphaTab's reader of it has no bounds.
import { LIMITS, ScoreFault, withinSize } from '../limits.js';

const SECTOR_BYTES = 4096;
const FILE_ENTRY = { kind: 2, nameAt: 4, sizeAt: 140, sectorsAt: 148 } as const;
const MAGIC_BYTES = 4;

const damaged = (): ScoreFault =>
  new ScoreFault('this Guitar Pro 6 file is cut off or damaged. Download or export it again.');

/** The XML of the score. */
export function gpifOfGpx(bytes: Buffer): Buffer {
  const image = (bytes.toString('latin1', 0, MAGIC_BYTES) === 'BCFZ' ? unpack(bytes) : bytes).subarray(MAGIC_BYTES);
  for (let at = SECTOR_BYTES; at + SECTOR_BYTES <= image.length; at += SECTOR_BYTES) {
    const name = image.toString('latin1', at + FILE_ENTRY.nameAt, at + FILE_ENTRY.sizeAt).split('\0')[0];
    if (image.readUInt32LE(at) === FILE_ENTRY.kind && name === 'score.gpif') return fileAt(image, at);
  }
  throw damaged();
}

function fileAt(image: Buffer, entry: number): Buffer {
  const size = image.readUInt32LE(entry + FILE_ENTRY.sizeAt);
  const list = entry + FILE_ENTRY.sectorsAt;
  const count = Math.ceil(size / SECTOR_BYTES);
  if (size > image.length || list + 4 * count > image.length) throw damaged();
  const starts = Array.from({ length: count }, (_, i) => image.readUInt32LE(list + 4 * i) * SECTOR_BYTES);
  const file = Buffer.concat(starts.map((start) => image.subarray(start, start + SECTOR_BYTES)));
  if (file.length < size) throw damaged();
  return file.subarray(0, size);
}

/** A stream of bits, in which each run is either up to three plain bytes or a copy of earlier output. */
function unpack(bytes: Buffer): Buffer {
  if (bytes.length < 2 * MAGIC_BYTES) throw damaged();
  const size = bytes.readUInt32LE(MAGIC_BYTES);
  withinSize(size, LIMITS.notationBytes, 'unpacked, it');
  let position = 2 * MAGIC_BYTES * 8;
  const bit = (): number => (bytes[position >> 3] >> (7 - (position++ & 7))) & 1;
  const number = (bits: number, lowFirst: boolean): number => {
    let value = 0;
    for (let i = 0; i < bits; i++) value |= bit() << (lowFirst ? i : bits - 1 - i);
    return value;
  };
  const image = Buffer.alloc(size);
  let length = 0;
  while (length < size && position < bytes.length * 8) {
    if (bit()) {
      const width = number(4, false);
      const back = number(width, true);
      const count = Math.min(back, number(width, true));
      if (back > length) throw damaged();
      length += image.copy(image, length, length - back, length - back + count);
    } else {
      for (let count = number(2, true); count > 0; count--) image[length++] = number(8, false);
    }
  }
  return image.subarray(0, length);
}
