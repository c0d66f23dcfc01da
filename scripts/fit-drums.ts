// Fits the drum judge's two logistic models on faults planted in the corpus's right scores, and prints their weights.
// Each song is also scored by weights that were fitted without it. The corpus's own flawed scores are never used.
import { Matrix, solve } from 'ml-matrix';
import { type DrumTake, playedNotes, type Song, songsOf } from '../bench/trials/corpus.js';
import { withSlips } from '../bench/trials/faults.js';
import { clockOf } from '../src/check/clock/clock.js';
import { locate } from '../src/check/clock/locate.js';
import { refine } from '../src/check/clock/refine.js';
import { CLUES, type FamilyClues, gatherClues } from '../src/check/drums/clues.js';
import { type DrumEvent, eventsOf, has } from '../src/check/drums/events.js';
import { KIT } from '../src/check/drums/kit.js';
import { analyse } from '../src/check/features.js';
import { METHOD } from '../src/check/method.js';
import { timedLane } from '../src/check/timed.js';
import { print } from '../src/cli/output.js';
import { seeded } from '../src/random.js';
import { type DrumFamily, drumFamily } from '../src/score/drums.js';
import type { Note } from '../src/score/ir.js';
import { lanesOf } from '../src/score/lanes.js';
import { bestOf, count, range, rounded, sum, within } from '../src/stats.js';

const VARIANTS = 8;
const PENALTY = 2;

interface Example {
  readonly song: string;
  readonly take: DrumTake;
  readonly written: boolean;
  readonly played: boolean;
  /** 1, then the clues. */
  readonly values: number[];
}

function label(
  events: readonly DrumEvent[],
  { family, clues }: FamilyClues,
  added: readonly Note[],
  missedSeconds: readonly number[],
): Omit<Example, 'song' | 'take'>[] {
  const times = events.map((event) => event.seconds);
  const freeNear = (seconds: number): number[] => within(times, seconds, 0.05).filter((i) => !has(events[i], family));
  const missed = new Set(missedSeconds.map((seconds) => bestOf(freeNear(seconds), (i) => clues.likeness[i])));
  return events.flatMap((event, i) => {
    const hit = event.hits.find((own) => own.family === family);
    // The judge takes an onset beside a hit for the same stroke.
    const isBeside = within(times, event.seconds, 0.06).some(
      (other) => has(events[other], family) || missed.has(other),
    );
    if (!hit && !missed.has(i) && (isBeside || !event.labelled)) return [];
    const played = hit
      ? !added.some((note) => note.quarter === hit.note.quarter && note.pitch === hit.note.pitch)
      : missed.has(i);
    return [{ written: hit !== undefined, played, values: [1, ...CLUES.map((clue) => clues[clue][i])] }];
  });
}

async function examplesOf(song: Song, take: DrumTake): Promise<Example[]> {
  const features = await analyse(song.file(`${take}.flac`), { drums: true, pitched: false });
  const voices = lanesOf(song.score).map((lane) => ({ lane, sources: [features] }));
  const clock = clockOf(song.score, refine(locate(song.score, voices).beats, voices));
  const truth = playedNotes(song);
  const playedAt = (note: Note): number =>
    truth.find(({ lane, quarter }) => lane === note.pitch && Math.abs(quarter - note.quarter) < 0.01)?.played[take] ??
    -1;
  return range(VARIANTS).flatMap((seed) => {
    const { score, added, removed } = withSlips(song.score, 0.05, seeded(100 + seed));
    const events = eventsOf(
      lanesOf(score).map((lane) => timedLane(lane, clock, features.seconds, true)),
      features.onsets,
    );
    const { families } = gatherClues(events, features, Object.keys(KIT) as DrumFamily[], false);
    return families
      .filter(({ examples }) => examples.length >= METHOD.drums.leastExamples)
      .flatMap((clues) =>
        label(events, clues, added, removed.filter((note) => drumFamily(note.pitch) === clues.family).map(playedAt)),
      )
      .map((example) => ({ ...example, song: song.name, take }));
  });
}

const presenceOf = (weights: readonly number[], { values }: Example): number =>
  1 / (1 + Math.exp(-sum(values.map((value, i) => value * weights[i]))));

/** Newton's method, with a ridge on all but the bias. */
function fitWeights(examples: readonly Example[]): number[] {
  const values = new Matrix(examples.map((example) => example.values));
  const ridge = Matrix.diag(range(values.columns).map((i) => (i ? PENALTY : 0)));
  let weights = range(values.columns).map(() => 0);
  for (let round = 0; round < 12; round++) {
    const presences = examples.map((example) => presenceOf(weights, example));
    const errors = Matrix.columnVector(examples.map(({ played }, i) => Number(played) - presences[i]));
    const curvature = values
      .transpose()
      .mmul(values.clone().mulColumnVector(presences.map((presence) => presence * (1 - presence))));
    const step = solve(
      curvature.add(ridge),
      values
        .transpose()
        .mmul(errors)
        .sub(ridge.mmul(Matrix.columnVector(weights))),
    );
    weights = weights.map((weight, i) => weight + step.get(i, 0));
  }
  return weights;
}

const songs = await songsOf('drums');
const takes = ['stem', 'mix'] as const;
const all = (await Promise.all(songs.flatMap((song) => takes.map((take) => examplesOf(song, take))))).flat();

for (const written of [true, false]) {
  const examples = all.filter((example) => example.written === written);
  const named = fitWeights(examples).map((weight, i) => `${CLUES[i - 1] ?? 'bias'}: ${rounded(weight, 1)}`);
  print(`${written ? 'ifWritten' : 'ifUnwritten'}: { ${named.join(', ')} }`);
  const heldOut = songs.flatMap(({ name }) => {
    const weights = fitWeights(examples.filter(({ song }) => song !== name));
    const isFlagged = (example: Example): boolean =>
      written ? presenceOf(weights, example) <= METHOD.drums.absent : presenceOf(weights, example) >= 0.5;
    return examples
      .filter(({ song }) => song === name)
      .map((example) => ({ take: example.take, isFault: example.played !== written, isFlagged: isFlagged(example) }));
  });
  for (const take of takes) {
    const own = heldOut.filter((result) => result.take === take);
    const [faults, flags] = [count(own, (result) => result.isFault), count(own, (result) => result.isFlagged)];
    print(
      `  ${take}: F ${rounded((2 * count(own, (result) => result.isFault && result.isFlagged)) / (faults + flags), 2)} on ${faults} faults, each song held out`,
    );
  }
}
