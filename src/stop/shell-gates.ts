// The gates that run as commands: those in reharm.yaml, the hooks that `install` took, and the acceptance gate.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DEFAULT_PATHS } from '../gate/locate.js';
import { takenHandlers } from '../hosts/chain-file.js';
import { commandLine, commandName, scriptsNamed, shellQuoted } from '../hosts/commands.js';
import { isFile, isFolder } from '../hosts/read.js';
import { runCommandGate } from './command-gate.js';
import { type ConfiguredGate, configFile, MAX_TIMEOUT_SECONDS } from './config.js';
import type { StopEvent } from './event.js';
import { failingGate, type Gate, type GateResult, NESTED_MARK } from './gate.js';
import type { Places } from './places.js';

export interface Occasion {
  readonly event: StopEvent;
  readonly places: Places;
}

function shellGate(
  { name, command, timeoutSeconds }: ConfiguredGate,
  file: string,
  folder: string,
  { event, places }: Occasion,
): Gate {
  const env = { CLAUDE_PROJECT_DIR: places.hostProject, ...process.env, [NESTED_MARK]: '1' };
  return {
    name,
    files: [file, ...scriptsNamed(command, folder, env).filter(isFile)],
    run: () => runCommandGate({ command, folder, timeoutSeconds, env, stdin: event.json }),
  };
}

export const configuredGates = (gates: readonly ConfiguredGate[], occasion: Occasion): Gate[] =>
  gates.map((gate) => shellGate(gate, configFile(occasion.places.project), occasion.places.project, occasion));

export function takenGates(occasion: Occasion): Gate[] {
  const { event, places } = occasion;
  const folder = isFolder(event.cwd) ? event.cwd : homedir();
  try {
    // A host runs a command once, however many of its settings name it.
    const byCommand = new Map(
      takenHandlers(event.host, places.hostProject).map((hook) => [commandLine(hook.handler), hook]),
    );
    return [...byCommand].map(([command, { file, handler }]) => {
      const timeoutSeconds = Math.min(Number(handler.timeout) || MAX_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS);
      return shellGate({ name: commandName(command), command, timeoutSeconds }, file, folder, occasion);
    });
  } catch (error) {
    return [failingGate('chain', error)];
  }
}

/** It runs once, though the check of claims may ask for its result too. */
export function acceptanceGate(folder: string, occasion: Occasion): Gate {
  const script = fileURLToPath(new URL('acceptance-process.js', import.meta.url));
  const command = [process.execPath, script].map(shellQuoted).join(' ');
  const gate = shellGate(
    { name: 'acceptance', command, timeoutSeconds: MAX_TIMEOUT_SECONDS },
    script,
    folder,
    occasion,
  );
  const { manifest, inventory, approval } = DEFAULT_PATHS;
  let result: Promise<GateResult> | undefined;
  return {
    name: gate.name,
    files: [manifest, inventory, approval].map((path) => join(folder, path)),
    run: () => {
      result ??= gate
        .run()
        .then((said) => ({ ...said, conditions: said.conditions.flatMap((text) => text.split('\n')) }));
      return result;
    },
  };
}
