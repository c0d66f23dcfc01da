// The recording, as the page carries it.
import { type TapeSource, tapeBlock } from '../data.js';
import type { Stretch } from '../spots.js';
import { decodeStretch } from '../tape/decode.js';
import type { Tape } from '../tape/format.js';
import { byId, bytesOf, wholePage } from './dom.js';

const opened = new Map<TapeSource, Tape>();

export async function recorded(source: TapeSource, stretch: Stretch): Promise<Float32Array | undefined> {
  await wholePage;
  const id = tapeBlock(source);
  const about = byId(id)?.dataset.about;
  if (!about) return undefined;
  const tape: Tape = opened.get(source) ?? { ...JSON.parse(about), packets: bytesOf(id) };
  opened.set(source, tape);
  return decodeStretch(tape, stretch);
}
