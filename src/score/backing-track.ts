import { LIMITS, naming } from './limits.js';
import { partFiles, readScoreFile } from './source.js';
import { isZip, openZip } from './zip.js';

/** The audio file that a .gp holds, as it was put in. Undefined for any other score. */
export async function backingTrack(path: string): Promise<Uint8Array | undefined> {
  if (await partFiles(path)) return undefined;
  const bytes = await readScoreFile(path);
  if (!isZip(bytes)) return undefined;
  return naming(path, () => {
    const zip = openZip(bytes);
    const gpif = zip.get('Content/score.gpif')?.(LIMITS.notationBytes).toString() ?? '';
    const id = textIn(textIn(gpif, '<BackingTrack>', '</BackingTrack>'), '<AssetId>', '</AssetId>');
    const entry = textIn(textIn(gpif, `<Asset id="${id}">`, '</Asset>'), '<EmbeddedFilePath>', '</EmbeddedFilePath>');
    return zip.get(entry.replace(/^<!\[CDATA\[|\]\]>$/g, ''))?.(LIMITS.fileBytes);
  });
}

/** Two short fields are wanted from megabytes of XML, which is not worth parsing twice. */
function textIn(xml: string, open: string, close: string): string {
  const start = xml.indexOf(open);
  return start < 0 ? '' : xml.slice(start + open.length, xml.indexOf(close, start)).trim();
}
