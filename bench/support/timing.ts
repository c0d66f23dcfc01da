import { spawnSync } from 'node:child_process';

export interface Run {
  readonly seconds: number;
  readonly stdout: string;
}

/** One whole process. Its exit code is a verdict, so only printing nothing counts as failure. */
export function timedRun(program: string, args: readonly string[], env: NodeJS.ProcessEnv): Run {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(program, args, {
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (!stdout) throw new Error(`${args.join(' ')} printed nothing: ${stderr}`);
  return { stdout, seconds: (performance.now() - start) / 1000 };
}
