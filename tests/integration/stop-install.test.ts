import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandHook, stopHooks } from '../support/agent-home.js';
import { agentSession, refusing } from '../support/stopping.js';

const USER = 'home/claude/settings.json';
const PROMPT = { type: 'prompt', prompt: 'Is the work done?' };
const gatesIn = ({ reason }) => reason?.match(/(?<=^- \[.+\] ).*/gm);

function withHooks() {
  const agent = agentSession();
  const files = {
    [USER]: {
      model: 'opus',
      hooks: {
        Stop: [
          { matcher: '', hooks: [commandHook(refusing('user'), { timeout: 5 }), PROMPT] },
          { hooks: [commandHook('say done', { async: true })] },
        ],
        PreToolUse: [{ hooks: [commandHook('true')] }],
      },
    },
    'project/.claude/settings.json': stopHooks(commandHook('sh', { args: [`\${CLAUDE_PROJECT_DIR}/it's a.sh`] })),
    'project/.claude/settings.local.json': stopHooks(commandHook(refusing('local'))),
    'home/codex/hooks.json': stopHooks(commandHook(refusing('codex'))),
  };
  agent.write("project/it's a.sh", refusing('project'));
  const texts = () => Object.keys(files).map(agent.read);
  for (const [file, settings] of Object.entries(files)) agent.write(file, settings);
  return { agent, texts, before: texts() };
}

test('install takes the command hooks, each still runs where it did, and uninstall puts them back exactly', async () => {
  const { agent, texts, before } = withHooks();
  const dry = await agent.run(['stop', 'install', '--dry-run']);
  expect(dry.stdout).toMatch(/cannot take: Is the work done\?.*prompt.*\n.*cannot take: say done.*async/);
  expect(texts()).toEqual(before);
  expect(existsSync(agent.path('home/claude/reharm-chain.json'))).toBe(false);

  const { hosts } = await agent.json('stop', 'install');
  expect(hosts.map(({ moved }) => moved.length)).toEqual([3, 1]);
  expect(agent.read(join(hosts[0].backup, agent.path(USER)))).toBe(before[0]);
  expect(statSync(agent.path('home/claude/reharm-chain.json')).mode & 0o077).toBe(0);
  expect(agent.read('project/.claude/reharm-chain.json')).not.toContain('local');

  const [prompt, , ours] = JSON.parse(agent.read(USER)).hooks.Stop.flatMap(({ hooks }) => hooks);
  expect(prompt).toEqual(PROMPT);
  const asHost = execSync(ours.command, {
    cwd: agent.root,
    env: { PATH: process.env.PATH, ...agent.env },
    input: agent.event(),
  });
  expect(gatesIn(JSON.parse(`${asHost}`))).toEqual(['user', 'local', 'project']);
  expect(gatesIn(await agent.stop({ cwd: agent.root }))).toEqual(['user']);
  expect(gatesIn(await agent.stop({ turn_id: 't' }))).toEqual(['codex']);

  const installed = texts();
  expect((await agent.run(['stop', 'install'])).stdout).toContain('already installed');
  expect(texts()).toEqual(installed);
  expect((await agent.run(['stop', 'uninstall'])).code).toBe(0);
  expect(texts()).toEqual(before);
  expect((await agent.stop()).decision).toBeUndefined();
});

test('hooks and settings added in between survive a second install and the uninstall', async () => {
  const agent = agentSession();
  agent.write(USER, stopHooks(commandHook('first')));
  await agent.run(['stop', 'install']);
  const settings = JSON.parse(agent.read(USER));
  settings.hooks.Stop.push({ hooks: [commandHook('second'), PROMPT] });
  agent.write(USER, { ...settings, model: 'opus' });
  await agent.run(['stop', 'install']);
  await agent.run(['stop', 'uninstall']);
  expect(JSON.parse(agent.read(USER))).toEqual({
    model: 'opus',
    hooks: { Stop: [{ hooks: [PROMPT] }, { hooks: [commandHook('first'), commandHook('second')] }] },
  });
  expect(existsSync(agent.env.CODEX_HOME)).toBe(false);
});

test('install changes nothing when any of the settings cannot be read', async () => {
  const { agent, before } = withHooks();
  agent.write('home/codex/hooks.json', '{"hooks": {"Stop": {}}}');
  expect(await agent.run(['stop', 'install'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('hooks.json'),
  });
  expect(agent.read(USER)).toBe(before[0]);
});

test('a cap that the user wrote into the hook is kept', async () => {
  const agent = agentSession();
  const capped = commandHook('COMPLETION_GATE_CAP=10 reharm stop');
  agent.write(USER, stopHooks(capped, commandHook('first')));
  await agent.run(['stop', 'install']);
  expect(JSON.parse(agent.read(USER))).toEqual(stopHooks(capped));
});
