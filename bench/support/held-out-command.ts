// `held-out-command.js FOLDER check SCORE AUDIO…`: the command of whichever build in FOLDER has never heard that audio.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { sha256OfFile } from '../../src/files.js';

const [folder] = process.argv.splice(2, 1);
const halves: Record<string, number> = JSON.parse(readFileSync(join(folder, 'halves.json'), 'utf8'));
// No weights have heard audio that is not listed.
const half = halves[await sha256OfFile(process.argv[4])] ?? 0;
await import(pathToFileURL(join(folder, `${half}`, 'dist/src/cli/main.js')).href);
