// `npm run fit [PATTERN]`: fits all the weights from ../shared/corpus, or only the jobs whose names match.
import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import type { Job } from './jobs.js';
import { HALVES } from './recordings.js';

const wanted = new RegExp(process.argv[2] ?? '');
/** Each thread holds up to 3 GB of audio and examples. */
const MOST_THREADS = 4;
const threads = Math.min(MOST_THREADS, availableParallelism());
const pool = new Piscina<Job>({
  filename: new URL('./jobs.js', import.meta.url).href,
  minThreads: threads,
  maxThreads: threads,
});

const run = (task: 'listener' | 'judge', job: Job): Promise<unknown> | undefined =>
  wanted.test(job.name) ? pool.run(job, { name: task }) : undefined;

await Promise.all(
  (['pitched', 'drums'] as const).map(async (kind) => {
    await Promise.all(
      HALVES.map((without) => run('listener', { name: `${kind} listener without half ${without}`, kind, without })),
    );
    await Promise.all([
      run('listener', { name: `${kind} listener on all`, kind }),
      run('judge', { name: `${kind} judge`, kind }),
    ]);
  }),
);
await pool.destroy();
