import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { TestContext } from 'vitest';
import { ROOT } from './run.js';

function need(context: TestContext, path: string | undefined, reason: string): string {
  if (path) return path;
  if (process.env.CI === 'true') throw new Error(reason);
  return context.skip(reason);
}

/** A path under ../shared. Where it is missing the test skips, or fails in CI. */
export function needShared(context: TestContext, ...parts: string[]) {
  const path = join(ROOT, '../shared', ...parts);
  return need(context, existsSync(path) ? path : undefined, `needs ../shared/${parts.join('/')}`);
}

/** The path of a system program. Where it is missing the test skips, or fails in CI. */
export function needProgram(context: TestContext, name: string) {
  const paths = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  return need(context, paths.find(existsSync), `needs ${name} on the PATH`);
}
