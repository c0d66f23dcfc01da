import { EXIT, printable } from './output.js';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early; the exit code still stands.
  if (error.code !== 'EPIPE') fail(error);
});

function fail(error: unknown): void {
  process.stderr.write(`reharm: ${printable(error instanceof Error ? error.message : String(error))}\n`);
  if (process.env.REHARM_DEBUG) console.error(error);
  process.exitCode = EXIT.badInput;
}

const { run } = await import('./program.js');
await run(process.argv.slice(2)).catch(fail);
