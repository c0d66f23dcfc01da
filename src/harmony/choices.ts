// The chords that may stand in a slot, and in all of its repeats.

import { sumOf } from '../stats.js';
import type { Anchor } from './cadences.js';
import { differs } from './difference.js';
import { bassCost, clashesIn, crossRelationCost, melodyCost } from './fit.js';
import { sonority } from './names.js';
import type { Slot } from './slots.js';
import { countTones, pitchClass, type Sonority, sonorityOf, type Tones, thirdOf } from './tones.js';
import { type Device, type Entry, vocabularyOf } from './vocabulary.js';

export interface Choice extends Sonority {
  /** What a new bass line plays. Over the song's own bass it is the root, and means nothing. */
  readonly bass: number;
  /** "kept" is the original chord, and "eased" is that chord changed just enough to clear the melody. */
  readonly device: Device | 'kept' | 'eased';
  /** Roots that may follow, the most natural first. */
  readonly leadsTo: readonly number[];
  /** Whether it has to go to one of those. */
  readonly bound: boolean;
  /** Whether it is held over from the slot before. Always false on a downbeat, where a chord is struck again. */
  readonly held: boolean;
  /** Whether it counts as new harmony. */
  readonly fresh: boolean;
  /** How ill it fits, summed over the repeats. */
  readonly cost: number;
}

/** Whether it is the song's own chord, as it was or eased. */
export const isOriginal = ({ device }: Pick<Choice, 'device'>): boolean => device === 'kept' || device === 'eased';

/** A slot with its repeats, which all get one chord. */
export interface Place {
  readonly slots: readonly Slot[];
  readonly anchors: readonly Anchor[];
}

type Plain = Omit<Choice, 'held' | 'fresh' | 'cost'> & { readonly rarity: number };

/** Choices that fit worse than the best by this much for each repeat are not worth searching. */
const BEAM = 3;
/** By the number of notes shared with the original: a substitute keeps its function through them. */
const ESTRANGEMENT = [0.35, 0.2, 0, 0];
/** From the original's function to the new chord's. Rest where there was tension, or the reverse, unhinges a phrase. */
const CHANGE_OF_FUNCTION = {
  tonic: { tonic: 0, subdominant: 0.2, dominant: 0.7, backdoor: 0.35 },
  subdominant: { tonic: 0.45, subdominant: 0, dominant: 0.6, backdoor: 0.1 },
  dominant: { tonic: 0.55, subdominant: 0.1, dominant: 0, backdoor: 0 },
  backdoor: { tonic: 0.4, subdominant: 0.1, dominant: 0, backdoor: 0 },
} as const;
/** Other things being equal, the original stays. */
const NEEDLESS_CHANGE = 0.15;

function fromEntry({ degree, quality, inversion, device, leadsTo, rarity }: Entry, slot: Slot): Plain {
  const chord = sonority(slot.key.tonic + degree, quality);
  const inScale = (chord.tones & ~slot.scale) === 0;
  const modal = device === 'diatonic' || device === 'mixture';
  return {
    ...chord,
    bass: pitchClass(chord.root + inversion),
    device: modal ? (inScale ? 'diatonic' : 'mixture') : device,
    leadsTo: leadsTo.map((next) => pitchClass(slot.key.tonic + next)),
    bound: !(modal && inScale),
    rarity:
      rarity +
      (inversion ? 0.15 : 0) +
      (countTones(chord.tones) > 4 || /[b#]5$/.test(quality.replace('m7b5', '')) ? 0.2 : 0),
  };
}

/** The original chord goes where the nearest chord of the vocabulary goes. */
function keptIn(slot: Slot, vocabulary: readonly Plain[]): Plain {
  const chord = sonorityOf(slot.original);
  const onRoot = vocabulary.filter((each) => each.root === chord.root && thirdOf(each) === thirdOf(chord));
  const like = onRoot.find((each) => each.tones === chord.tones) ?? onRoot[0];
  const bass = slot.ownBass ? chord.root : (slot.original.bass ?? chord.root);
  const bound = (chord.tones & ~slot.scale) !== 0;
  return { ...chord, bass, device: 'kept', leadsTo: like?.leadsTo ?? [pitchClass(chord.root + 5)], bound, rarity: 0 };
}

/** Ways to keep the original's root where it clashes: suspend its third, or take the melody's note into it. */
function easedFrom(kept: Plain, clashes: (chord: Plain) => Tones): Plain[] {
  let widened: Plain = { ...kept, device: 'eased', rarity: 1.5 };
  for (let more = clashes(widened); more; more = clashes(widened))
    widened = { ...widened, tones: widened.tones | more };
  if (widened.tones === kept.tones) return [];
  const suspensions = (['sus4', 'sus2'] as const).map((quality) => ({
    ...widened,
    ...sonority(kept.root, quality),
    bass: kept.root,
    rarity: quality === 'sus4' ? 0.2 : 0.6,
  }));
  return [widened, ...suspensions];
}

function keeps(anchor: Anchor, chord: Plain, kept: Plain, slot: Slot): boolean {
  if (isOriginal(chord)) return true;
  const sameChord = chord.root === kept.root && thirdOf(chord) === thirdOf(kept) && chord.bass === kept.bass;
  if (anchor === 'arrival') return sameChord && chord.device === 'diatonic';
  if (kept.root !== pitchClass(slot.key.tonic + 7)) return chord.root === kept.root;
  const suspended = chord.root === kept.root && thirdOf(chord) === 0;
  return sameChord || suspended || (chord.device === 'tritone' && chord.root === pitchClass(kept.root + 6));
}

type HarmonicFunction = keyof typeof CHANGE_OF_FUNCTION;

function functionOf(chord: Sonority, { tonic, mode }: Slot['key']): HarmonicFunction {
  const degree = pitchClass(chord.root - tonic);
  if (degree === 7 || degree === 11) return 'dominant';
  if (degree === 10) return 'backdoor';
  return [0, 3, 4].includes(degree) || (degree === 9 && mode === 'major') ? 'tonic' : 'subdominant';
}

function costIn(slot: Slot, chord: Plain, kept: Plain): number {
  const fit = melodyCost(slot, chord) + chord.rarity * Math.max(0.5, slot.units);
  // The composer's own chord has earned some trust, and stands on the composer's own bass.
  if (isOriginal(chord)) return 0.6 * fit;
  // A suspension and a tritone substitute are only heard as such over their own bass.
  const needsRoot = thirdOf(chord) === 0 || chord.device === 'tritone';
  if (needsRoot && slot.bass !== undefined && pitchClass(slot.bass - chord.root) % 6 !== 0) return Infinity;
  const shared = Math.min(3, countTones(chord.tones & kept.tones));
  const [was, is] = [kept, chord].map((each) => functionOf(each, slot.key));
  const leadsOn = chord.device !== 'diatonic' && chord.device !== 'mixture';
  const losesLeadingTone =
    was === 'dominant' && chord.root === kept.root && thirdOf(chord) === 3 && thirdOf(kept) === 4;
  const newFunction = leadsOn ? 0.15 : CHANGE_OF_FUNCTION[was][losesLeadingTone ? 'tonic' : is];
  // Later in the bar, a chord of another function only leads to the next bar.
  const departure = (ESTRANGEMENT[shared] + newFunction) * (slot.accent === 'downbeat' ? 1.3 : 0.7);
  // A diminished chord passes: it belongs at the end of a bar.
  const lingers = chord.device === 'diminished' && slot.accent === 'downbeat' ? 0.5 : 0;
  return (
    fit + lingers + crossRelationCost(slot, chord) + bassCost(slot, chord) + slot.units * (NEEDLESS_CHANGE + departure)
  );
}

/** Never empty: the original chord, eased if need be, is always among them. */
export function choicesFor({ slots, anchors }: Place): Choice[] {
  const [slot] = slots;
  const entries = vocabularyOf(slot.key.mode).filter((entry) => !slot.ownBass || entry.inversion === 0);
  const vocabulary = entries.map((entry) => fromEntry(entry, slot));
  const kept = keptIn(slot, vocabulary);
  const states = slot.accent === 'downbeat' ? [false] : [false, true];
  if (!slot.open) return states.map((held) => ({ ...kept, held, fresh: false, cost: 0 }));

  const clashes = (chord: Plain, struck = true): Tones =>
    slots.reduce((all, each) => all | clashesIn(each, chord, struck, each.ownBass ? undefined : chord.bass), 0);
  const others = vocabulary.filter(
    (chord) => chord.root !== kept.root || chord.tones !== kept.tones || chord.bass !== kept.bass,
  );
  const choices = [kept, ...easedFrom(kept, clashes), ...others]
    .filter((chord) => anchors.every((anchor) => keeps(anchor, chord, kept, slot)))
    .flatMap((chord) => {
      const cost = sumOf(slots, (each) => costIn(each, chord, kept));
      const allowed = cost === Infinity ? [] : states.filter((held) => !clashes(chord, !held));
      return allowed.map((held) => ({ ...chord, held, fresh: differs(chord, kept), cost }));
    });
  const limit = Math.min(...choices.map(({ cost }) => cost)) + BEAM * slots.length;
  return choices.filter((choice) => choice.cost <= limit || isOriginal(choice));
}
