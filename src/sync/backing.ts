// The one audio file that goes into a .gp.

import { bandOf } from '../audio/band.js';
import { streamMono } from '../audio/stream.js';
import { wavOf } from '../audio/write-wav.js';
import { InputError } from '../errors.js';
import type { CheckRecord } from '../evidence/check-record.js';
import type { Input } from '../evidence/common.js';
import { withPlacing } from '../evidence/placing.js';
import { readBytes, sha256OfFile } from '../files.js';
import { backingTrack } from '../score/backing-track.js';
import { LIMITS } from '../score/limits.js';
import { isZip } from '../score/zip.js';
import { peakOf } from '../stats.js';

const PEAK = 0.9;
/** Leaves room for the score, so that the export can be opened again. */
const MOST_BYTES = LIMITS.fileBytes - LIMITS.notationBytes;

/** The recording as it is, where there is one file of it or a full mix. Otherwise a mono mix of the stems. */
export async function backingOf(record: CheckRecord): Promise<{ audio: Uint8Array; remarks: string[] }> {
  const stems = bandOf(record.inputs.filter(({ role }) => role === 'audio'));
  // A record with no audio of its own was checked against the backing track of its score.
  const mix = record.inputs.find(({ role, stem }) =>
    stems.length ? role === 'audio' && stem === 'mix' : role === 'score',
  );
  const whole = mix ?? (stems.length === 1 ? stems[0] : undefined);
  const used = whole ? [whole] : stems;
  for (const input of used) await refuseChanged(input, record);
  const audio = whole ? await audioIn(whole.path) : await mixdown(used.map(({ path }) => path));
  if (audio.length > MOST_BYTES) {
    throw new InputError(
      `${used[0].path}: a backing track is limited to ${MOST_BYTES >> 20} MB. Check against an MP3 or FLAC.`,
    );
  }
  return { audio, remarks: whole ? [] : [`Its backing track is a mono mix of the ${stems.length} stems.`] };
}

async function refuseChanged({ path, sha256 }: Input, { id, request }: CheckRecord): Promise<void> {
  if ((await sha256OfFile(path)) === sha256) return;
  throw new InputError(
    `${path}: this audio has changed since ${id} was measured. Run ${withPlacing('reharm check', request)} again.`,
  );
}

async function audioIn(path: string): Promise<Uint8Array> {
  const bytes = await readBytes(path);
  return (isZip(bytes) && (await backingTrack(path))) || bytes;
}

/** At the rate of the first stem. One at another rate is interpolated, which is enough to play along with. */
async function mixdown(paths: readonly string[]): Promise<Uint8Array> {
  let rate = 0;
  let mix = new Float32Array(0);
  let length = 0;
  for (const path of paths) {
    let at = 0;
    for await (const { sampleRate, samples } of streamMono(path)) {
      rate ||= sampleRate;
      const count = Math.round((samples.length * rate) / sampleRate);
      if (at + count > mix.length) mix = grown(mix, 2 * (at + count));
      for (let i = 0; i < count; i++) {
        const position = (i * sampleRate) / rate;
        const left = Math.floor(position);
        const right = Math.min(left + 1, samples.length - 1);
        mix[at + i] += samples[left] + (samples[right] - samples[left]) * (position - left);
      }
      at += count;
    }
    length = Math.max(length, at);
  }
  const samples = mix.subarray(0, length);
  return wavOf(samples, rate, Math.min(1, PEAK / peakOf(samples)));
}

function grown(samples: Float32Array, length: number): Float32Array<ArrayBuffer> {
  const larger = new Float32Array(length);
  larger.set(samples);
  return larger;
}
