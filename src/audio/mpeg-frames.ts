// MPEG audio frame headers (ISO 11172-3 and 13818-3), layers II and III.
import type { AudioFile } from './file.js';

const MPEG1_HZ = [44_100, 48_000, 32_000];
const MPEG1_LAYER3_KBPS = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG1_LAYER2_KBPS = [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384];
const MPEG2_KBPS = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
/** By the header's version bits: MPEG 2.5, reserved, MPEG 2, MPEG 1. */
const RATE_DIVISORS = [4, 0, 2, 1];

/** Any bytes can look like one header. This many in a row, each where the last one ends, are audio. */
const FRAMES_IN_A_RUN = 4;
const LONGEST_FRAME_BYTES = 2881;
const SEARCH_BYTES = 1 << 16;

export interface MpegFrame {
  readonly layer: number;
  readonly sampleRate: number;
  readonly samples: number;
  readonly bytes: number;
  /** Where a Xing tag would be. */
  readonly tagOffset: number;
}

export function mpegFrameAt(bytes: Uint8Array, at: number): MpegFrame | undefined {
  if (at + 4 > bytes.length || bytes[at] !== 0xff || bytes[at + 1] < 0xe0) return undefined;
  const divisor = RATE_DIVISORS[(bytes[at + 1] >> 3) & 3];
  const layer = 4 - ((bytes[at + 1] >> 1) & 3);
  const mpeg1 = divisor === 1;
  const mpeg1Kbps = layer === 3 ? MPEG1_LAYER3_KBPS : MPEG1_LAYER2_KBPS;
  const kbps = (mpeg1 ? mpeg1Kbps : MPEG2_KBPS)[bytes[at + 2] >> 4];
  const sampleRate = MPEG1_HZ[(bytes[at + 2] >> 2) & 3] / divisor;
  if ((layer !== 2 && layer !== 3) || !kbps || !Number.isFinite(sampleRate)) return undefined;
  const samples = layer === 3 && !mpeg1 ? 576 : 1152;
  const padding = (bytes[at + 2] >> 1) & 1;
  const [monoSideInfo, stereoSideInfo] = mpeg1 ? [17, 32] : [9, 17];
  return {
    layer,
    sampleRate,
    samples,
    bytes: Math.floor((samples * kbps * 125) / sampleRate) + padding,
    tagOffset: 4 + (bytes[at + 3] >> 6 === 3 ? monoSideInfo : stereoSideInfo),
  };
}

/** The offset, from `from` up to `until`, of the first run of frames. The audio stops at `end`. */
export function findMpegFrames(file: AudioFile, from: number, until: number, end: number): number | undefined {
  for (let offset = from; offset < until; offset += SEARCH_BYTES) {
    const bytes = file.read(offset, Math.min(end - offset, SEARCH_BYTES + FRAMES_IN_A_RUN * LONGEST_FRAME_BYTES));
    const limit = Math.min(SEARCH_BYTES, until - offset);
    for (let at = bytes.indexOf(0xff); at >= 0 && at < limit; at = bytes.indexOf(0xff, at + 1)) {
      if (startsRun(bytes, at)) return offset + at;
    }
  }
  return undefined;
}

function startsRun(bytes: Uint8Array, start: number): boolean {
  const first = mpegFrameAt(bytes, start);
  for (let count = 0, at = start; count < FRAMES_IN_A_RUN; count++) {
    const frame = mpegFrameAt(bytes, at);
    if (!frame || frame.sampleRate !== first?.sampleRate || frame.layer !== first.layer) return false;
    at += frame.bytes;
  }
  return true;
}
