import { expect, test, vi } from 'vitest';
import { run } from '../../src/cli/program.js';

async function helpOf(words: string[]) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await run([...words, '--help']);
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

/** Every command's help, found by following the lists of subcommands. */
async function helps(words: string[]): Promise<[command: string, help: string][]> {
  const help = await helpOf(words);
  const listed = /^Commands:\n(.*?)(\n\n|$(?!\n))/ms.exec(help)?.[1] ?? '';
  const found: [string, string][] = [[['reharm', ...words].join(' '), help]];
  for (const [, name] of listed.matchAll(/^ {2}(\S+)/gm))
    if (name !== 'help') found.push(...(await helps([...words, name])));
  return found;
}

test('every command and subcommand shows an example of itself', async () => {
  const all = await helps([]);
  expect(all.map(([command]) => command)).toEqual(expect.arrayContaining(['reharm batch', 'reharm queue settle']));
  const without = all.filter(([command, help]) => !help.split(/^Examples?\b.*:$/m)[1]?.includes(command));
  expect(without.map(([command]) => command)).toEqual([]);
});
