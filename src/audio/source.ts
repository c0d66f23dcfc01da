// What a format's reader hands to the fold.

export type Samples = Int16Array | Int32Array | Float32Array;

/** A run of frames. Sample `i` of channel `c` is `channels[c][i * stride] * scale`, which fits planar and interleaved data. */
export interface Frames {
  readonly channels: readonly Samples[];
  readonly stride: number;
  readonly scale: number;
  readonly length: number;
}

export interface Source {
  readonly sampleRate: number;
  /** The length in frames, where the header tells it. */
  readonly length?: number;
  /** Runs of `blockFrames` frames, and a shorter last one. Each is valid until the next is asked for. */
  blocks(blockFrames: number): Iterable<Frames> | AsyncIterable<Frames>;
  close?(): Promise<unknown>;
}

/** Cuts a decoder's output into even blocks, so that the same sound folds the same way in every format. */
export async function* evenBlocks(
  pieces: AsyncIterable<readonly Float32Array[]>,
  blockFrames: number,
): AsyncGenerator<Frames> {
  let channels: Float32Array[] = [];
  let length = 0;
  for await (const piece of pieces) {
    if (channels.length === 0) channels = piece.map(() => new Float32Array(blockFrames));
    for (let taken = 0; taken < piece[0].length; ) {
      const count = Math.min(blockFrames - length, piece[0].length - taken);
      for (const [c, channel] of channels.entries()) channel.set(piece[c].subarray(taken, taken + count), length);
      taken += count;
      length += count;
      if (length < blockFrames) break;
      yield { channels, stride: 1, scale: 1, length };
      length = 0;
    }
  }
  if (length) yield { channels, stride: 1, scale: 1, length };
}

/** Drops the first `delay` frames, and all past the next `length`. */
export async function* trimmed(
  pieces: AsyncIterable<readonly Float32Array[]>,
  delay: number,
  length: number,
): AsyncGenerator<readonly Float32Array[]> {
  let position = -delay;
  for await (const piece of pieces) {
    yield piece.map((channel) => channel.subarray(Math.max(0, -position), Math.max(0, length - position)));
    position += piece[0].length;
  }
}
