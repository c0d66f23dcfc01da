// The Stop hooks that `stop install` took out of a host's settings. `reharm stop` runs them from here.
import { InputError } from '../errors.js';
import { ancestors, chainFiles, type Host } from './folders.js';
import { type Fields, isFields, isFile, readJson } from './read.js';

export const CHAIN_FORMAT = 'reharm-chain/1';

/** What was taken from one settings file. */
export interface Taken {
  /** That file: its name when it is beside the chain file, else its path. */
  readonly from: string;
  /** The one project that these hooks apply to. */
  readonly project?: string;
  readonly handlers: readonly Fields[];
  /** The file's `hooks.Stop` before and after, so that an untouched one can be put back exactly. */
  readonly before?: unknown;
  readonly after?: unknown;
}

export function readChainFile(file: string): Taken[] {
  if (!isFile(file)) return [];
  const { format, taken } = readJson(file);
  const whole = (entry: unknown): boolean =>
    isFields(entry) &&
    typeof entry.from === 'string' &&
    Array.isArray(entry.handlers) &&
    entry.handlers.every(isFields);
  if (format !== CHAIN_FORMAT || !Array.isArray(taken) || !taken.every(whole)) {
    throw new InputError(`${file}: not a ${CHAIN_FORMAT} file. Restore it from reharm-backups, or remove it.`);
  }
  return taken;
}

const appliesTo = (taken: Taken, project: string): boolean =>
  taken.project === undefined || ancestors(project).includes(taken.project);

export const takenHandlers = (host: Host, project: string): { file: string; handler: Fields }[] =>
  chainFiles(host, project).flatMap((file) =>
    readChainFile(file)
      .filter((taken) => appliesTo(taken, project))
      .flatMap(({ handlers }) => handlers.map((handler) => ({ file, handler }))),
  );
