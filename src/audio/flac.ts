import { decoded } from './decoded.js';
import type { AudioFile, Span } from './file.js';
import { evenBlocks, type Source } from './source.js';

export function openFlac(file: AudioFile, span: Span): Source {
  const header = file.read(span.start, 42);
  if (header.length < 42) throw file.cutOff('its FLAC header is incomplete');
  const sampleRate = header.readUIntBE(18, 3) >> 4;
  // A file that was written to a pipe gives no length.
  const length = header.readUIntBE(21, 5) % 2 ** 36 || undefined;
  const pieces = decoded(file, span, () => import('@audio/decode-flac'), { sampleRate, length });
  return { sampleRate, length, blocks: (blockFrames) => evenBlocks(pieces, blockFrames) };
}
