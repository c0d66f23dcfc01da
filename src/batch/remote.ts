// Hands jobs to `reharm worker` processes through BullMQ.
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { sha256 } from '../files.js';
import type { Job, Outcome, Runner } from './job.js';
import { connect, type Notify, QUEUE_NAME } from './redis.js';

/** Polling, unlike events, misses nothing across a lost connection. */
const POLL_MS = 100;
const POLLS_BETWEEN_OFFERS = 50;
/** Outcomes that nobody collects, as after a kill, are dropped after this. Their records are in the store. */
const KEPT = { age: 3600 };

/** The same work has the same id, so a batch that is started again joins the jobs that it left, and adds no twins. */
const idOf = (job: Job): string => `song-${sha256(JSON.stringify({ ...job, earlier: undefined })).slice(0, 32)}`;

export const remoteRunner =
  (url: string, notify: Notify): Runner =>
  async (jobs, onOutcome) => {
    const connection = await connect(url, notify);
    const queue = new Queue<Job, Outcome>(QUEUE_NAME, {
      connection,
      defaultJobOptions: { removeOnComplete: KEPT, removeOnFail: KEPT },
    });
    // The connection reports its own errors.
    queue.on('error', () => {});
    const pending = new Map<string, number[]>();
    for (const [index, id] of jobs.map(idOf).entries()) pending.set(id, [...(pending.get(id) ?? []), index]);
    const finished = async () =>
      (await queue.getJobs(['completed', 'failed'])).filter((job) => job?.id && pending.has(job.id));

    try {
      // An outcome from before this run may be of files that have changed since.
      for (const job of await finished()) await queue.remove(`${job.id}`);
      let waiting = false;
      for (let poll = 0; pending.size; poll++) {
        if (poll % POLLS_BETWEEN_OFFERS === 0) {
          // Redis ignores an id that it has, so this only brings back jobs that a restart of it lost.
          await queue.addBulk(
            [...pending].map(([jobId, [index]]) => ({ name: 'check', data: jobs[index], opts: { jobId } })),
          );
          const idle = poll > 0 && (await queue.getActiveCount()) === 0;
          if (idle && !waiting) notify('Waiting for a worker. Start one with: reharm worker --redis URL');
          waiting = idle;
        }
        await sleep(POLL_MS);
        for (const { id = '', returnvalue, failedReason } of await finished()) {
          for (const index of pending.get(id) ?? [])
            await onOutcome(index, returnvalue ?? { problem: `A worker failed: ${failedReason}` });
          pending.delete(id);
          await queue.remove(id);
        }
      }
    } finally {
      await queue.close();
      connection.disconnect();
    }
  };
