import { createOpusDecoder } from '@audio/decode-opus/core';
import type { Stretch } from '../spots.js';
import { DELAY_SAMPLES, PACKETS_PER_SECOND, secondsFor, TAPE_HZ, type Tape } from './format.js';

export const lengthOf = ({ fromSeconds, toSeconds }: Stretch): number =>
  Math.round((toSeconds - fromSeconds) * TAPE_HZ);

/** The stretch, with its first sample at `fromSeconds` of the recording. Undefined when the tape lacks any of it. */
export async function decodeStretch(tape: Tape, stretch: Stretch): Promise<Float32Array | undefined> {
  const wanted = secondsFor(stretch);
  const first = tape.seconds.indexOf(wanted[0]);
  if (first < 0 || tape.seconds[first + wanted.length - 1] !== wanted.at(-1)) return undefined;
  const packets = Array.from({ length: wanted.length * PACKETS_PER_SECOND }, (_, i) => {
    const start = (first * PACKETS_PER_SECOND + i) * tape.packetBytes;
    return tape.packets.subarray(start, start + tape.packetBytes);
  });
  const decoder = await createOpusDecoder();
  decoder.configure({ channels: 1, sampleRate: TAPE_HZ });
  const [decoded] = decoder.decodeFrames(packets).channelData;
  decoder.free();
  const offset = Math.round((stretch.fromSeconds - wanted[0]) * TAPE_HZ) + DELAY_SAMPLES;
  return new Float32Array(lengthOf(stretch)).map((_, i) => tape.gain * (decoded[offset + i] ?? 0));
}
