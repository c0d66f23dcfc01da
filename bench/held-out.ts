// The corpus's own scorers on the whole pipeline, with each song checked by weights that were not fitted on it.
// Usage: held-out.js [songs|drums [OPTION…]]      The options go to the scorer. A missed target is shown, and is no failure.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { halfOf, songsIn } from '../scripts/fit/recordings.js';
import { sha256OfFile } from '../src/files.js';
import { packagedFile } from '../src/project.js';
import { heldOutBuilds } from './support/held-out.js';
import { CORPUS, DRUM_TAKES } from './trials/corpus.js';
import { annotatedSongs, SONG_SETS } from './trials/songs.js';

const folder = heldOutBuilds();
const files = [
  ...SONG_SETS.flatMap(annotatedSongs).map(({ name, takes }) => [name, Object.values(takes).flat()] as const),
  ...songsIn('drums').map(
    (song) => [`drums/${song}`, DRUM_TAKES.map((take) => join(CORPUS, 'drums', song, `${take}.flac`))] as const,
  ),
];
const halves: Record<string, number> = {};
for (const [name, paths] of files) {
  const [set, song] = name.split('/');
  for (const path of paths) halves[await sha256OfFile(path)] = halfOf(set, song);
}
writeFileSync(join(folder, 'halves.json'), JSON.stringify(halves));

const [asked, ...options] = process.argv.slice(2);
const command = `node ${packagedFile('dist/bench/support/held-out-command.js')} ${folder}`;
for (const [scorer, own] of Object.entries({ songs: command, drums: `${command} check` })) {
  if (asked === undefined || asked === scorer)
    spawnSync(join(CORPUS, `score-${scorer}.mjs`), ['--command', own, ...options], { stdio: 'inherit' });
}
