import { type AudioFile, tagAt } from './file.js';
import type { Source } from './source.js';

/** Picks the reader by the file's content. */
export async function openSource(file: AudioFile): Promise<Source> {
  if (file.size === 0) throw file.error('the file is empty');
  const span = { start: 0, end: file.size };
  const head = file.read(0, 12);
  let source: Source | undefined;
  if (tagAt(head, 8) === 'WAVE') source = (await import('./wav.js')).openWav(file, span);
  if (tagAt(head, 0) === 'fLaC') source = (await import('./flac.js')).openFlac(file, span);
  if (!source) throw file.error('this is not WAV or FLAC audio');
  return source;
}
