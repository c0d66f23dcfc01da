import type { Command } from 'commander';
import { doctor } from '../doctor/doctor.js';
import { EXIT, print, printJson, table } from './output.js';

export function define(command: Command): void {
  command
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', '\nExample:\n  reharm doctor')
    .action(async ({ json }: { json?: boolean }) => {
      const { ok, findings } = await doctor();
      const rows = findings.map((finding) => [
        finding.ok ? 'ok' : 'FAILED',
        finding.song,
        finding.step,
        finding.detail,
      ]);
      const verdict = ok
        ? 'Every step gave its expected result.'
        : 'This copy of Reharm is broken. Install it again, or run npm run build.';
      if (json) printJson({ ok, findings });
      else print(`${table(rows)}\n\n${verdict}`);
      process.exitCode = ok ? EXIT.done : EXIT.blocked;
    });
}
