// The commands around the hook. The hook itself does not come this way: see main.ts.
import { type Command, Option } from 'commander';
import { HOST_NAMES, HOSTS, withTilde } from '../hosts/folders.js';
import { gateLine } from '../hosts/refusal.js';
import { type Installation, type InstallOptions, installHook, uninstallHook } from '../stop/install.js';
import { type SessionStatus, type StopStatus, stopStatus } from '../stop/status.js';
import { NO_AUTHORITY, SWITCH } from '../stop/wording.js';
import { print, printJson } from './output.js';

type Json = { readonly json?: boolean };

const SESSIONS_SHOWN = 5;

function installationText(installation: Installation, installing: boolean, dryRun = false): string {
  const { host, moved, left, changed, backup, switchedOff } = installation;
  const [doing, moving] = installing
    ? [dryRun ? 'would install `reharm stop` in' : 'installed `reharm stop` in', dryRun ? 'would take' : 'took']
    : [
        dryRun ? 'would remove `reharm stop` from' : 'removed `reharm stop` from',
        dryRun ? 'would put back' : 'put back',
      ];
  const unchanged = installing ? 'already installed' : 'nothing to remove';
  return [
    `${HOST_NAMES[host]}: ${changed.length ? `${doing} ${changed.map(withTilde).join(', ')}` : unchanged}`,
    ...moved.map(({ hook }) => `  ${moving}: ${hook}`),
    ...left.map(
      ({ hook, file, reason }) => `  cannot ${installing ? 'take' : 'remove'}: ${hook} (${withTilde(file)}): ${reason}`,
    ),
    installing && left.length > 0 && '  Those stay with the host, outside the budget.',
    switchedOff && `  The hook will not run while ${switchedOff}.`,
    installing &&
      host === 'codex' &&
      changed.length > 0 &&
      '  Codex runs a new hook only once you have trusted it, in /hooks.',
    backup && `  Backup: ${withTilde(backup)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function sessionText({ session, updated, used, cap, ended, outcome, unresolved, report }: SessionStatus): string {
  const budget = `${used} of ${cap} refusals used${ended ? ', and no more until your next prompt' : ''}`;
  const last = { passed: 'passed every gate', refused: 'was refused', released: 'was let through, NOT verified' }[
    outcome
  ];
  return [
    `Session ${session}: ${budget}. The last stop on record, at ${updated}, ${last}.`,
    ...(report && outcome !== 'refused' ? [report.split('\n', 1)[0]] : []),
    ...unresolved.flatMap(({ gate, conditions }) => conditions.map((text) => gateLine(gate, text))),
  ].join('\n');
}

function statusText({ installed, switchedOff, cap, sessions }: StopStatus, all = false): string {
  const places = installed.map(
    ({ host, file, inactive }) =>
      `Installed for ${HOST_NAMES[host]} in ${withTilde(file)}${inactive ? `, but ${inactive}` : ''}.`,
  );
  const shown = all ? sessions : sessions.slice(0, SESSIONS_SHOWN);
  return [
    places.join('\n') || 'Not installed. Run `reharm stop install`.',
    ...(shown.length ? shown.map(sessionText) : [`No stop has been refused here. Each session has ${cap} refusals.`]),
    ...(shown.length < sessions.length ? [`${sessions.length - shown.length} older sessions are shown by --all.`] : []),
    `${switchedOff ? 'REHARM_STOP=off has turned the hook off.' : SWITCH}\n${NO_AUTHORITY}`,
  ].join('\n\n');
}

function defineChange(command: Command, change: typeof installHook): void {
  command
    .addOption(
      new Option('--host <name>', 'only this host (default: Claude Code, and Codex if it is there)').choices(HOSTS),
    )
    .option('--dry-run', 'show what would change, and write nothing')
    .option('--json', 'print the changes as JSON')
    .addHelpText('after', `\nExample:\n  reharm stop ${command.name()} --dry-run`)
    .action(async (options: InstallOptions & Json) => {
      const hosts = await change(options);
      if (options.json) printJson({ dryRun: Boolean(options.dryRun), hosts });
      else print(hosts.map((host) => installationText(host, change === installHook, options.dryRun)).join('\n\n'));
    });
}

export function define(command: Command): void {
  command.addHelpText(
    'after',
    `\nWith no subcommand it is the hook: it reads the host's JSON on stdin, and always exits 0.\n${SWITCH}\n\nExample:\n  reharm stop install --dry-run`,
  );
  defineChange(
    command.command('install').description('Install the hook, and take your Stop hooks into its chain'),
    installHook,
  );
  defineChange(
    command.command('uninstall').description('Remove the hook, and put your Stop hooks back'),
    uninstallHook,
  );
  command
    .command('status')
    .description("Show the budget and the unresolved gates of this project's sessions")
    .option('--session <id>', 'show one agent session')
    .option('--all', 'show every session, of any project')
    .option('--json', 'print the status as JSON')
    .addHelpText('after', '\nExample:\n  reharm stop status')
    .action((options: { session?: string; all?: boolean } & Json) => {
      const status = stopStatus(options);
      if (options.json) printJson(status);
      else print(statusText(status, options.all));
    });
}
