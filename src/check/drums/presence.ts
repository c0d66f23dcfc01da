// From clues to the probability that a drum was struck: a logistic model, one for written notes and one for the rest.
import { METHOD } from '../method.js';
import { CLUES, type FamilyClues } from './clues.js';

export function presenceOf({ clues }: FamilyClues, event: number, written: boolean): number {
  const weights = written ? METHOD.drums.ifWritten : METHOD.drums.ifUnwritten;
  const logOdds = CLUES.reduce<number>((total, clue) => total + weights[clue] * clues[clue][event], weights.bias);
  return 1 / (1 + Math.exp(-logOdds));
}
