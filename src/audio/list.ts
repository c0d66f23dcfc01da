import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileError, InputError } from '../errors.js';
import { AudioFile } from './file.js';
import { contentOf } from './format.js';

const AUDIO_EXTENSION = /\.(wave?|bwf|rf64|w64|flac|mp[23]|og[ga]|opus|aif[fc]?|m4a|aac|caf|webm)$/i;
/** Downloads that have not finished, and backups. */
const LEFTOVER = /(\.(part|crdownload|download|tmp|bak)|~)$/i;

/** The files given, with each folder replaced by the audio files directly in it. No file is listed twice. */
export async function listAudioFiles(paths: readonly string[]): Promise<string[]> {
  const files = new Map<string, string>();
  for (const path of paths) {
    const stats = await stat(path).catch((error) => Promise.reject(fileError(path, error)));
    const found = stats.isDirectory() ? await audioIn(path) : [path];
    if (found.length === 0)
      throw new InputError(
        `${path}: there is no audio directly in this folder. Give the folder that holds the stems, or the files.`,
      );
    for (const file of found) if (!files.has(resolve(file))) files.set(resolve(file), file);
  }
  return [...files.values()];
}

/** The audio files directly in a folder, in an order that is the same on every system. */
export async function audioIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) =>
    Promise.reject(fileError(folder, error)),
  );
  return entries
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith('.') && !LEFTOVER.test(entry.name))
    .map((entry) => entry.name)
    .sort((a, b) => (a.normalize() < b.normalize() ? -1 : 1))
    .map((name) => join(folder, name))
    .filter(isAudio);
}

/** A file that is named as audio counts whatever it holds, so that a damaged stem is reported and not passed over. */
function isAudio(path: string): boolean {
  if (AUDIO_EXTENSION.test(path)) return true;
  let file: AudioFile | undefined;
  try {
    file = new AudioFile(path);
    // The other containers hold pictures and films too.
    return ['wav', 'aiff', 'flac', 'ogg', 'mp3'].includes(contentOf(file)?.format ?? '');
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  } finally {
    file?.close();
  }
}
