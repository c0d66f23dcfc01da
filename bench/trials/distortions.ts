// Right scores on damaged audio, or with a wrong tempo mark. None may be refuted.
import { join } from 'node:path';
import { CORPUS, DRUM_TAKES, rendered, type Song } from './corpus.js';
import type { Trial } from './trial.js';

/** This raises the pitch too, which only drums survive. */
const SPED_UP = 'tape 1.4 times as fast';
const CHANGES: Record<string, readonly [extension: string, ...args: string[]]> = {
  unchanged: ['wav'],
  'MP3 at 128 kbit/s': ['mp3', '-b:a', '128k'],
  '30 dB quieter': ['wav', '-af', 'volume=-30dB', '-c:a', 'pcm_s24le'],
  reverb: ['wav', '-af', 'aecho=1:0.5:23|37|53|71|97|131|173|229:0.25|0.22|0.18|0.15|0.12|0.09|0.06|0.04'],
  'cut off at 4 kHz': ['wav', '-ar', '8000'],
  'heavily compressed': [
    'wav',
    '-af',
    'loudnorm,acompressor=threshold=0.02:ratio=12:attack=1:release=60,alimiter',
    '-ar',
    '44100',
  ],
  [SPED_UP]: ['wav', '-af', 'aresample=44100,asetrate=61740,aresample=44100'],
  'under other music': [
    'wav',
    '-stream_loop',
    '-1',
    '-i',
    join(CORPUS, 'chorales/05/mix.flac'),
    '-filter_complex',
    '[0]loudnorm=I=-29[a];[1]loudnorm=I=-20[b];[a][b]amix=duration=first',
    '-ar',
    '44100',
  ],
  'under noise': [
    'wav',
    '-filter_complex',
    '[0]loudnorm=I=-26[a];anoisesrc=c=pink:a=0.25:seed=1[b];[a][b]amix=duration=first',
    '-ar',
    '44100',
  ],
  'added silence': ['wav', '-af', 'adelay=30000,apad=pad_dur=30'],
};

function changedTrials(songs: readonly Song[], takes: readonly string[], folder: string): Trial[] {
  return Object.entries(CHANGES).flatMap(([kind, [extension, ...args]], change) =>
    songs.flatMap(({ set, name, score, file }) =>
      takes.map((take) => ({
        kind,
        song: `${set}/${name}`,
        detail: take,
        score,
        audio: () => [
          rendered(join(folder, `${name}${take}${change}.${extension}`), '-i', file(`${take}.flac`), ...args),
        ],
      })),
    ),
  );
}

/** The written tempo is only a hint: any from 0.4 to 2.5 times the played one should do. */
function mistimedTrials(songs: readonly Song[]): Trial[] {
  return [0.5, 0.7, 1.4, 2].flatMap((factor) =>
    songs.map(({ set, name, score, file }) => {
      const tempos = score.tempos.map((tempo) => ({ ...tempo, bpm: factor * tempo.bpm }));
      return {
        kind: 'written tempo 0.5 to 2 times',
        song: `${set}/${name}`,
        detail: `mix ${factor}`,
        score: { ...score, tempos },
        audio: () => [file('mix.flac')],
      };
    }),
  );
}

export const distortionTrials = (drums: readonly Song[], chorales: readonly Song[], folder: string): Trial[] => [
  ...changedTrials(drums, DRUM_TAKES, folder),
  ...changedTrials(chorales, ['mix'], folder).filter((trial) => trial.kind !== SPED_UP),
  ...mistimedTrials([...drums, ...chorales]),
];
