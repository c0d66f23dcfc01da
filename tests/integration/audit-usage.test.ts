import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentHome, jsonl } from '../support/agent-home.js';
import { ROOT } from '../support/run.js';

let uuids = 0;
const logged = (sessionId: string, timestamp: string, more: object) => ({
  sessionId,
  timestamp,
  uuid: `u${uuids++}`,
  ...more,
});

function reply(session: string, n: number, timestamp: string, output = 50 + n, model = 'claude-sonnet-4-5') {
  const usage = {
    input_tokens: 3 + n,
    output_tokens: output,
    cache_creation_input_tokens: 7 * n,
    cache_read_input_tokens: 600_000 + 13 * n,
  };
  const message = {
    id: `msg_${session}_${n}`,
    model,
    role: 'assistant',
    usage,
    content: [{ type: 'text', text: 'é'.repeat(4000) }],
  };
  return logged(session, timestamp, { type: 'assistant', requestId: `req_${session}_${n}`, message });
}

const NOON = '2026-10-17T12:00:00.000Z';
const feedback = (text: string) =>
  logged('a', NOON, { type: 'user', isMeta: true, message: { content: `Stop hook feedback:\n${text}` } });
const attachment = (blockingError: string, command: string, hookEvent = 'Stop') =>
  logged('a', NOON, {
    type: 'attachment',
    attachment: { type: 'hook_blocking_error', hookEvent, blockingError: { blockingError, command } },
  });

test('agrees with ccusage on each day, over repeated, resumed and subagent entries', async () => {
  const home = agentHome();
  const at = (n: number) => new Date(Date.UTC(2026, 9, 16, 0, 29 * n)).toISOString();
  const replies = (session: string, count: number) =>
    Array.from({ length: count }, (_, n) => [reply(session, n, at(n)), reply(session, n, at(n))]).flat();
  const first = replies('a', 150);
  home.write('home/claude/projects/p/a.jsonl', `${jsonl(...first)}{"message":{"usage":{"input_tok`);
  home.write('home/claude/projects/p/a/subagents/agent-1.jsonl', jsonl(reply('a', 900, at(5))));
  home.write('home/claude/projects/q/b.jsonl', jsonl(...first.slice(0, 40), ...replies('b', 70)));

  const ours = await home.json('audit', 'usage', '--timezone', 'Asia/Kathmandu');
  const args = ['daily', '--offline', '--json', '--timezone', 'Asia/Kathmandu'];
  const peer = execFileSync(process.execPath, [join(ROOT, 'node_modules/ccusage/dist/index.js'), ...args], {
    cwd: home.project,
    env: home.env,
  });
  const counts = (day) => [
    day.day ?? day.date,
    day.inputTokens,
    day.outputTokens,
    day.cacheCreationTokens,
    day.cacheReadTokens,
  ];
  expect(ours.days).toHaveLength(4);
  expect(ours.days.map(counts)).toEqual(JSON.parse(`${peer}`).daily.map(counts));
  expect(ours).toMatchObject({ sessions: 2, turns: 221, unreadableLines: 1 });
});

test('keeps the largest entry of a reply, skips synthetic ones, and counts only the days asked for', async () => {
  const home = agentHome();
  const entries = [1, 80, 5].map((output) => reply('a', 0, NOON, output));
  const others = [reply('a', 1, NOON, 9, '<synthetic>'), reply('a', 2, '2026-10-18T00:00:00Z')];
  home.write('home/claude/projects/p/a.jsonl', jsonl(...entries, ...others));
  expect(await home.json('audit', 'usage', '--day', '2026-10-17', '--timezone', 'UTC')).toMatchObject({
    turns: 1,
    outputTokens: 80,
    cacheReadTokensPerTurn: 600_000,
  });
  expect(await home.run(['audit', 'usage', '--day', '2026-02-30'])).toMatchObject({ code: 2, stdout: '' });
});

test('counts each refused stop once, and for each gate that refused it', async () => {
  const home = agentHome();
  const ours = 'Reharm refused this stop (1 of 25).\n- [queue] One.\n- [queue] Two.\n- [lint] Three.';
  const records = [
    reply('a', 0, NOON),
    feedback('[python3 ~/gates/lint.py]: Fix it.'),
    feedback('No proof.'),
    attachment('No proof.', 'node "$HOME/proof.mjs"'),
    reply('a', 1, NOON),
    attachment('No.', 'other.sh', 'PostToolUse'),
    logged('a', NOON, { type: 'user', message: { content: 'What does "Stop hook feedback:" mean?' } }),
    reply('a', 2, NOON),
    attachment(ours, 'reharm stop'),
    feedback(ours),
  ];
  home.write('home/claude/projects/p/a.jsonl', jsonl(...records));
  home.write('home/claude/projects/p/resumed.jsonl', jsonl(...records));
  const { refusedStops, refusalsByGate } = await home.json('audit', 'usage');
  expect({ refusedStops, refusalsByGate }).toEqual({
    refusedStops: 2,
    refusalsByGate: { lint: 2, proof: 1, queue: 1 },
  });
});
