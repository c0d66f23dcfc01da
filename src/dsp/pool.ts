// The process's thread pool. Matrices reach its threads in shared memory.
import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { InputError } from '../errors.js';
import { packagedFile } from '../project.js';
import { compileKernels } from './wasm.js';

type Task = (...args: never[]) => unknown;

export interface Job {
  readonly task: string;
  readonly args: readonly unknown[];
}

/** An error loses its class on its way between threads, so bad input comes back as a value. */
export type Outcome = { readonly value: unknown } | { readonly badInput: string };

/** Calls one of the worker's functions in a thread. */
export type Pool<Tasks extends Record<string, Task>> = <Name extends keyof Tasks & string>(
  task: Name,
  ...args: Parameters<Tasks[Name]>
) => Promise<Awaited<ReturnType<Tasks[Name]>>>;

/** Each thread holds a stem's spectra, and a check has few more jobs than this at once. */
const MOST_DEFAULT_THREADS = 6;
/** A small young heap is swept often, and with it go the large buffers that a finished job leaves behind. */
const YOUNG_HEAP_MIB = 12;
const pools = new Map<string, Piscina<Job, Outcome>>();

/** The pool for one file of `workers/`. Its threads start at once, and do not keep the process alive. */
export function openPool<Tasks extends Record<string, Task>>(
  worker: string,
  threads: number = Math.min(MOST_DEFAULT_THREADS, availableParallelism()),
): Pool<Tasks> {
  const key = `${worker} ${threads}`;
  const filename = packagedFile('dist/workers', `${worker}.js`);
  const pool =
    pools.get(key) ??
    new Piscina({
      filename,
      minThreads: threads,
      maxThreads: threads,
      workerData: compileKernels(),
      recordTiming: false,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MIB },
    });
  pools.set(key, pool);
  return async (task, ...args): Promise<never> => {
    const outcome = await pool.run({ task, args });
    if ('badInput' in outcome) throw new InputError(outcome.badInput);
    return outcome.value as never;
  };
}
