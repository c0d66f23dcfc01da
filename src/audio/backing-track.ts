import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileError, InputError } from '../errors.js';
import { backingTrack } from '../score/backing-track.js';
import { AudioFile } from './file.js';

/** The recording in a Guitar Pro file, unpacked to a file of its own because ffmpeg needs one. Closing it removes that file. */
export async function openBackingTrack(path: string): Promise<AudioFile> {
  const track = await backingTrack(path);
  if (!track)
    throw new InputError(
      `${path}: this is a score or zip archive with no backing track. Give the recording as a file of its own.`,
    );
  let folder: string | undefined;
  const remove = (): void => void (folder && rmSync(folder, { recursive: true, force: true }));
  try {
    folder = mkdtempSync(join(tmpdir(), 'reharm-'));
    writeFileSync(join(folder, 'track'), track);
    return new AudioFile(join(folder, 'track'), `${path} (backing track)`, remove);
  } catch (error) {
    remove();
    throw fileError(tmpdir(), error);
  }
}
