// Tries to get a wrong "supported" from real recordings, and to shake a right one off. Exits 1 on a false pass or refusal.
// Usage: trust.js [--seed N] [--every N] [--kind TEXT] [--verbose]      --every runs one trial in N. Needs ffmpeg.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { check } from '../src/check/check.js';
import { table } from '../src/cli/output.js';
import type { CheckRecord } from '../src/evidence/check-record.js';
import { count, groupBy } from '../src/stats.js';
import { CORPUS, DRUM_TAKES, rendered, type Song, songsOf } from './trials/corpus.js';
import { drumTrials, pitchedTrials, type Trial } from './trials/traps.js';

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: '0' },
    every: { type: 'string', default: '1' },
    kind: { type: 'string', default: '' },
    verbose: { type: 'boolean' },
  },
});
const folder = mkdtempSync(join(tmpdir(), 'reharm-trust-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
process.env.XDG_CACHE_HOME = folder;

/** This raises the pitch too, which only drums survive. */
const SPED_UP = 'tape 1.4 times as fast';
const CHANGES: Record<string, readonly [extension: string, ...args: string[]]> = {
  unchanged: ['wav'],
  'MP3 at 128 kbit/s': ['mp3', '-b:a', '128k'],
  '30 dB quieter': ['wav', '-af', 'volume=-30dB', '-c:a', 'pcm_s24le'],
  reverb: ['wav', '-af', 'aecho=1:0.5:23|37|53|71|97|131|173|229:0.25|0.22|0.18|0.15|0.12|0.09|0.06|0.04'],
  'cut off at 4 kHz': ['wav', '-ar', '8000'],
  'heavily compressed': [
    'wav',
    '-af',
    'loudnorm,acompressor=threshold=0.02:ratio=12:attack=1:release=60,alimiter',
    '-ar',
    '44100',
  ],
  [SPED_UP]: ['wav', '-af', 'aresample=44100,asetrate=61740,aresample=44100'],
  'under other music': [
    'wav',
    '-stream_loop',
    '-1',
    '-i',
    join(CORPUS, 'chorales/05/mix.flac'),
    '-filter_complex',
    '[0]loudnorm=I=-29[a];[1]loudnorm=I=-20[b];[a][b]amix=duration=first',
    '-ar',
    '44100',
  ],
  'under noise': [
    'wav',
    '-filter_complex',
    '[0]loudnorm=I=-26[a];anoisesrc=c=pink:a=0.25:seed=1[b];[a][b]amix=duration=first',
    '-ar',
    '44100',
  ],
  'added silence': ['wav', '-af', 'adelay=30000,apad=pad_dur=30'],
};

function rightTrials(songs: readonly Song[], takes: readonly string[]): Trial[] {
  return Object.entries(CHANGES).flatMap(([kind, [extension, ...args]], change) =>
    songs.flatMap(({ name, score, file }) =>
      takes.map((take) => ({
        kind,
        name: `${name} ${take}`,
        score,
        audio: () => [
          rendered(join(folder, `${name}${take}${change}.${extension}`), '-i', file(`${take}.flac`), ...args),
        ],
      })),
    ),
  );
}

/** The written tempo is only a hint: any from 0.4 to 2.5 times the played one should do. */
function mistimedTrials(songs: readonly Song[]): Trial[] {
  return [0.5, 0.7, 1.4, 2].flatMap((factor) =>
    songs.map(({ name, score, file }) => {
      const tempos = score.tempos.map((tempo) => ({ ...tempo, bpm: factor * tempo.bpm }));
      return {
        kind: 'written tempo 0.5 to 2 times',
        name: `${name} ${factor}`,
        score: { ...score, tempos },
        audio: () => [file('mix.flac')],
      };
    }),
  );
}

async function run(all: readonly Trial[]): Promise<(Trial & Pick<CheckRecord, 'verdict' | 'reasons' | 'totals'>)[]> {
  const trials = all.filter((trial, i) => i % Number(flags.every) === 0 && new RegExp(flags.kind).test(trial.kind));
  const results = [];
  for (const trial of trials) {
    const score = join(folder, 'score.json');
    writeFileSync(score, JSON.stringify(trial.score));
    const { verdict, reasons, totals } = await check({ score, audio: trial.audio() }, { cache: true });
    if (flags.verbose)
      console.log(`${trial.kind}: ${trial.name}: ${verdict} ${JSON.stringify(Object.values(totals))} ${reasons[0]}`);
    results.push({ ...trial, verdict, reasons, totals });
  }
  return results;
}

function show(title: string, results: Awaited<ReturnType<typeof run>>, fault: string): void {
  const verdicts = ['supported', 'inconclusive', 'refuted'];
  const kinds = [...groupBy(results, (result) => result.kind), ['all', results] as const];
  console.log(
    table([
      [title, 'trials', ...verdicts],
      ...kinds.map(([kind, own]) => [
        kind,
        own.length,
        ...verdicts.map((verdict) => count(own, (result) => result.verdict === verdict)),
      ]),
    ]),
  );
  for (const { kind, name, totals } of results.filter((result) => result.verdict === fault)) {
    console.log(
      `Wrongly ${fault}: ${kind}, ${name} (${totals.disputed} of ${totals.judged} disputed, ${totals.unclear} unclear)`,
    );
    process.exitCode = 1;
  }
  console.log();
}

const [drums, chorales] = await Promise.all([songsOf('drums'), songsOf('chorales')]);
show(
  'Wrong scores',
  await run([...drumTrials(drums, folder, Number(flags.seed)), ...pitchedTrials(chorales, Number(flags.seed))]),
  'supported',
);
show(
  'Right scores',
  await run([
    ...rightTrials(drums, DRUM_TAKES),
    ...rightTrials(chorales, ['mix']).filter((trial) => trial.kind !== SPED_UP),
    ...mistimedTrials([...drums, ...chorales]),
  ]),
  'refuted',
);
