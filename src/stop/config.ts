// The `stop` section of reharm.yaml.
import { join } from 'node:path';
import { InputError } from '../errors.js';
import { type Fields, fieldsOf, isFields, readText } from '../hosts/read.js';

export const DEFAULT_TIMEOUT_SECONDS = 60;
/** Gates run side by side, and the installed hook's own time-out is a little above this. */
export const MAX_TIMEOUT_SECONDS = 600;

export interface ConfiguredGate {
  readonly name: string;
  readonly command: string;
  readonly timeoutSeconds: number;
}

export interface StopConfig {
  readonly gates: readonly ConfiguredGate[];
  /** Whether a statement of completion must cite evidence. */
  readonly claims: boolean;
}

export const DEFAULT_CONFIG: StopConfig = { gates: [], claims: true };

export const configFile = (project: string): string => join(project, 'reharm.yaml');

/** A misspelt key would silently drop a gate, so none is let through. */
function withKeys(value: unknown, place: string, keys: readonly string[]): Fields {
  if (!isFields(value)) throw new InputError(`${place} must be a mapping of ${keys.join(', ')}.`);
  const stray = Object.keys(value).find((key) => !keys.includes(key));
  if (stray) throw new InputError(`${place} has no key "${stray}". Its keys are ${keys.join(', ')}.`);
  return value;
}

function parseGate(value: unknown, place: string): ConfiguredGate {
  const fields = withKeys(value, place, ['name', 'command', 'timeout']);
  const { name, timeout = DEFAULT_TIMEOUT_SECONDS } = fields;
  // YAML reads the commands `true` and `false` as booleans.
  const command = typeof fields.command === 'boolean' ? `${fields.command}` : fields.command;
  if (typeof command !== 'string' || !command.trim()) throw new InputError(`${place} needs a command, as text.`);
  if (typeof timeout !== 'number' || !(timeout > 0)) throw new InputError(`${place}: timeout must be seconds above 0.`);
  return { name: `${name ?? command.slice(0, 40)}`, command, timeoutSeconds: Math.min(timeout, MAX_TIMEOUT_SECONDS) };
}

export async function readStopConfig(project: string): Promise<StopConfig> {
  const file = configFile(project);
  const text = readText(file);
  // Loading the parser would be the larger part of a stop with nothing to check.
  if (!text || !/stop|gates/i.test(text.replace(/^\s*#.*/gm, ''))) return DEFAULT_CONFIG;
  const document = (await import('yaml')).parseDocument(text);
  const [error] = document.errors;
  if (error) throw new InputError(`${file}: not valid YAML (${error.message.split('\n')[0].replace(/:$/, '')}).`);
  const { stop, gates: misplaced } = fieldsOf(document.toJS());
  if (misplaced) throw new InputError(`${file}: "gates" belongs under "stop".`);
  const { gates, claims = true } = withKeys(stop ?? {}, `${file}: stop`, ['gates', 'claims']);
  if (typeof claims !== 'boolean') throw new InputError(`${file}: stop.claims must be true or false.`);
  if (gates != null && !Array.isArray(gates)) throw new InputError(`${file}: stop.gates must be a list.`);
  return {
    claims,
    gates: (gates ?? []).map((gate: unknown, i: number) => parseGate(gate, `${file}: stop gate ${i + 1}`)),
  };
}
