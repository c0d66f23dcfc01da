// Copies of this build that hold the weights fitted without one half of the songs.
import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { heldOutFolder } from '../../scripts/fit/folders.js';
import { HALVES } from '../../scripts/fit/recordings.js';
import { packagedFile } from '../../src/project.js';

/** The folder that holds a copy for each half, under its number. It lasts as long as this process. */
export function heldOutBuilds(): string {
  const folder = mkdtempSync(join(tmpdir(), 'reharm-held-out-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  process.env.XDG_CACHE_HOME = folder;
  for (const half of HALVES) {
    for (const name of ['dist', 'package.json'])
      cpSync(packagedFile(name), join(folder, `${half}`, name), { recursive: true });
    cpSync(heldOutFolder(half), join(folder, `${half}`, 'weights'), { recursive: true });
    symlinkSync(packagedFile('node_modules'), join(folder, `${half}`, 'node_modules'));
  }
  return folder;
}
