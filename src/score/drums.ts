/** What a drummer strikes. Its articulations share it, and the audio often cannot tell those apart. */
export type DrumFamily = 'kick' | 'snare' | 'hat' | 'tom' | 'ride' | 'crash' | 'percussion';

const KIT: Record<number, readonly [name: string, family: DrumFamily]> = {
  35: ['kick 2', 'kick'],
  36: ['kick', 'kick'],
  37: ['side stick', 'snare'],
  38: ['snare', 'snare'],
  39: ['clap', 'percussion'],
  40: ['snare 2', 'snare'],
  41: ['low floor tom', 'tom'],
  42: ['closed hat', 'hat'],
  43: ['high floor tom', 'tom'],
  44: ['pedal hat', 'hat'],
  45: ['low tom', 'tom'],
  46: ['open hat', 'hat'],
  47: ['low-mid tom', 'tom'],
  48: ['high-mid tom', 'tom'],
  49: ['crash', 'crash'],
  50: ['high tom', 'tom'],
  51: ['ride', 'ride'],
  52: ['china', 'crash'],
  53: ['ride bell', 'ride'],
  54: ['tambourine', 'percussion'],
  55: ['splash', 'crash'],
  56: ['cowbell', 'percussion'],
  57: ['crash 2', 'crash'],
  59: ['ride 2', 'ride'],
  69: ['cabasa', 'percussion'],
  70: ['maracas', 'percussion'],
  82: ['shaker', 'percussion'],
};

/** General MIDI's numbers for the drums that code names. */
export const DRUM = {
  kick: 36,
  snare: 38,
  hat: 42,
  floorTom: 43,
  pedalHat: 44,
  lowTom: 45,
  openHat: 46,
  crash: 49,
  ride: 51,
} as const;

/** General MIDI's, counted from 0. */
export const DRUM_CHANNEL = 9;

export const drumName = (midi: number): string => KIT[midi]?.[0] ?? `drum ${midi}`;
export const drumFamily = (midi: number): DrumFamily => KIT[midi]?.[1] ?? 'percussion';

/** Tab editors number further articulations outside General MIDI: 91 is a rim shot, 92 a half-open hat. */
const ARTICULATIONS: readonly (readonly [standard: number, articulations: readonly number[]])[] = [
  [37, [33]],
  [38, [34, 91]],
  [40, [31]],
  [43, [114]],
  [46, [92]],
  [49, [30, 97, 115, 116]],
  [51, [93, 94]],
  [52, [96]],
  [54, [111, 112, 113]],
  [55, [95]],
  [56, [99, 100, 101, 102, 103]],
  [57, [98]],
  [59, [29, 126, 127]],
  [60, [104, 105]],
  [61, [106, 107]],
  [62, [124, 125]],
  [63, [110]],
  [64, [108, 109]],
  [69, [117]],
  [70, [118, 119, 120]],
  [82, [122]],
  [84, [123]],
];
const STANDARD = new Map(ARTICULATIONS.flatMap(([standard, numbers]) => numbers.map((n) => [n, standard])));

/** The General MIDI drum for a drum number of Guitar Pro or Songsterr. */
export const standardDrum = (number: number): number => STANDARD.get(number) ?? number;
