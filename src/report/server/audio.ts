// Gives out a recording that a record cites, whole or by range.
import { createReadStream } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import parseRange from 'range-parser';
import { AudioFile } from '../../audio/file.js';
import { contentOf } from '../../audio/format.js';
import type { Input } from '../../evidence/common.js';
import { quickDigests } from '../../evidence/digests.js';
import { Refusal } from './refusal.js';

const TYPES: Record<string, string> = { wav: 'wav', aiff: 'aiff', flac: 'flac', ogg: 'ogg', mp3: 'mpeg' };

/** By its content: a record can be written by anyone, and may call any file audio. */
function describe(path: string): { size: number; type: string } {
  const file = new AudioFile(path);
  try {
    const format = contentOf(file)?.format;
    if (!format) throw new Refusal(404, 'That input is not audio.');
    return { size: file.size, type: `audio/${TYPES[format] ?? 'mp4'}` };
  } finally {
    file.close();
  }
}

export async function sendAudio(
  input: Input | undefined,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (input?.role !== 'audio' && input?.role !== 'control') throw new Refusal(404, 'The record cites no such audio.');
  if ((await quickDigests()(input)) !== input.sha256)
    throw new Refusal(410, 'That file is no longer the one that was judged.');
  const { size, type } = describe(input.path);
  const ranges = parseRange(size, request.headers.range ?? '', { combine: true });
  if (ranges === -1) {
    response.writeHead(416, { 'Content-Range': `bytes */${size}` }).end();
    return;
  }
  // A malformed range, or several, may be answered with the whole file.
  const range = ranges !== -2 && ranges.type === 'bytes' && ranges.length === 1 ? ranges[0] : undefined;
  const { start, end } = range ?? { start: 0, end: size - 1 };
  response.writeHead(range ? 206 : 200, {
    'Content-Type': type,
    'Content-Length': end - start + 1,
    'Accept-Ranges': 'bytes',
    ...(range && { 'Content-Range': `bytes ${start}-${end}/${size}` }),
  });
  if (request.method === 'HEAD') response.end();
  else await pipeline(createReadStream(input.path, { start, end }), response);
}
