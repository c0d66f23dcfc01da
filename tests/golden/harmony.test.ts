// The charts that users get for the packaged songs. When one changes, play it before running vitest with --update.
import { expect, test } from 'vitest';
import { reharm, scratch } from '../support/run.js';
import { FIXTURES } from '../support/songs.js';

test.each([
  ['midi_only', FIXTURES.piano],
  ['gp_full', FIXTURES.band],
])('the map and the candidates of %s', async (name, file) => {
  const cwd = scratch();
  const outputs = [await reharm(['map', file], { cwd }), await reharm(['generate', file, '--out', 'out'], { cwd })];
  await expect(outputs.map(({ stdout }) => stdout).join('\n')).toMatchFileSnapshot(`${name}.txt`);
});
