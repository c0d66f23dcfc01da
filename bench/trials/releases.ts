// Right scores on audio as it is released: faded, sped up, introduced, or part of an album. None may be refuted.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { shuffled } from '../../src/random.js';
import { barAt } from '../../src/score/time.js';
import { bestOf, sum } from '../../src/stats.js';
import { rendered } from './corpus.js';
import { applause, clicks, INTRO_SECONDS, speech } from './sounds.js';
import { drawn, isFromSongs, othersLike, randomFor, type Sampling, type Take, unchangedTrial } from './takes.js';
import type { Trial } from './trial.js';

const MOST_PER_SET = 5;
const FADE_SECONDS = 10;
const GAP_SECONDS = 2;
const OTHERS_IN_ALBUM = 4;
const ONE_FORMAT = 'aresample=44100,aformat=channel_layouts=mono';

type Change = Pick<Trial, 'kind' | 'audio'> & Partial<Trial>;

/** Renders each file of the take under its own name, which says what stem it is. */
const remade = (take: Take, folder: string, argsFor: (file: string, stem: number) => string[]) => (): string[] => {
  mkdirSync(folder, { recursive: true });
  return take.files.map((file, stem) => rendered(join(folder, `${parse(file).name}.wav`), ...argsFor(file, stem)));
};

const delay = (seconds: number): string => `adelay=${Math.round(1000 * seconds)}:all=1`;

function filtered(take: Take, folder: string, random: () => number): Change[] {
  const through = (name: string, filter: (stem: number) => string): Trial['audio'] =>
    remade(take, join(folder, name), (file, stem) => ['-i', file, '-af', filter(stem)]);
  const fadeFromSeconds = take.played[take.played.length - 1].seconds - FADE_SECONDS;
  const fade = `asetnsamples=256,volume='pow(10,-3*clip((t-${fadeFromSeconds})/${FADE_SECONDS},0,1))':eval=frame`;
  const middleSeconds = take.played[take.played.length >> 1].seconds + 0.1;
  const late = Math.floor(random() * take.files.length);
  const changes: (Change | false)[] = [
    fadeFromSeconds > take.played[0].seconds && { kind: 'a fade-out of 60 dB', audio: through('fade', () => fade) },
    { kind: 'all stems 2 % fast', audio: through('fast', () => 'aresample=44100,asetrate=44982,aresample=44100') },
    {
      kind: 'a dropout of 1.5 s',
      audio: through('dropout', () => `volume=0:enable='between(t,${middleSeconds},${middleSeconds + 1.5})'`),
    },
    ['lead', 'rhythm'].includes(take.set) && {
      kind: 'a delay pedal',
      audio: through('pedal', () => 'aecho=1:0.8:410:0.3'),
    },
    take.files.length > 1 && {
      kind: 'one stem 0.5 s late',
      detail: `${take.name} ${parse(take.files[late]).name}`,
      audio: through('late', (stem) => delay(stem === late ? 0.5 : 0)),
    },
  ];
  return changes.filter((change) => change !== false);
}

/** `shared` is a folder for sounds that are the same before every song. */
function introduced(take: Take, folder: string, shared: string): Change[] {
  const after = (name: string, intro: () => string[], delaySeconds: number): Trial['audio'] => {
    const mix = `[0]${ONE_FORMAT},${delay(delaySeconds)}[song];[1]${ONE_FORMAT}[intro];[song][intro]amix=normalize=0`;
    return remade(take, join(folder, name), (file) => ['-i', file, ...intro(), '-filter_complex', mix]);
  };
  const afterSound = (name: string, source: string): Trial['audio'] =>
    after(name, () => ['-i', rendered(join(shared, `${name}.wav`), '-f', 'lavfi', '-i', source)], INTRO_SECONDS + 0.5);

  const [first, last] = [take.played[0], take.played[take.played.length - 1]];
  const beatSeconds = (last.seconds - first.seconds) / (last.quarter - first.quarter);
  const countSeconds = 4 * beatSeconds;
  const firstBeatSeconds = first.seconds - (first.quarter % 1) * beatSeconds;
  // The first written beat follows the count in time, unless the band plays for a while before it.
  const delaySeconds = firstBeatSeconds < countSeconds ? countSeconds - firstBeatSeconds : countSeconds;
  const count = ['-f', 'lavfi', '-i', clicks(beatSeconds, countSeconds - beatSeconds / 2)];
  return [
    { kind: 'a count-in', audio: after('count', () => count, delaySeconds) },
    { kind: 'applause first', audio: afterSound('applause', applause()) },
    { kind: 'speech first', audio: afterSound('speech', speech()) },
  ];
}

/** An anchor on the middle note's bar, as a person might give it. */
function anchored({ score, played, lanes }: Take): Partial<Trial>[] {
  const bar = barAt(score.bars, played[played.length >> 1].quarter);
  const [first, last] = [played[0], played[played.length - 1]];
  const pace = (last.seconds - first.seconds) / (last.quarter - first.quarter);
  const near = bestOf(played, ({ quarter }) => -Math.abs(quarter - bar.quarter));
  const seconds = near.seconds + (bar.quarter - near.quarter) * pace;
  return Object.entries({
    'an anchor to the second': Math.floor(seconds),
    'an anchor 0.3 s late': seconds + 0.3,
    'an anchor a bar late': seconds + bar.quarters * pace,
  }).map(([kind, at]) => ({ kind, options: () => ({ lanes, anchors: [{ bar: bar.number, seconds: at }] }) }));
}

function secondsOf({ files }: Take): number {
  const asked = ['-v', 'error', '-show_entries', 'format=duration', '-of', 'csv=p=0'];
  return Math.max(...files.map((file) => Number(execFileSync('ffprobe', [...asked, file], { encoding: 'utf8' }))));
}

function inAlbum(take: Take, all: readonly Take[], folder: string, random: () => number): Change[] {
  const album = shuffled([take, ...shuffled(othersLike(take, all), random).slice(0, OTHERS_IN_ALBUM)], random);
  const place = album.indexOf(take);
  let measured: number[] | undefined;
  const slotSeconds = (): number[] => (measured ??= album.map((song) => secondsOf(song) + GAP_SECONDS));
  const audio = remade(take, join(folder, 'album'), (_, stem) => {
    const slots = slotSeconds().map((seconds, i) => `[${i}]${ONE_FORMAT},apad=whole_dur=${seconds}[s${i}];`);
    const joined = `${album.map((_, i) => `[s${i}]`).join('')}concat=n=${album.length}:v=0:a=1`;
    return [...album.flatMap(({ files }) => ['-i', files[stem]]), '-filter_complex', slots.join('') + joined];
  });
  // A person would give times somewhere in the gaps.
  const gapBefore = (slot: number): number =>
    Math.max(0, Math.round(sum(slotSeconds().slice(0, slot)) - GAP_SECONDS / 2));
  const options: Trial['options'] = () => ({
    lanes: take.lanes,
    fromSeconds: gapBefore(place),
    toSeconds: gapBefore(place + 1),
  });
  const detail = `${take.name} song ${place + 1} of ${album.length}`;
  return [
    { kind: 'in an album', detail, audio },
    { kind: 'in an album, with from and to', detail, audio, options },
  ];
}

export function releaseTrials(takes: readonly Take[], folder: string, sampling: Sampling): Trial[] {
  // One sample serves every kind, so that few unchanged takes need checking.
  const sample = drawn(takes, 'releases', sampling).flatMap((set) => set.slice(0, MOST_PER_SET));
  return sample.flatMap((take) => {
    const [plain, own] = [unchangedTrial(take), join(folder, take.song, take.name)];
    const random = randomFor(take, 'releases', sampling.seed);
    const keepingVerdict = [...introduced(take, own, folder), ...inAlbum(take, takes, own, random)];
    return [
      ...(isFromSongs(take) ? [plain] : []),
      ...[...filtered(take, own, random), ...anchored(take)].map((change) => ({ ...plain, ...change })),
      ...keepingVerdict.map((change) => ({ ...plain, ...change, plain })),
    ];
  });
}
