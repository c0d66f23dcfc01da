import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reharm } from '../support/run.js';
import { barsOf, folderWith, lineBar, songOf } from '../support/takes.js';

test.for(['import', 'write-midi'])('%s does not write over a file of another kind', async (command) => {
  const cwd = folderWith({ 'tab.json': songOf({ Piano: barsOf(8, lineBar) }), 'queue.jsonl': 'kept\n' });
  const { code, stderr } = await reharm([command, 'tab.json', '--out', 'queue.jsonl'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/queue.jsonl: .* Name it \.(json|mid)\./)]);
  expect(readFileSync(join(cwd, 'queue.jsonl'), 'utf8')).toBe('kept\n');
});
