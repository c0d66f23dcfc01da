import type { CheckRequest } from '../../src/check/request.js';
import type { Score } from '../../src/score/ir.js';

/** One check of a score that is known to be right, or known to be wrong. */
export interface Trial {
  readonly kind: string;
  /** What `--song` matches, for example "kits/1-036-disco". */
  readonly song: string;
  /** The take, and what was changed. */
  readonly detail: string;
  readonly score: Score;
  /** Called only when the trial is run, since it may have to render. */
  readonly audio: () => string[];
  /** Also called late, since a song's place in an album takes measuring. */
  readonly options?: () => Omit<CheckRequest, 'score' | 'audio'>;
  /** The same score on the unchanged audio, where the verdict should stay the same. */
  readonly plain?: Trial;
}
