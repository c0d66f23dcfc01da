import { expect, test } from 'vitest';
import { agentHome, commandHook, stopHooks } from '../support/agent-home.js';

test('lists the Stop hooks of every source, and how each can block', async () => {
  const home = agentHome();
  home.write('home/gates/late.py', 'import sys\ndef main():\n    return 2\nsys.exit(main())\n');
  home.write('home/claude/settings.json', {
    enabledPlugins: { 'guard@shop': true, 'idle@shop': false },
    hooks: {
      PreToolUse: [{ hooks: [commandHook('exit 2')] }],
      Stop: [
        { hooks: [commandHook('python3 ~/gates/late.py'), { type: 'prompt', prompt: 'Is the work done?' }] },
        { hooks: [commandHook('exit 2', { async: true }), commandHook('exit 2', { if: 'Bash(*)' })] },
        { hooks: [{ type: 'http', url: 'https://example.invalid/stop?token=secret' }] },
      ],
    },
  });
  home.write('project/.claude/settings.json', stopHooks(commandHook(`echo '{"decision":"block"}'`)));
  home.write('project/.claude/settings.local.json', stopHooks(commandHook('say done')));
  home.write('managed/managed-settings.json', stopHooks(commandHook('company-gate')));
  const plugins = Object.fromEntries(
    ['guard', 'idle'].map((name) => {
      home.write(
        `home/${name}/hooks/hooks.json`,
        stopHooks(commandHook('sh', { args: [`\${CLAUDE_PLUGIN_ROOT}/a b.sh`] })),
      );
      home.write(`home/${name}/a b.sh`, 'exit 2\n');
      return [`${name}@shop`, [{ scope: 'user', installPath: home.path(`home/${name}`) }]];
    }),
  );
  home.write('home/claude/plugins/installed_plugins.json', { version: 2, plugins });
  home.write(
    'home/claude/skills/mix/SKILL.md',
    '---\ndescription: Mixes. Triggers: "mix"\nhooks:\n  Stop:\n    - hooks:\n        - type: agent\n          prompt: Check\n---\n',
  );
  home.write('home/codex/config.toml', '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "exit 2"\n');
  home.write('project/reharm.yaml', 'stop:\n  gates:\n    - {name: tests, command: npm test}\n');

  const { hooks, code } = await home.json('audit', 'hooks');
  expect(code).toBe(0);
  expect(hooks.map((hook) => [hook.host, hook.source, hook.type, hook.canBlock, ...hook.blocksBy].join(' '))).toEqual([
    'claude user command yes return 2',
    'claude user prompt yes model',
    'claude user command no',
    'claude user command no',
    'claude user http unknown',
    'claude project command yes decision',
    'claude local command no',
    'claude managed command unknown',
    'claude plugin command yes exit(2)',
    'claude skill agent yes model',
    'codex user command yes exit(2)',
    'both chain command unknown',
  ]);
  const { stdout } = await home.run(['audit', 'hooks']);
  expect(stdout).toContain('12 Stop hooks: 6 can block, 3 cannot, 3 unknown.');
  expect(stdout).not.toContain('secret');
});

test('the digest follows the settings, and disableAllHooks spares only managed hooks', async () => {
  const home = agentHome();
  home.write('managed/managed-settings.json', stopHooks(commandHook('exit 2')));
  home.write('home/claude/settings.json', stopHooks(commandHook('exit 2')));
  const before = await home.json('audit', 'hooks');
  home.write('home/claude/settings.json', { ...stopHooks(commandHook('exit 2')), disableAllHooks: true });
  const after = await home.json('audit', 'hooks');
  expect(after.digest).not.toBe(before.digest);
  expect(after.hooks.map((hook) => hook.canBlock)).toEqual(['no', 'yes']);
});

test('broken settings are bad input, not an empty listing', async () => {
  const home = agentHome();
  const file = home.write('home/claude/settings.json', '{"hooks": ');
  expect(await home.run(['audit', 'hooks'])).toMatchObject({ code: 2, stderr: expect.stringContaining(file) });
});
