/** Why a note can be unclear: the record's word for each cause, and the words for a person. */
export const CAUSE_WORDS = {
  'beyond-audio': 'a place before or after the audio',
  'silent-stem': 'a silent stem',
  dropout: 'a dropout in the audio',
  'other-stem': 'a part that is on another stem',
  'out-of-range': 'a pitch too low or too high to judge',
  'other-sound': 'a sound unlike the written drum',
  'no-treble': 'too little treble for cymbals',
  'no-attack': 'a note with no clear start',
  doubled: 'the same sound written twice',
  soft: 'a soft ghost or grace note',
  technique: 'a bend, slide, roll or mute',
  short: 'a very short note',
  overtone: 'a lower note with an overtone at this pitch',
  repeated: 'the same pitch still ringing',
  masked: 'a louder instrument over it',
  'between-pitches': 'a sound between two pitches',
  faint: 'a faint sound',
} as const;

export type Cause = keyof typeof CAUSE_WORDS;
