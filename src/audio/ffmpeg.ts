// Formats that are left to the system's ffmpeg, M4A above all.
import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { type AudioFile, tagAt } from './file.js';
import type { Content, Format } from './format.js';
import { evenBlocks, type Source, trimmed } from './source.js';

const NAMES: Partial<Record<Format, string>> = {
  mov: 'M4A or MP4',
  matroska: 'WebM',
  wav: 'compressed WAV',
  aiff: 'compressed AIFF',
  ogg: 'this kind of Ogg',
};
/** Bare AAC has nowhere to state its encoder's delay, which is one frame at least. */
const BARE_AAC_DELAY = 1024;
/** ffmpeg answers in Sun AU, whose header is six numbers. */
const AU_HEADER_BYTES = 24;
const MAX_BOXES = 100_000;

export async function openWithFfmpeg(file: AudioFile, { format, span }: Content): Promise<Source> {
  const seconds = format === 'mov' ? movieSeconds(file, span.start) : 0;
  const output = run(file, format);
  let bytes = Buffer.alloc(0);
  while (bytes.length < AU_HEADER_BYTES || bytes.length < bytes.readUInt32BE(4)) {
    const { value, done } = await output.next();
    if (done) throw file.error('the file has a header but no audio');
    bytes = Buffer.concat([bytes, value]);
  }
  const sampleRate = bytes.readUInt32BE(16);
  const pieces = planar(bytes.subarray(bytes.readUInt32BE(4)), output, bytes.readUInt32BE(20));
  const delay = format === 'aac' ? BARE_AAC_DELAY : 0;
  return {
    sampleRate,
    length: seconds * sampleRate,
    blocks: (blockFrames) => evenBlocks(trimmed(pieces, delay, Number.POSITIVE_INFINITY), blockFrames),
    close: () => output.return(undefined),
  };
}

async function* run(file: AudioFile, format: Format): AsyncGenerator<Buffer, void> {
  // The demuxer is named and only files are allowed, so that no name or content can make ffmpeg open anything else.
  const input = ['-protocol_whitelist', 'file', '-f', format, '-i', `file:${resolve(file.path)}`];
  const output = ['-map', '0:a:0', '-map_metadata', '-1', '-c:a', 'pcm_f32be', '-f', 'au', 'pipe:1'];
  const child = spawn('ffmpeg', ['-nostdin', '-v', 'error', '-xerror', ...input, ...output], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(0, 4096);
  });
  const ended = new Promise<number | null | Error>((settle) => child.once('error', settle).once('close', settle));
  try {
    yield* child.stdout;
    const outcome = await ended;
    if (outcome instanceof Error) {
      const name = NAMES[format] ?? format.toUpperCase();
      throw file.error(
        `reading ${name} needs ffmpeg, which is not on the PATH. Install it (brew install ffmpeg, or apt install ffmpeg), or export the audio as WAV or FLAC`,
      );
    }
    if (log.includes('matches no streams')) throw file.error('the file has no audio track');
    if (outcome !== 0 || /ended prematurely|partial file/.test(log)) {
      const [complaint] = log.replace(/\[[^\]]* @ \w+\] /g, '').split('\n');
      throw file.cutOff(`ffmpeg says "${complaint.trim()}"`);
    }
  } finally {
    child.kill('SIGKILL');
  }
}

async function* planar(
  first: Buffer,
  rest: AsyncGenerator<Buffer, void>,
  channels: number,
): AsyncGenerator<Float32Array[]> {
  const frameBytes = channels * 4;
  for (let bytes = first; ; ) {
    const length = Math.floor(bytes.length / frameBytes);
    const data = new DataView(bytes.buffer, bytes.byteOffset);
    yield Array.from({ length: channels }, (_, c) => {
      const channel = new Float32Array(length);
      for (let i = 0; i < length; i++) channel[i] = data.getFloat32(i * frameBytes + c * 4);
      return channel;
    });
    const { value, done } = await rest.next();
    if (done) return;
    bytes = Buffer.concat([bytes.subarray(length * frameBytes), value]);
  }
}

/** The length that an MP4's movie header gives, or 0. ffmpeg reads a cut-off file to its end without failing. */
function movieSeconds(file: AudioFile, start: number): number {
  let seconds = 0;
  for (let offset = start, boxes = 0; offset + 16 <= file.size && boxes < MAX_BOXES; boxes++) {
    const box = file.read(offset, 48);
    const size = box.readUInt32BE() === 1 ? Number(box.readBigUInt64BE(8)) : box.readUInt32BE();
    if (size < 8 || !/^(ftyp|moov|moof|mdat|free|skip|wide|sidx|uuid)$/.test(tagAt(box, 4))) break;
    if (offset + size > file.size) throw file.cutOff(`it promises ${offset + size} bytes and ${file.size} are there`);
    if (box.length === 48 && tagAt(box, 4) === 'moov' && tagAt(box, 12) === 'mvhd') {
      const [ticks, perSecond] =
        box[16] === 1
          ? [Number(box.readBigInt64BE(40)), box.readUInt32BE(36)]
          : [box.readInt32BE(32), box.readUInt32BE(28)];
      seconds = ticks / (perSecond || Number.POSITIVE_INFINITY);
    }
    offset += size;
  }
  return seconds;
}
