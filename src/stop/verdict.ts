// Turns what the gates found into the answer to the host. A refusal is given only once it has been paid for and saved.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { sha256, sha256OfFile, writeWhole } from '../files.js';
import { isFile } from '../hosts/read.js';
import { type Budget, capFrom, charged, FULL_BUDGET, isNewPrompt, refilled } from './budget.js';
import type { StopEvent } from './event.js';
import { type Finding, type Gate, messageOf } from './gate.js';
import { type History, readHistory } from './history.js';
import { readSession, SESSION_FORMAT, type Session, type Unresolved, whileLocked } from './session.js';
import { editedText, messagesText, NO_AUTHORITY, type Release, refusalText, releaseText } from './wording.js';

/** The only keys that both hosts accept. */
export interface StopAnswer {
  readonly decision?: 'block';
  readonly reason?: string;
  readonly systemMessage?: string;
  readonly continue?: false;
}

export interface Stop {
  readonly event: StopEvent;
  readonly project: string;
  readonly gates: readonly Gate[];
  readonly findings: readonly Finding[];
}

const GIT_SECONDS = 5;

/** Lets an edit to a tracked file count as a change, though a gate's reason stays word for word the same. */
async function trackedChanges(folder: string): Promise<string[]> {
  const git = (...args: string[]): Promise<string> =>
    new Promise((done) => {
      const options = { cwd: folder, timeout: GIT_SECONDS * 1000, maxBuffer: 1 << 26 };
      execFile('git', ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args], options, (_, stdout) =>
        done(stdout),
      );
    });
  return Promise.all([
    git('rev-parse', 'HEAD^{tree}'),
    git('diff', '--no-ext-diff', '--no-textconv', 'HEAD', '--', '.', ':!queue.jsonl'),
  ]);
}

async function digestsOf(files: readonly string[]): Promise<Record<string, string>> {
  const digestOf = async (file: string): Promise<string> => (isFile(file) ? sha256OfFile(file).catch(() => '') : '');
  return Object.fromEntries(await Promise.all([...new Set(files)].map(async (file) => [file, await digestOf(file)])));
}

const unresolvedOf = ({ findings }: Stop): Unresolved[] =>
  findings.filter(({ conditions }) => conditions.length > 0).map(({ gate, conditions }) => ({ gate, conditions }));

function reportOf(
  stop: Stop,
  cap: number,
  release: Release | undefined,
  edited: readonly string[],
): string | undefined {
  const messages = stop.findings.flatMap(({ gate, message }) => (message ? [{ gate, conditions: [message] }] : []));
  const parts = [
    release && releaseText(unresolvedOf(stop), release, cap),
    edited.length > 0 && editedText(edited),
    (release || edited.length > 0) && NO_AUTHORITY,
    messagesText(messages),
  ];
  return parts.filter(Boolean).join('\n') || undefined;
}

/** A damaged file might have been spent, so it counts as spent until the next prompt. */
function budgetIn(file: string, saved: Session | undefined, { prompt }: History): Budget {
  if (saved || !existsSync(file)) return saved?.budget ?? FULL_BUDGET;
  return { ...FULL_BUDGET, prompts: prompt ? [prompt] : [], ended: 'lost' };
}

async function recordStop(stop: Stop, file: string, cap: number, history: History, found: string): Promise<Session> {
  const saved = readSession(file);
  const before = budgetIn(file, saved, history);
  // What was edited before a person's prompt may well be the person's own doing.
  const watched = isNewPrompt(before, history) ? undefined : saved;
  const guardFiles = stop.gates.flatMap(({ files }) => files);
  const guards = await digestsOf([...guardFiles, ...Object.keys(watched?.guards ?? {})]);
  const edited = Object.entries(watched?.guards ?? {}).flatMap(([path, digest]) =>
    guards[path] === digest ? [] : path,
  );
  const editedGuards = [...new Set([...(watched?.editedGuards ?? []), ...edited])];

  const unresolved = unresolvedOf(stop);
  const passed = unresolved.length === 0;
  const excuse = stop.findings.some(({ halts }) => halts) ? 'halted' : stop.event.awaitsBackground && 'background';
  const current = refilled(before, history);
  const budget = passed ? { ...current, found: undefined } : excuse ? current : charged(current, found, cap);
  const release = passed ? undefined : excuse || budget.ended;
  const outcome = passed ? 'passed' : release ? 'released' : 'refused';
  const session: Session = {
    format: SESSION_FORMAT,
    session: stop.event.session,
    project: stop.project,
    updated: new Date().toISOString(),
    cap,
    budget,
    outcome,
    unresolved,
    guards: passed ? {} : guards,
    editedGuards: passed ? [] : editedGuards,
    report: reportOf(stop, cap, release, outcome === 'refused' ? edited : editedGuards),
  };
  await writeWhole(file, `${JSON.stringify(session, null, 2)}\n`);
  return session;
}

export async function answerStop(stop: Stop, file: string): Promise<StopAnswer> {
  const cap = capFrom(process.env.COMPLETION_GATE_CAP);
  const halt = stop.findings.some(({ halts }) => halts) ? { continue: false as const } : {};
  const unresolved = unresolvedOf(stop);
  try {
    const [history, changes] = await Promise.all([
      readHistory(stop.event.transcript),
      unresolved.length ? trackedChanges(stop.project) : [],
    ]);
    const found = sha256(
      JSON.stringify([changes, stop.findings.map(({ gate, progress, conditions }) => [gate, progress ?? conditions])]),
    );
    const { outcome, budget, report } = await whileLocked(file, () => recordStop(stop, file, cap, history, found));
    if (outcome !== 'refused') return { ...halt, systemMessage: report };
    return { decision: 'block', reason: refusalText(unresolved, budget.used, cap), systemMessage: report };
  } catch (error) {
    return {
      ...halt,
      systemMessage: reportOf(stop, cap, unresolved.length ? { fault: messageOf(error) } : undefined, []),
    };
  }
}
