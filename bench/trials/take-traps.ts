// Wrong scores for a seeded sample of every set's takes. None may be supported.
import { pick } from '../../scripts/synth/random.js';
import { shuffled } from '../../src/random.js';
import type { Note, Score } from '../../src/score/ir.js';
import { count, shareOf, sumOf } from '../../src/stats.js';
import { edited, inPart, raised, relabelled, withBarTimes } from './faults.js';
import {
  audiblyResized,
  FEWEST_IN_BAR,
  inLead,
  inPitched,
  notesOf,
  repitched,
  resized,
  restruck,
  tied,
  withBarRaised,
  withBarWrong,
  withDrumMoved,
  withHatsOnKicks,
  withLateStrokes,
  withMutedStrokes,
  withoutBackbeat,
  withoutCymbalsOn,
  withPedalOnSnares,
  withPitchDoubled,
  withPitchWrong,
  withTenthWrong,
  wrongShare,
} from './note-faults.js';
import { drawn, isFromSongs, othersLike, randomFor, type Sampling, type Take, unchangedTrial } from './takes.js';
import type { Trial } from './trial.js';

const MOST_PER_SET = 5;
/** The most that a supported record may dispute. */
const ALLOWED_SHARE = 0.04;
/** Twice that, for faults that annotators make too. */
const CLEAR_SHARE = 0.08;

interface Trap {
  readonly score: Score;
  readonly detail?: string;
  readonly files?: readonly string[];
}

/** Undefined where the fault does not apply to the take, or leaves its score nearly right. */
type Fault = (take: Take, random: () => number, all: readonly Take[]) => Trap | undefined;

const ifWrongBy = (share: number, right: Score, score: Score, detail?: string): Trap | undefined =>
  wrongShare(right, score) > share ? { score, detail } : undefined;

const pitchedParts = ({ tracks }: Score): number[] => tracks.flatMap(({ kind }, i) => (kind === 'pitched' ? i : []));

const marked =
  (mark: 'glide' | 'roll'): Fault =>
  ({ score }, random) => {
    // One pitch-wheel message can mark a whole track.
    const everywhere = random() < 0.5;
    const wrong = inPitched(score, (notes) =>
      repitched(everywhere ? notes.map((note) => ({ ...note, [mark]: true })) : notes, 0.15, random, { [mark]: true }),
    );
    return ifWrongBy(0.1, score, wrong, everywhere ? 'all notes marked' : 'wrong notes marked');
  };

const lengthsTimes =
  (factor: number, isClipped = false): Fault =>
  ({ score }) => {
    const changed = sumOf(pitchedParts(score), (part) => audiblyResized(score.tracks[part].notes, factor));
    if (changed <= CLEAR_SHARE * notesOf(score).length) return undefined;
    const scaled = (notes: readonly Note[]): Note[] =>
      notes.map((note) => ({ ...note, quarters: factor * note.quarters }));
    return { score: inPitched(score, (notes) => (isClipped ? resized(notes, factor) : scaled(notes))) };
  };

const drumsAs =
  (to: Record<number, number>, share: number = ALLOWED_SHARE): Fault =>
  ({ score }) =>
    ifWrongBy(share, score, relabelled(score, to));

const pitchedAs =
  (edit: (notes: readonly Note[]) => Note[], share: number = CLEAR_SHARE): Fault =>
  ({ score }) =>
    ifWrongBy(share, score, inPitched(score, edit));

const kitAs =
  (edit: (notes: readonly Note[]) => Note[], share: number = CLEAR_SHARE): Fault =>
  ({ score }) =>
    ifWrongBy(
      share,
      score,
      edited(score, (notes, track) => (score.tracks[track].kind === 'drums' ? edit(notes) : [...notes])),
    );

const leadAs =
  (edit: (notes: readonly Note[]) => Note[], share: number = ALLOWED_SHARE): Fault =>
  ({ score }) =>
    ifWrongBy(share, score, inLead(score, edit));

const onePitchAs =
  (edit: (notes: readonly Note[], pitch: number) => Note[]): Fault =>
  ({ score }, random) => {
    const pitches = new Set(pitchedParts(score).flatMap((part) => score.tracks[part].notes.map(({ pitch }) => pitch)));
    return shuffled([...pitches], random)
      .map((pitch) =>
        ifWrongBy(
          CLEAR_SHARE,
          score,
          inPitched(score, (notes) => edit(notes, pitch)),
          `pitch ${pitch}`,
        ),
      )
      .find(Boolean);
  };

const emptied =
  (set: Take['set'], amount: number): Fault =>
  (take, random) => {
    if (take.set !== set) return undefined;
    const parts = shuffled(pitchedParts(take.score), random).slice(0, amount);
    const tracks = take.score.tracks.map((track, i) => (parts.includes(i) ? { ...track, notes: [] } : track));
    const wrong = { ...take.score, tracks };
    return ifWrongBy(ALLOWED_SHARE, take.score, wrong, parts.map((part) => take.score.tracks[part].name).join(' and '));
  };

const barTimes =
  (times: number): Fault =>
  ({ score }, random) => {
    const notes = notesOf(score);
    const full = score.bars
      .slice(1, -1)
      .filter(({ number }) => count(notes, ({ bar }) => bar === number) >= FEWEST_IN_BAR);
    if (!full.length) return undefined;
    const { number } = pick(random, full);
    return { score: withBarTimes(score, number, times), detail: `bar ${number}` };
  };

const FOR_EVERY_SET: Record<string, Fault> = {
  'wrong pitches marked glide': marked('glide'),
  'wrong pitches marked roll': marked('roll'),
  'held notes as repeated sixteenths': pitchedAs((notes) => restruck(notes, 0.25)),
  'held notes as repeated eighths': pitchedAs((notes) => restruck(notes, 0.5)),
  'repeated notes tied': pitchedAs(tied),
  'some notes a sixteenth late': pitchedAs(withLateStrokes, 2 * CLEAR_SHARE),
  'one pitch a semitone out throughout': onePitchAs((notes, pitch) => withPitchWrong(notes, pitch, 1)),
  'one pitch an octave high throughout': onePitchAs((notes, pitch) => withPitchWrong(notes, pitch, 12)),
  'one pitch left out throughout': onePitchAs(withPitchWrong),
  'a fifth added to one pitch throughout': onePitchAs((notes, pitch) => withPitchDoubled(notes, pitch, 7)),
  'an octave added to one pitch throughout': onePitchAs((notes, pitch) => withPitchDoubled(notes, pitch, 12)),
  'muted notes added': pitchedAs(withMutedStrokes),
  'plain notes marked roll': ({ score }) => {
    const wrong = inPitched(score, (notes) => notes.map((note) => ({ ...note, roll: note.quarters >= 0.5 })));
    return shareOf(notesOf(wrong), ({ roll }) => roll) > 2 * CLEAR_SHARE ? { score: wrong } : undefined;
  },
  'cymbals left out on the kick': kitAs((notes) => withoutCymbalsOn(notes, 'kick')),
  'cymbals left out on the snare': kitAs((notes) => withoutCymbalsOn(notes, 'snare')),
  'hats added on the kick': kitAs(withHatsOnKicks),
  'a pedal hat added on the snare': kitAs(withPedalOnSnares),
  'open hats a sixteenth late': kitAs((notes) => withDrumMoved(notes, 46, 0.25)),
  'crashes a sixteenth late': kitAs((notes) => withDrumMoved(notes, 49, 0.25)),
  "one bar's backbeat left out": kitAs(withoutBackbeat, 0),
  'ride as hat': drumsAs({ 51: 42, 53: 42, 59: 42 }, CLEAR_SHARE),
  'all lengths halved': lengthsTimes(0.5),
  'all lengths doubled': lengthsTimes(2),
  'all lengths doubled, where there is room': lengthsTimes(2, true),
  "one lane's whole bar wrong": ({ score }, random) => {
    const track = pick(random, score.tracks);
    const wrong = withBarWrong(track, random);
    return (
      wrong && {
        score: inPart(score, score.tracks.indexOf(track), () => wrong.notes),
        detail: `${track.name} bar ${wrong.bar}`,
      }
    );
  },
  'two of four tracks emptied': emptied('chorales', 2),
  'one guitar emptied': emptied('band', 1),
  'both guitars emptied': emptied('band', 2),
  'four bars of the lead guitar left out': leadAs((notes) => notes.filter(({ bar }) => bar < 5 || bar > 8)),
  "the lead guitar's repeated notes tied": leadAs(tied),
  'a bar of the lead guitar an octave up': leadAs((notes) => withBarRaised(notes, 6, 12), 0),
  'ride as crash': drumsAs({ 51: 49, 53: 49, 59: 49 }),
  'hat as cowbell': drumsAs({ 42: 56, 44: 56, 46: 56 }),
  'hat as tambourine': drumsAs({ 42: 54, 44: 54, 46: 54 }),
  'open hats written closed': drumsAs({ 46: 42 }, CLEAR_SHARE),
  'closed hats written open': drumsAs({ 42: 46 }, CLEAR_SHARE),
  'open and closed hats swapped': drumsAs({ 42: 46, 46: 42 }, CLEAR_SHARE),
};

/** `traps.ts` has these for the drums and the chorales. */
const FOR_SONGS: Record<string, Fault> = {
  'another song': (take, random, all) => {
    // Two drum takes may be of the same beat.
    const other = shuffled(othersLike(take, all), random).find(({ score }) => wrongShare(score, take.score) > 0.5);
    return other && { score: take.score, files: other.files, detail: other.song };
  },
  'a tenth of the notes wrong': ({ score }, random) => ifWrongBy(CLEAR_SHARE, score, withTenthWrong(score, random)),
  'a bar missing': barTimes(0),
  'a bar too many': barTimes(2),
  'only the first half of the score': ({ score }) => {
    const bars = score.bars.slice(0, score.bars.length >> 1);
    return ifWrongBy(
      CLEAR_SHARE,
      score,
      edited({ ...score, bars }, (notes) => [...notes]),
    );
  },
  'a part transposed': ({ score, set }, random) => {
    const parts = pitchedParts(score);
    if (!parts.length) return undefined;
    // A vocal line is often written an octave from where it is sung.
    const [part, semitones] = [pick(random, parts), pick(random, set === 'voice' ? [-2, 1, 5] : [-12, -2, 1, 5, 12])];
    return ifWrongBy(
      ALLOWED_SHARE,
      score,
      inPart(score, part, raised(semitones)),
      `${score.tracks[part].name} by ${semitones}`,
    );
  },
};

function trialsOf(faults: Record<string, Fault>, takes: readonly Take[], sampling: Sampling): Trial[] {
  return Object.entries(faults).flatMap(([kind, fault]) =>
    drawn(takes, kind, sampling).flatMap((set) => {
      const trials: Trial[] = [];
      for (const take of set) {
        const trap = fault(take, randomFor(take, kind, sampling.seed), takes);
        if (!trap) continue;
        const { score, files = take.files, detail = '' } = trap;
        trials.push({ ...unchangedTrial({ ...take, score, files }), kind, detail: `${take.name} ${detail}`.trimEnd() });
        if (trials.length === MOST_PER_SET) break;
      }
      return trials;
    }),
  );
}

export function takeTraps(takes: readonly Take[], sampling: Sampling): Trial[] {
  return [...trialsOf(FOR_EVERY_SET, takes, sampling), ...trialsOf(FOR_SONGS, takes.filter(isFromSongs), sampling)];
}
