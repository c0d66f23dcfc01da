import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** Resolves once the process has printed `text`. */
export function printed(child: ChildProcess, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    let output = '';
    child.stdout?.on('data', function listen(data) {
      output += data;
      if (!output.includes(text)) return;
      child.stdout?.off('data', listen);
      resolve();
    });
    child.once('error', reject).once('exit', () => reject(new Error(`It ended before "${text}": ${output}`)));
  });
}

/** A Redis of one's own, on a free port of the loopback, that saves nothing. */
export async function startRedis(folder: string, ...options: string[]): Promise<{ url: string; server: ChildProcess }> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const server = spawn('redis-server', [
    '--bind',
    '127.0.0.1',
    '--port',
    `${port}`,
    '--save',
    '',
    '--dir',
    folder,
    ...options,
  ]);
  await printed(server, 'Ready to accept connections');
  return { url: `redis://127.0.0.1:${port}`, server };
}
