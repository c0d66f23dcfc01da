import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { perform } from '../../scripts/synth/perform.js';
import { lowPassed, render, wavFile } from '../../scripts/synth/render.js';
import { readScore } from '../../src/score/read.js';
import { needShared } from '../support/needs.js';
import { reharm, scratch } from '../support/run.js';

test('a long, dense tab is placed on a synthetic take that drifts and has nothing above 4 kHz', async (context) => {
  const tab = needShared(context, 'samples/guitar-pro/canon.gp5');
  const cwd = scratch();
  const played = perform(await readScore(tab), { seed: 1, introSeconds: 5, drift: 0.05, timingMs: 7 });
  writeFileSync(join(cwd, 'synthetic.wav'), wavFile(lowPassed(render(played.tracks, played.endSeconds + 2), 4000)));

  const { bars } = JSON.parse((await reharm(['check', tab, 'synthetic.wav', '--json'], { cwd })).stdout);
  const placed = bars.filter(({ seconds }, i) => Math.abs(seconds - played.barSeconds[i]) <= 0.1);
  expect(bars).toHaveLength(224);
  expect(placed.length).toBeGreaterThanOrEqual(0.95 * 224);
});
