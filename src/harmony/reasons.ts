// Why a chord was changed, in a musician's words.

import { bestOf } from '../stats.js';
import { listed } from '../words.js';
import type { Choice } from './choices.js';
import { opensSlot } from './fit.js';
import { sonority, symbolOf, toneName } from './names.js';
import type { Slot } from './slots.js';
import { overlap } from './spans.js';
import { has, listTones, pitchClass, sonorityOf, thirdOf, tonesOf } from './tones.js';
import { MODES } from './vocabulary.js';

const STEP_NAMES = [
  'root',
  'flat 9th',
  '9th',
  '3rd',
  '3rd',
  '4th',
  'flat 5th',
  '5th',
  'sharp 5th',
  '6th',
  '7th',
  'major 7th',
];

function melodyRemark(choice: Choice, slot: Slot): string {
  const note = bestOf(slot.melody, (each) => overlap(each, slot) * (opensSlot(each, slot) ? 2 : 1));
  if (!note || !has(choice.tones, note.pitch)) return '';
  return `; the melody's ${toneName(note.pitch, slot.key)} is its ${STEP_NAMES[pitchClass(note.pitch - choice.root)]}`;
}

function substitution(choice: Choice, slot: Slot, next: string): string {
  const was = sonorityOf(slot.original);
  const shared = listTones(choice.tones & was.tones).map((tone) => toneName(tone, slot.key));
  if (choice.root === was.root && thirdOf(choice) === 0) return 'suspends the third';
  if (choice.root === was.root && thirdOf(choice) === thirdOf(was)) {
    return choice.tones === was.tones ? 'the same chord, on a smoother bass' : 'the same chord, in another colour';
  }
  if (shared.length >= 2) return `diatonic substitute that keeps ${listed(shared)}`;
  return `diatonic chord on the way to ${next}`;
}

function deviceOf(choice: Choice, slot: Slot, next: string): string {
  const { key } = slot;
  switch (choice.device) {
    case 'mixture': {
      const [mode] = Object.entries(MODES).find(([, steps]) => (choice.tones & ~tonesOf(steps, key.tonic)) === 0) ?? [
        'minor',
      ];
      return `borrowed from ${toneName(key.tonic, key)} ${mode}`;
    }
    case 'secondary':
      return `secondary dominant that leads to ${next}`;
    case 'two-five':
      return `prepares ${next}`;
    case 'tritone':
      return `tritone substitute for ${symbolOf(sonority(choice.root + 6, '7'), key)}, sliding down to ${next}`;
    case 'diminished':
      return `passing diminished chord that rises to ${next}`;
    case 'eased':
      return 'clears a semitone clash with the melody';
    default:
      return substitution(choice, slot, next);
  }
}

/** `next` is the symbol of the chord that follows. */
export const reasonFor = (choice: Choice, slot: Slot, next: string): string =>
  deviceOf(choice, slot, next) + melodyRemark(choice, slot);
