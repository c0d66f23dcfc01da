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

export const drumName = (midi: number): string => KIT[midi]?.[0] ?? `drum ${midi}`;
export const drumFamily = (midi: number): DrumFamily => KIT[midi]?.[1] ?? 'percussion';
