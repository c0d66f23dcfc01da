// Tries to get a wrong "supported" from real recordings, and to shake a right one off. Exits 1 on a false pass or refusal.
// Usage: trust.js [--seed N] [--every N] [--kind REGEX] [--song REGEX] [--list] [--verbose]      Needs ffmpeg.
// --every runs one trial in N. --song matches names such as drums/rock or kits/1-036-disco. --list only counts the trials.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { print, table } from '../src/cli/output.js';
import type { Verdict } from '../src/evidence/common.js';
import { count, groupBy } from '../src/stats.js';
import { songsOf } from './trials/corpus.js';
import { distortionTrials } from './trials/distortions.js';
import { releaseTrials } from './trials/releases.js';
import { type Result, runTrials } from './trials/run.js';
import { takeTraps } from './trials/take-traps.js';
import { allTakes } from './trials/takes.js';
import { drumTrials, pitchedTrials } from './trials/traps.js';
import type { Trial } from './trials/trial.js';

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: '0' },
    every: { type: 'string', default: '1' },
    kind: { type: 'string', default: '' },
    song: { type: 'string', default: '' },
    list: { type: 'boolean' },
    verbose: { type: 'boolean' },
  },
});
const sampling = { seed: Number(flags.seed), songs: new RegExp(flags.song) };
const folder = mkdtempSync(join(tmpdir(), 'reharm-trust-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
process.env.XDG_CACHE_HOME = folder;

/** Kind by kind, so that one in N reaches every kind. */
function chosen(all: readonly Trial[]): Trial[] {
  const wanted = all.filter(({ kind, song }) => new RegExp(flags.kind).test(kind) && sampling.songs.test(song));
  return [...groupBy(wanted, ({ kind }) => kind).values()].flat().filter((_, i) => i % Number(flags.every) === 0);
}

const nameOf = ({ kind, song, detail }: Trial): string => `${kind}: ${song} ${detail}`;

function printKinds<T extends Trial>(
  title: string,
  trials: readonly T[],
  columns: Record<string, (own: readonly T[]) => number | string>,
): void {
  const kinds = [...groupBy(trials, ({ kind }) => kind), ['all', trials] as const];
  const rows = kinds.map(([kind, own]) => [kind, own.length, ...Object.values(columns).map((cell) => cell(own))]);
  print(table([[title, 'trials', ...Object.keys(columns)], ...rows]));
}

function show(title: string, results: readonly Result[], fault: Verdict): void {
  const having =
    (wanted: Verdict) =>
    (own: readonly Result[]): number =>
      count(own, ({ verdict }) => verdict === wanted);
  const isChanged = ({ plainVerdict, verdict }: Result): boolean =>
    plainVerdict !== undefined && plainVerdict !== verdict;
  const changed = (own: readonly Result[]): number | string =>
    own.some(({ plain }) => plain) ? count(own, isChanged) : '';
  printKinds(title, results, {
    supported: having('supported'),
    inconclusive: having('inconclusive'),
    refuted: having('refuted'),
    ...(results.some(({ plain }) => plain) && { 'verdict changed': changed }),
  });
  for (const result of results.filter(isChanged))
    print(`Verdict changed: ${nameOf(result)} (${result.plainVerdict} when unchanged, now ${result.verdict})`);
  for (const result of results.filter(({ verdict }) => verdict === fault)) {
    const { disputed, judged, unclear } = result.totals;
    print(`Wrongly ${fault}: ${nameOf(result)} (${disputed} of ${judged} disputed, ${unclear} unclear)`);
    process.exitCode = 1;
  }
  print('');
}

function printResult(result: Result): void {
  print(`${nameOf(result)}: ${result.verdict} ${JSON.stringify(Object.values(result.totals))} ${result.reasons[0]}`);
}

async function run(title: string, trials: readonly Trial[], fault: Verdict): Promise<void> {
  if (!trials.length) return;
  if (!flags.list) return show(title, await runTrials(trials, folder, flags.verbose ? printResult : undefined), fault);
  printKinds(title, trials, { sets: (own) => [...new Set(own.map(({ song }) => song.split('/')[0]))].join(' ') });
}

const [drums, chorales] = await Promise.all([songsOf('drums'), songsOf('chorales')]);
const takes = allTakes(drums, chorales);
const wrong = chosen([
  ...drumTrials(drums, folder, sampling.seed),
  ...pitchedTrials(chorales, sampling.seed),
  ...takeTraps(takes, sampling),
]);
const right = chosen([...distortionTrials(drums, chorales, folder), ...releaseTrials(takes, folder, sampling)]);
if (!wrong.length && !right.length) throw new Error('No trial is left by --kind, --song and --every.');
await run('Wrong scores', wrong, 'supported');
await run('Right scores', right, 'refuted');
