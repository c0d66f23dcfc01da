// The ideas that set one candidate apart from the next.
import { InputError } from '../errors.js';
import { type Choice, isOriginal } from './choices.js';
import { countTones } from './tones.js';
import type { Device } from './vocabulary.js';

export interface Style {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly idea: string;
  /** The devices that make it what it is. Diatonic chords are open to every style. */
  readonly devices: readonly Device[];
  /** Devices that it may use on the way. */
  readonly helpers: readonly Device[];
  /** What a chord of four or more notes costs beside a triad. */
  readonly seventhCost: number;
}

export const STYLES: readonly Style[] = [
  {
    name: 'diatonic',
    aliases: ['folk', 'pop'],
    idea: 'diatonic substitution',
    devices: [],
    helpers: [],
    seventhCost: 0.12,
  },
  { name: 'mixture', aliases: ['modal'], idea: 'modal mixture', devices: ['mixture'], helpers: [], seventhCost: 0.05 },
  {
    name: 'dominants',
    aliases: ['jazz', 'tritone'],
    idea: 'secondary dominants and tritone substitutes',
    devices: ['secondary', 'tritone'],
    helpers: ['two-five'],
    seventhCost: -0.3,
  },
  {
    name: 'passing',
    aliases: ['gospel'],
    idea: 'passing diminished chords',
    devices: ['diminished'],
    helpers: ['secondary', 'mixture'],
    seventhCost: 0,
  },
];

export function styleNamed(name: string): Style {
  const style = STYLES.find((each) => [each.name, ...each.aliases].includes(name.trim().toLowerCase()));
  if (!style) throw new InputError(`No style "${name}". The styles are ${STYLES.map((each) => each.name).join(', ')}.`);
  return style;
}

/** What a style adds to a chord's cost. It may favour the original's sevenths, but never holds them against it. */
export function tasteOf({ seventhCost }: Style, choice: Choice): number {
  const cost = countTones(choice.tones) > 3 ? seventhCost : 0;
  if (isOriginal(choice)) return Math.min(0, cost);
  // A tritone substitute shares little with the chord that it replaces, and would otherwise hardly ever be chosen.
  return choice.device === 'tritone' ? cost - 0.2 : cost;
}
