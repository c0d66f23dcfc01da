// Moves a host's Stop command hooks into Reharm's chain, and back.
import { existsSync, realpathSync } from 'node:fs';
import { chmod, rm } from 'node:fs/promises';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../errors.js';
import { writeWhole } from '../files.js';
import { backUp } from '../hosts/backup.js';
import { CHAIN_FORMAT, readChainFile, type Taken } from '../hosts/chain-file.js';
import { commandLine, isReharmHook, shellQuoted } from '../hosts/commands.js';
import { agentProject, chainFileIn, chainFiles, HOSTS, type Host, userFolder } from '../hosts/folders.js';
import {
  type Fields,
  fieldsOf,
  isFields,
  isFile,
  isFolder,
  listOf,
  readJson,
  readText,
  textOf,
} from '../hosts/read.js';
import { findStopHooks, type StopHook, stopHandlers, switchedOff } from '../hosts/stop-hooks.js';
import { packagedFile } from '../project.js';
import { MAX_TIMEOUT_SECONDS } from './config.js';

export interface InstallOptions {
  /** The default is Claude Code, and Codex too where its folder exists. */
  readonly host?: Host;
  readonly dryRun?: boolean;
  readonly folder?: string;
}

export interface MovedHook {
  readonly file: string;
  /** Its command, or the start of its prompt. */
  readonly hook: string;
}

export interface Installation {
  readonly host: Host;
  /** Taken into the chain, or put back. */
  readonly moved: readonly MovedHook[];
  readonly left: readonly (MovedHook & { readonly reason: string })[];
  /** The settings files that are changed. */
  readonly changed: readonly string[];
  /** The setting that would keep the hook from running. */
  readonly switchedOff?: string;
  readonly backup?: string;
}

/** In the order of writing, which never leaves a hook in neither file. No value removes the file. */
type Writes = Map<string, Fields | undefined>;
interface Plan extends Installation {
  readonly writes: Writes;
}

const HOOK_TIMEOUT_SECONDS = MAX_TIMEOUT_SECONDS + 60;

/** The same in every file, so that the host runs it once. A PATH that npm set up for one command does not count. */
function reharmHandler(): Fields {
  const launcher = realpathSync(packagedFile('bin/reharm'));
  const lasting = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const onPath = lasting.map((folder) => join(folder, 'reharm')).find(isFile);
  const program = onPath && realpathSync(onPath) === launcher ? ['reharm'] : [process.execPath, launcher];
  return { type: 'command', command: [...program.map(shellQuoted), 'stop'].join(' '), timeout: HOOK_TIMEOUT_SECONDS };
}

function whyLeft({ handler, source, file, inactive }: StopHook): string | undefined {
  if (handler.type !== 'command' || !textOf(handler.command))
    return `it is a hook of type ${handler.type}, with no command to run`;
  if (source === 'managed') return 'an administrator manages it';
  if (source === 'plugin' || source === 'skill') return `it belongs to a ${source}`;
  if (file.endsWith('.toml')) return 'it is in a TOML file; move it to hooks.json first';
  if (handler.async || handler.asyncRewake) return 'it is async, and does not hold up a stop';
  if (handler.shell === 'powershell') return 'it needs PowerShell';
  if (Number(handler.timeout) > MAX_TIMEOUT_SECONDS) return `its time-out is above ${MAX_TIMEOUT_SECONDS} s`;
  return inactive;
}

const described = (file: string, handler: Fields): MovedHook => ({
  file,
  hook: commandLine(handler) || textOf(handler.prompt).replace(/\s+/g, ' ').slice(0, 70) || textOf(handler.type),
});

function stopGroups(file: string): unknown[] | undefined {
  const { hooks = {} } = readJson(file);
  if (isFields(hooks) && (hooks.Stop === undefined || Array.isArray(hooks.Stop))) return hooks.Stop;
  throw new InputError(`${file}: "hooks" must be an object, and its "Stop" a list.`);
}

/** Drops the groups that this empties. */
const without = (groups: readonly unknown[], unwanted: (handler: Fields) => boolean): unknown[] =>
  groups.flatMap((group) => {
    const all = listOf(fieldsOf(group).hooks);
    const hooks = all.filter((handler) => !unwanted(fieldsOf(handler)));
    return hooks.length === all.length ? [group] : hooks.length ? [{ ...fieldsOf(group), hooks }] : [];
  });

function withStopGroups(file: string, Stop: unknown): Fields {
  const settings = readJson(file);
  const hooks = { ...fieldsOf(settings.hooks), Stop };
  return { ...settings, hooks: Object.values(hooks).some((groups) => groups !== undefined) ? hooks : undefined };
}

const among = (handlers: readonly Fields[], handler: Fields): boolean =>
  handlers.some((other) => isDeepStrictEqual(other, handler));
const chainOf = (taken: readonly Taken[]): Fields | undefined =>
  taken.length ? { format: CHAIN_FORMAT, taken } : undefined;

function planInstall(host: Host, project: string): Plan {
  const { settings, hooks } = findStopHooks(host, project);
  const others = hooks.filter(({ handler }) => !isReharmHook(handler));
  const takeable = others.filter((hook) => !whyLeft(hook));
  const userFile = join(userFolder(host), host === 'claude' ? 'settings.json' : 'hooks.json');
  const sources = new Map<string, StopHook['source']>([
    [userFile, 'user'],
    ...takeable.map(({ file, source }) => [file, source] as const),
  ]);
  const [chains, edits]: Writes[] = [new Map(), new Map()];

  for (const [file, source] of sources) {
    const handlers = takeable.filter((hook) => hook.file === file).map(({ handler }) => handler);
    const before = stopGroups(file);
    // The user's own `COMPLETION_GATE_CAP=10 reharm stop` stands.
    const ours =
      stopHandlers({ Stop: before }).find((handler) => isReharmHook(handler) && /^\w+=/.test(commandLine(handler))) ??
      reharmHandler();
    const after = [
      ...without(before ?? [], (handler) => among(handlers, handler) || isReharmHook(handler)),
      { hooks: [ours] },
    ];
    if (handlers.length === 0 && among(stopHandlers({ Stop: before }), ours)) continue;
    // Local settings are kept out of version control, and so must be what is taken from them.
    const local = source === 'local';
    const chainFile = chainFileIn(local ? userFolder(host) : dirname(file));
    const from = local ? file : basename(file);
    const entries = (chains.get(chainFile)?.taken as Taken[] | undefined) ?? readChainFile(chainFile);
    const earlier = entries.find((entry) => entry.from === from);
    const kept = earlier?.handlers.filter((handler) => !among(handlers, handler)) ?? [];
    const exact = earlier || stopHandlers({ Stop: before }).some(isReharmHook) ? {} : { before, after };
    const entry = { from, project: local ? project : undefined, handlers: [...kept, ...handlers], ...exact };
    chains.set(chainFile, chainOf([...entries.filter((other) => other !== earlier), entry]));
    edits.set(file, withStopGroups(file, after));
  }
  return {
    host,
    moved: takeable.map(({ file, handler }) => described(file, handler)),
    left: others.flatMap((hook) => {
      const reason = whyLeft(hook);
      return reason ? [{ ...described(hook.file, hook.handler), reason }] : [];
    }),
    changed: [...edits.keys()],
    switchedOff: switchedOff(settings, 'user'),
    writes: new Map([...chains, ...edits]),
  };
}

function restoredGroups(file: string, taken: Taken | undefined): unknown {
  const now = stopGroups(file) ?? [];
  if (taken?.after && isDeepStrictEqual(now, taken.after)) return taken.before;
  const missing = taken?.handlers.filter((handler) => !among(stopHandlers({ Stop: now }), handler)) ?? [];
  const groups = [...without(now, isReharmHook), ...(missing.length ? [{ hooks: missing }] : [])];
  return groups.length ? groups : undefined;
}

function planUninstall(host: Host, project: string): Plan {
  const chains = chainFiles(host, project).filter(isFile);
  const entries = chains.flatMap((chain) =>
    readChainFile(chain).map((taken) => [resolve(dirname(chain), taken.from), taken] as const),
  );
  // A project that has been deleted is not made again.
  const taken = new Map(entries.filter(([file]) => existsSync(dirname(file))));
  const installed = findStopHooks(host, project).hooks.filter((hook) => isReharmHook(hook.handler));
  const left = installed.flatMap((hook) => {
    const reason = whyLeft({ ...hook, inactive: undefined, handler: { ...hook.handler, timeout: undefined } });
    return reason ? [{ ...described(hook.file, hook.handler), reason }] : [];
  });
  const ours = installed.map(({ file }) => file).filter((file) => !left.some((hook) => hook.file === file));
  const changed = [...new Set([...taken.keys(), ...ours])];
  return {
    host,
    moved: [...taken].flatMap(([file, { handlers }]) => handlers.map((handler) => described(file, handler))),
    left,
    changed,
    writes: new Map([
      ...changed.map((file) => [file, withStopGroups(file, restoredGroups(file, taken.get(file)))] as const),
      ...chains.map((file) => [file, undefined] as const),
    ]),
  };
}

async function carryOut({ writes, ...installation }: Plan): Promise<Installation> {
  const backup = await backUp([...writes.keys()], userFolder(installation.host));
  for (const [file, value] of writes) {
    const indent = /^[ \t]+(?=")/m.exec(readText(file) ?? '')?.[0] ?? 2;
    await (value ? writeWhole(file, `${JSON.stringify(value, null, indent)}\n`) : rm(file));
    // A command may hold a token, and the settings that it came from may be for the user's eyes only.
    if (value?.format === CHAIN_FORMAT) await chmod(file, 0o600);
  }
  return { ...installation, backup };
}

async function change(plan: (host: Host, project: string) => Plan, options: InstallOptions): Promise<Installation[]> {
  const hosts = options.host ? [options.host] : HOSTS.filter((host) => host === 'claude' || isFolder(userFolder(host)));
  const plans = hosts.map((host) => plan(host, agentProject(options.folder ?? process.cwd())));
  if (options.dryRun) return plans.map(({ writes: _, ...installation }) => installation);
  const done: Installation[] = [];
  for (const planned of plans) done.push(await carryOut(planned));
  return done;
}

export const installHook = (options: InstallOptions = {}): Promise<Installation[]> => change(planInstall, options);
export const uninstallHook = (options: InstallOptions = {}): Promise<Installation[]> => change(planUninstall, options);
