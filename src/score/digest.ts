import { sha256, sha256OfFile } from '../files.js';
import { partFiles } from './source.js';

/** The digest of a score file, or of a Songsterr folder by the content of its parts in track order. */
export async function scoreSha256(path: string): Promise<string> {
  const parts = await partFiles(path);
  if (!parts) return sha256OfFile(path);
  const digests: string[] = [];
  for (const part of parts) digests.push(await sha256OfFile(part));
  return sha256(digests.join('\n'));
}
