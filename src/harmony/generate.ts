// Candidates: for each idea, the gentlest reharmonisation that is distinct from the original and from the others.

import { InputError } from '../errors.js';
import type { Passage, Score } from '../score/ir.js';
import { readScore } from '../score/read.js';
import { hundredths, sum, sumOf } from '../stats.js';
import { arrange } from './arrange.js';
import { anchorsOf } from './cadences.js';
import { type Choice, isOriginal } from './choices.js';
import {
  changedShare,
  DISTINCT_SHARE,
  differs,
  type Harmonisation,
  inPassage,
  shareApart,
  spanOfPassage,
} from './difference.js';
import { accompanimentOf, mapScore, type Parts, partsOf, type SongMap } from './map.js';
import type { RoleChoice } from './roles.js';
import { type Lattice, latticeOf, type Node, search } from './search.js';
import { slotsOf } from './slots.js';
import { STYLES, type Style, styleNamed, tasteOf } from './styles.js';

export interface GenerateOptions extends RoleChoice {
  /** By default 3. */
  readonly count?: number;
  /** By default each candidate has another style. */
  readonly style?: string;
  readonly bars?: Passage;
  readonly seed?: number;
}

export interface Candidate {
  readonly style: string;
  readonly idea: string;
  /** The share of the melody's notes that lie over new harmony. */
  readonly changed: number;
  readonly score: Score;
}

export interface Generated {
  readonly original: SongMap;
  readonly candidates: Candidate[];
  /** Why there are fewer candidates than were asked for. Empty when there are not. */
  readonly shortfall: string[];
}

const MOST_CANDIDATES = 12;
const MOST_BARS = 4000;
/** Rewards for new harmony, tried in turn. Past the last, chords would be chosen for being new and not for fitting. */
const PUSHES = [0, 0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.95, 1.1, 1.3, 1.6, 2, 2.5, 3];
/** A candidate aims a little past the least that counts as distinct. */
const FRESH_SHARE = { aimed: 0.3, least: DISTINCT_SHARE };
/** People leave the key for up to about a third of a tune. New chromatic chords are held back past this share. */
const MOST_CHROMATIC_SHARE = 0.24;
/** A style's own chords must lie under this share of the melody's notes, or it is another style in disguise. */
const OWN_SHARE = { aimed: 0.11, least: 0.04 };
/** How far the seed may sway the choice between chords that fit about as well. */
const WHIM = 0.2;

interface Job {
  readonly song: SongMap;
  readonly parts: Parts;
  readonly lattice: Lattice;
  /** For each node, how many of the melody's notes start in it. */
  readonly notesIn: readonly number[];
  readonly passage: Passage | undefined;
}

interface Found extends Harmonisation {
  readonly candidate: Candidate;
  /** By node. */
  readonly picks: readonly Choice[];
}

/** A repeatable number from 0 to 1 for each list of integers. */
function whim(...integers: number[]): number {
  const mixed = integers.reduce((hash, integer) => {
    const product = Math.imul(hash ^ integer, 0x9e3779b1);
    return Math.imul(product ^ (product >>> 15), 0x85ebca6b) >>> 1;
  }, 1);
  return (mixed >>> 7) / 2 ** 24;
}

interface Pushes {
  /** Towards any new chord, towards the style's own, and away from each earlier candidate. */
  fresh: number;
  own: number;
  /** Against chromatic chords. */
  restraint: number;
  readonly rivals: number[];
}

const isOwn = (style: Style, choice: Choice): boolean => style.devices.some((device) => device === choice.device);

const isChromatic = (choice: Choice): boolean => !isOriginal(choice) && choice.device !== 'diatonic';

function pick(
  { lattice, notesIn }: Job,
  style: Style,
  rivals: readonly Found[],
  pushes: Pushes,
  seed: number,
): Choice[] {
  const allowed = new Set<string>(['kept', 'eased', 'diatonic', ...style.devices, ...style.helpers]);
  const notesPerUnit =
    sum(notesIn) / sumOf(lattice.slots, (slot) => (slot.open && slot.melody.length ? slot.units : 0));
  const unitsIn = lattice.nodes.map((node) => sumOf(node.slots, (slot) => slot.units));
  return search(lattice, (choice: Choice, node: Node) => {
    if (!allowed.has(choice.device)) return Infinity;
    const units = unitsIn[node.index];
    const stake = 0.6 * units + (0.4 * notesIn[node.index]) / notesPerUnit;
    const reward =
      (choice.fresh ? PUSHES[pushes.fresh] : 0) -
      (isChromatic(choice) ? PUSHES[pushes.restraint] : 0) +
      (isOwn(style, choice) ? PUSHES[pushes.own] * (choice.fresh ? 1 : 0.5) : 0) +
      sumOf(rivals, ({ picks }, i) => (differs(picks[node.index], choice) ? PUSHES[pushes.rivals[i]] : 0));
    const taste =
      tasteOf(style, choice) + (choice.fresh ? WHIM * whim(seed, rivals.length, node.index, choice.root) : 0);
    return choice.cost + units * taste - stake * reward;
  });
}

function realise(
  job: Job,
  style: Style,
  choices: readonly Choice[],
  picks: readonly Choice[],
  rivals: readonly Found[],
): Found | undefined {
  const { song, parts, passage } = job;
  const score = arrange(song, parts, job.lattice.slots, choices, passage);
  const mine = { chords: score.chords, accompaniment: accompanimentOf(partsOf(score, score.roles ?? {})) };
  const changed = changedShare(
    { chords: song.chords, accompaniment: accompanimentOf(parts) },
    mine,
    parts.melody,
    passage,
  );
  const distinct =
    changed >= DISTINCT_SHARE &&
    rivals.every((rival) => shareApart(rival, mine, parts.melody, passage) >= DISTINCT_SHARE);
  return distinct
    ? { ...mine, picks, candidate: { style: style.name, idea: style.idea, changed: hundredths(changed), score } }
    : undefined;
}

/** Raises each reward that has not yet done its work, until the candidate is distinct or the rewards run out. */
function findCandidate(job: Job, style: Style, rivals: readonly Found[], seed: number): Found | undefined {
  const { lattice, notesIn, parts, passage } = job;
  const total = parts.melody.filter((note) => inPassage(note.bar, passage)).length;
  const pushes: Pushes = { fresh: 0, own: 0, restraint: 0, rivals: rivals.map(() => 0) };
  const last = PUSHES.length - 1;
  // The aims are worth only the gentler half of the rewards; past those, the least will do.
  const needed = ({ aimed, least }: typeof OWN_SHARE, push: number): number => (push < last / 2 ? aimed : least);
  for (;;) {
    const choices = pick(job, style, rivals, pushes, seed);
    const picks: Choice[] = [];
    for (const [i, node] of lattice.path.entries()) picks[node.index] = choices[i];
    const share = (test: (choice: Choice, node: number) => boolean): number =>
      sumOf(picks, (choice, node) => (test(choice, node) ? notesIn[node] : 0)) / total;
    const lacksFresh = share((choice) => choice.fresh) < needed(FRESH_SHARE, pushes.fresh);
    const lacksOwn =
      style.devices.length > 0 && share((choice) => isOwn(style, choice)) < needed(OWN_SHARE, pushes.own);
    const tooLike = rivals.findIndex(
      (rival) => share((choice, node) => differs(choice, rival.picks[node])) < DISTINCT_SHARE,
    );
    if (share(isChromatic) > MOST_CHROMATIC_SHARE && pushes.restraint < last / 2) {
      pushes.restraint++;
    } else if (lacksOwn) {
      if (++pushes.own > last) return undefined;
    } else if (!lacksFresh && tooLike >= 0) {
      if (++pushes.rivals[tooLike] > last) return undefined;
    } else {
      const found = lacksFresh ? undefined : realise(job, style, choices, picks, rivals);
      if (found || ++pushes.fresh > last) return found;
    }
  }
}

function jobOf(song: SongMap, passage: Passage | undefined): Job | undefined {
  const parts = partsOf(song, song.roles);
  const slots = slotsOf(song, parts, passage);
  if (!slots.some((slot) => slot.open && slot.melody.length)) return undefined;
  const lattice = latticeOf(slots, anchorsOf(slots, parts.melody));
  const notesIn = lattice.nodes.map((node) =>
    sumOf(node.slots, (slot) =>
      slot.open ? slot.melody.filter((note) => note.quarter > slot.quarter - 0.002).length : 0,
    ),
  );
  return { song, parts, lattice, notesIn, passage };
}

/** `file` is for error messages. */
export function generateFrom(score: Score, options: GenerateOptions = {}, file = 'the score'): Generated {
  const { count = 3, seed = 1, bars } = options;
  if (!Number.isInteger(count) || count < 1 || count > MOST_CANDIDATES) {
    throw new InputError(`The count must be a whole number from 1 to ${MOST_CANDIDATES}.`);
  }
  if (score.bars.length > MOST_BARS)
    throw new InputError(`${file}: it has more than ${MOST_BARS} bars, which is the limit for generate.`);
  const waiting = options.style === undefined ? [...STYLES] : [styleNamed(options.style)];
  spanOfPassage(score.bars, bars, file);
  const original = mapScore(score, options, file);
  if (original.missing.length) return { original, candidates: [], shortfall: original.missing };
  const job = jobOf(original, bars && bars.last - bars.first + 1 < score.bars.length ? bars : undefined);
  if (!job) return { original, candidates: [], shortfall: ['These bars hold no melody with harmony beneath it.'] };

  const found: Found[] = [];
  for (let style = waiting.shift(); style && found.length < count; style = waiting.shift()) {
    const next = findCandidate(job, style, found, seed);
    if (!next) continue;
    found.push(next);
    waiting.push(style);
  }
  const shortfall = `Found ${found.length} of the ${count} candidates asked for: no other fits the melody and bass, keeps the cadences, and differs under a quarter of the melody's notes.`;
  return {
    original,
    candidates: found.map(({ candidate }) => candidate),
    shortfall: found.length < count ? [shortfall] : [],
  };
}

export async function generate(scorePath: string, options: GenerateOptions = {}): Promise<Generated> {
  return generateFrom(await readScore(scorePath), options, scorePath);
}
