import type { ReplayOptions } from '../replay/analyse.js';

/** On a terminal, shows a bar during each replay that `work` runs, and clears it before that replay's result is printed. */
export async function withReplayBar<T>(work: (onProgress: ReplayOptions['onProgress']) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work(undefined);
  const { progressBar } = await import('./progress-bar.js');
  let bar: ReturnType<typeof progressBar> | undefined;
  const clear = (): void => {
    bar?.stop();
    bar = undefined;
  };
  return work((done, step) => {
    bar ??= progressBar();
    bar.update(done, `replaying: ${step}`);
    if (done >= 1) clear();
  }).finally(clear);
}
