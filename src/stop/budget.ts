// The one budget of refusals that all the gates of an agent session share.
import type { History } from './history.js';

export const DEFAULT_CAP = 25;
export const MAX_UNCHANGED_REFUSALS = 3;
const PROMPTS_REMEMBERED = 200;

/** `lost` is a budget whose saved count could not be read. */
export type Ending = 'spent' | 'unchanged' | 'lost';

export interface Budget {
  readonly used: number;
  /** The person's prompts that have filled it, so that none does so twice. */
  readonly prompts: readonly string[];
  /** A digest of what the last refusal found, and how many in a row found just that. */
  readonly found?: string;
  readonly unchanged: number;
  readonly ended?: Ending;
}

export const FULL_BUDGET: Budget = { used: 0, prompts: [], unchanged: 0 };

/** Anything but a whole number leaves the default, so a slip can neither lift the bound nor switch the hook off. */
export const capFrom = (text: string | undefined): number =>
  /^\s*\d{1,6}\s*$/.test(text ?? '') ? Number(text) : DEFAULT_CAP;

export const isNewPrompt = (budget: Budget, { prompt }: History): boolean =>
  prompt !== undefined && !budget.prompts.includes(prompt);

/** The transcript's own count of refusals is a floor, in case the saved one was deleted. */
export function refilled(budget: Budget, history: History): Budget {
  const prompts = [...budget.prompts, history.prompt ?? ''].slice(-PROMPTS_REMEMBERED);
  const current = isNewPrompt(budget, history) ? { ...FULL_BUDGET, prompts } : budget;
  return { ...current, used: Math.max(current.used, history.refusals) };
}

/** Pays for one more refusal. A budget that comes back `ended` could not, and the agent may stop. */
export function charged(budget: Budget, found: string, cap: number): Budget {
  if (budget.ended) return budget;
  if (budget.used >= cap) return { ...budget, ended: 'spent' };
  const unchanged = found === budget.found ? budget.unchanged : 0;
  if (unchanged >= MAX_UNCHANGED_REFUSALS) return { ...budget, ended: 'unchanged' };
  return { ...budget, used: budget.used + 1, found, unchanged: unchanged + 1 };
}
