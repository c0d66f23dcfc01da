// A Guitar Pro 8 file is a zip, and may hold the recording that it is played along with.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { fileError, InputError } from '../errors.js';
import { AudioFile } from './file.js';

const MAX_MEGABYTES = 512;

/** The track, unpacked to a file of its own because ffmpeg needs one. Closing it removes that file. */
export function backingTrackOf(archive: AudioFile): AudioFile {
  const track = unpack(archive);
  let folder: string | undefined;
  const remove = (): void => void (folder && rmSync(folder, { recursive: true, force: true }));
  try {
    folder = mkdtempSync(join(tmpdir(), 'reharm-'));
    writeFileSync(join(folder, 'track'), track);
    return new AudioFile(join(folder, 'track'), `${archive.path} (backing track)`, remove);
  } catch (error) {
    remove();
    throw fileError(tmpdir(), error);
  }
}

function unpack(archive: AudioFile): Uint8Array {
  const withinLimit = (bytes: number): void => {
    if (bytes > MAX_MEGABYTES << 20) throw archive.error(`it holds more than the limit of ${MAX_MEGABYTES} MB`);
  };
  withinLimit(archive.size);
  let isScore = false;
  let assetBytes = 0;
  let tracks: Uint8Array[];
  try {
    const assets = unzipSync(archive.read(0, archive.size), {
      filter: ({ name, originalSize }) => {
        isScore ||= name === 'Content/score.gpif';
        if (!name.startsWith('Content/Assets/') || originalSize === 0) return false;
        assetBytes += originalSize;
        withinLimit(assetBytes);
        return true;
      },
    });
    tracks = Object.values(assets);
  } catch (error) {
    throw error instanceof InputError ? error : archive.cutOff('it is a zip archive that cannot be opened');
  }
  if (!isScore) throw archive.error('this is not audio but a zip archive. Unpack it, and give the audio in it');
  if (tracks.length !== 1)
    throw archive.error(
      `this score holds ${tracks.length || 'no'} backing tracks. Give the recording as a file of its own`,
    );
  return tracks[0];
}
