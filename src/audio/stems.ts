// Which stem a file is, going by its name and the names of the files that came with it.
import { basename } from 'node:path';
import { foldName, instrumentsIn, isLabel, withoutQualifiers } from './instruments.js';

const KINDS = [
  'mix',
  'metronome',
  'drums',
  'kick',
  'snare',
  'hat',
  'toms',
  'cymbals',
  'ride',
  'crash',
  'other_kit',
  'no_drums',
  'bass',
  'lead',
  'rhythm',
  'guitar',
  'piano',
  'vocals',
  'other',
  'unknown',
] as const;

export type StemKind = (typeof KINDS)[number];

export interface Stem {
  readonly path: string;
  /** An instrument that no separator has a stem for, such as a violin, is `unknown` and is paired by `name`. */
  readonly kind: StemKind;
  /** The file's name, folded, without its number, the song's title or a separator's suffixes. */
  readonly name: string;
}

const EXTENSION = /\.(?=\d*[a-z])[a-z\d]{2,4}$/i;
const COPY_NUMBER = / \(\d+\)$/;
const MOISES_SUFFIX = /(-[A-G][#b♯♭]?[ _](major|minor))?-[\d.]+ ?bpm(-[\d.]+ ?hz)?$/i;
/** Ultimate Vocal Remover writes `Title_(Drums)_model`. */
const MODEL_SUFFIX = /(?<=_\([^()]+\))_[^()]+$/;
const NUMBERING = /^(\d+ )+/;
const SEPARATOR = /[-–—_([]/g;
/** Songs are called this too, so after a title it makes a stem only in a set of them. */
const ALSO_TITLES =
  /^(ride|crash|kicks?|hats?|tom|oh|kit|china|splash|lead|solo|rhythm|others?|voices?|singer|keys|winds?|strings|claps?|shaker)$/;
/** After one of these, an instrument is part of a title: All_About_That_Bass. */
const TITLE_GOES_ON = /(^| )(a|an|the|that|this|my|your|his|her|of|and|n|for|with|to)$/;
/** Two stems can share one of these, or a qualifier: "Bass Drum" and "Bass Guitar". */
const OPENS_A_LABEL = /^(lead|rhythm|bass|)$/;

export function stemsOf(paths: readonly string[]): Stem[] {
  const files = paths.map((path) => basename(path).replace(EXTENSION, '').replace(COPY_NUMBER, ''));
  const title = sharedTitle(files.map(unnumbered));
  const labels = files.map((file) => labelOf(file, title));
  const inSet = labels.some((label) => label !== undefined);
  return paths.map((path, i) => {
    const name = labels[i] ?? withoutTitle(unnumbered(files[i]), title);
    // A Guitar Pro file is named for the part that it writes out, but its backing track is the whole band.
    const isMix = /\.gp$/i.test(path) || (title !== '' && unnumbered(files[i]) === title && inSet);
    if (isMix) return { path, kind: 'mix', name };
    return {
      path,
      kind: labels[i] !== undefined || (inSet && endsInInstrument(name)) ? kindOf(name) : 'unknown',
      name,
    };
  });
}

const unnumbered = (file: string): string => foldName(file).replace(NUMBERING, '');

const withoutTitle = (name: string, title: string): string =>
  title && name.startsWith(`${title} `) ? name.slice(title.length + 1).replace(NUMBERING, '') : name;

/** The longest run of opening words that most of the names share, short of any that name an instrument. */
function sharedTitle(names: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const words of names.map((name) => name.split(' '))) {
    for (let length = 1; length <= words.length; length++) {
      const opening = words.slice(0, length).join(' ');
      counts.set(opening, (counts.get(opening) ?? 0) + 1);
    }
  }
  const shared = [...counts].filter(([, count]) => count >= 2 && count > names.length / 2).map(([opening]) => opening);
  // "Song Guitar 1" and "Song Guitar 2" share "song guitar", but "Free Ride Bass" and "Free Ride Drums" are of that song.
  const isTitle = (opening: string): boolean => {
    if (isLabel(opening)) return false;
    const rests = names.filter((name) => name.startsWith(`${opening} `)).map((name) => withoutTitle(name, opening));
    const last = opening.slice(opening.lastIndexOf(' ') + 1);
    if (!isLabel(last)) return rests.some((rest) => /\p{L}/u.test(rest));
    const fewest = OPENS_A_LABEL.test(withoutQualifiers(last)) ? 3 : 1;
    return rests.length >= fewest && rests.every((rest) => instrumentsIn(rest).length > 0);
  };
  return shared.findLast(isTitle) ?? '';
}

/** The part of a file's name that surely names an instrument. */
function labelOf(file: string, title: string): string | undefined {
  const namesInstrument = (name: string): boolean => isLabel(name) && instrumentsIn(name).length > 0;
  const bare = file.replace(MOISES_SUFFIX, '').replace(MODEL_SUFFIX, '');
  const bySeparator = bare !== file;
  const own = withoutTitle(unnumbered(bare), title);
  if (!bySeparator && namesInstrument(own)) return own;

  const tails = [...bare.matchAll(SEPARATOR)]
    .map(({ 0: separator, index }) => ({ separator, head: bare.slice(0, index), tail: unnumbered(bare.slice(index)) }))
    .filter(({ tail }) => namesInstrument(tail));
  if (bySeparator) {
    const marked = tails.findLast(({ separator }) => separator === '-' || separator === '(');
    return marked?.tail ?? (namesInstrument(own) ? own : undefined);
  }
  const [longest] = tails;
  if (!longest || ALSO_TITLES.test(withoutQualifiers(longest.tail))) return undefined;
  return /[\s_-]$/.test(longest.head) || !TITLE_GOES_ON.test(foldName(longest.head)) ? longest.tail : undefined;
}

/** Among stems, "Geddy's Bass DI" is one too, and "Piano Man" is not. */
function endsInInstrument(name: string): boolean {
  const words = withoutQualifiers(name).split(' ');
  const last = words.pop() ?? '';
  return instrumentsIn(last).length > 0 && !ALSO_TITLES.test(last) && !TITLE_GOES_ON.test(words.join(' '));
}

function kindOf(name: string): StemKind {
  const instruments = instrumentsIn(name);
  const [first] = instruments;
  if (first === 'guitar') return (['lead', 'rhythm'] as const).find((role) => instruments.includes(role)) ?? first;
  if (first === 'keys') return 'piano';
  return KINDS.find((kind) => kind === first) ?? 'unknown';
}
