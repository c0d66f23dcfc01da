// Files to Score. The content decides the format, and each format's library is loaded only when it is met.
import { finish } from './draft.js';
import { type Content, identify, NOT_A_SCORE } from './format.js';
import type { Score } from './ir.js';
import { naming, ScoreFault } from './limits.js';
import type { Page } from './page/page.js';
import { partFiles, readScoreFile } from './source.js';

/** Reads a score file of any format, or a folder of Songsterr parts. */
export async function readScore(path: string): Promise<Score> {
  const parts = await partFiles(path);
  if (!parts) return parseScore(await readScoreFile(path), path);
  const { readFolder } = await import('./songsterr/folder.js');
  return naming(path, async () => played(await readFolder(parts)));
}

/** `fileName` is only for error messages. */
export function parseScore(bytes: Uint8Array, fileName: string): Promise<Score> {
  return naming(fileName, async () =>
    scoreOf(await identify(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))),
  );
}

async function scoreOf(content: Content): Promise<Score> {
  switch (content.format) {
    case 'midi':
      return finish((await import('./midi/read.js')).readMidi(content.bytes));
    case 'musicxml':
      return played((await import('./musicxml/read.js')).readMusicXml(content.text));
    case 'json':
      return scoreOfJson(content.json);
    default:
      return played((await import('./guitar-pro/read.js')).readTab(content));
  }
}

async function scoreOfJson(json: unknown): Promise<Score> {
  const { format, measures } = json as { format?: unknown; measures?: unknown };
  if (typeof format === 'string' && format.startsWith('reharm-ir/')) return (await import('./read-ir.js')).readIr(json);
  if (measures === undefined) throw new ScoreFault(NOT_A_SCORE);
  const [{ parsePart }, { readParts }] = await Promise.all([
    import('./songsterr/part.js'),
    import('./songsterr/read.js'),
  ]);
  return played(readParts([parsePart(json)], ''));
}

const played = async (page: Page): Promise<Score> => finish((await import('./page/unroll.js')).unroll(page));
