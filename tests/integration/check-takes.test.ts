// Recordings as they really come: faded, late, counted in, or inside a longer file.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { songsOf } from '../../bench/trials/corpus.js';
import { releaseTrials } from '../../bench/trials/releases.js';
import { runTrials } from '../../bench/trials/run.js';
import { allTakes } from '../../bench/trials/takes.js';
import { render, SAMPLE_RATE, wavFile } from '../../scripts/synth/render.js';
import { check } from '../../src/check/check.js';
import { METHOD } from '../../src/check/method.js';
import { weightsFile } from '../../src/check/weights.js';
import { correctionsOf } from '../../src/disputes/disputes.js';
import { applyEdits } from '../../src/edit/plan.js';
import { readScore } from '../../src/score/read.js';
import { needProgram, needShared } from '../support/needs.js';
import { reharm, scratch } from '../support/run.js';
import { beat, measure, songsterrPart } from '../support/scores.js';
import {
  barsOf,
  checked,
  drumBar,
  expectBarsAt,
  folderWith,
  HAT,
  KICK,
  lineBar,
  SNARE,
  songOf,
  takeOf,
} from '../support/takes.js';

const band = songOf({ Drums: barsOf(14, drumBar), Piano: barsOf(14, lineBar) });
const drums = songOf({ Drums: barsOf(14, drumBar) });
const [played, take] = [takeOf(band), takeOf(drums)];
const [kit, piano] = played.tracks.map((track) => render([track], played.endSeconds + 1));

const silence = (seconds: number) => new Float32Array(Math.round(seconds * SAMPLE_RATE));
function joined(...parts: Float32Array[]) {
  const whole = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => {
    whole.set(part, at);
    return at + part.length;
  }, 0);
  return whole;
}
const stems = (change = (samples: Float32Array) => samples) => ({
  'drums.wav': wavFile(change(kit)),
  'piano.wav': wavFile(change(piano)),
});

test.for([60, 84, 110, 140, 168, 190])('a plain rock beat at %i bpm is supported by its own render', async (bpm) => {
  const notes = [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5].flatMap((quarter) =>
    [HAT, ...(quarter % 1 ? [] : [quarter % 2 ? SNARE : KICK])].map((pitch) => ({
      quarter,
      quarters: 0.25,
      pitch,
      velocity: 95,
    })),
  );
  const groove = songOf({ Drums: barsOf(16, () => ({ quarters: 4, notes })) }, bpm);
  expect(await checked(groove, { 'drums.wav': takeOf(groove, { seed: bpm, timingMs: 5 }).wav })).toMatchObject({
    verdict: 'supported',
    totals: { disputed: 0 },
  });
});

describe('a file whose name says nothing', () => {
  test('and which holds only the drums leaves the other track not judged', async () => {
    expect(await checked(band, { 'take.wav': wavFile(kit) })).toMatchObject({
      verdict: 'supported',
      notJudged: [{ track: 'Piano', reason: expect.stringMatching(/not heard/) }],
    });
  });

  test('holds the drums though most of their written notes are a ride that is never struck', async () => {
    const rides = Array.from({ length: 32 }, (_, i) => ({ quarter: i / 8, quarters: 0.125, pitch: 51, velocity: 100 }));
    const padded = barsOf(14, drumBar).map((bar) => ({ ...bar, notes: [...bar.notes, ...rides] }));
    const record = await checked(songOf({ Drums: padded, Piano: barsOf(14, lineBar) }), { 'song.wav': played.wav });
    expect(record).toMatchObject({ verdict: 'refuted', notJudged: [] });
  });

  test('still refutes a wrong part that it does hold', async () => {
    const wrong = songOf({ Drums: barsOf(14, drumBar), Piano: barsOf(14, lineBar, 50) });
    expect(await checked(wrong, { 'take.wav': played.wav })).toMatchObject({ verdict: 'refuted', notJudged: [] });
  });
});

test('an empty part of a Songsterr folder is listed as not judged', async () => {
  const hits = measure([0, 1, 2, 3].map(() => beat([1, 4], [{ string: 0, fret: SNARE }])));
  const part = JSON.stringify(songsterrPart([hits, hits], { instrumentId: 1024 }));
  const folder = folderWith({ 'parts/0.json': part, 'parts/1.json': '', 'drums.wav': take.wav });
  const { stdout } = await reharm(['check', 'parts', 'drums.wav'], { cwd: folder });
  expect(stdout).toContain('Not judged: Part 2. Its file in the folder is empty.');
});

test('a few toms that are written in the ring of real snares are not heard', async (context) => {
  const folder = needShared(context, 'corpus/drums/rock');
  const score = await readScore(join(folder, 'right.mid'));
  const [{ name: track, notes }] = score.tracks;
  const snares = notes.filter(({ pitch }) => pitch === SNARE).filter((_, i) => i % 2 && i < 8);
  const toms = snares.map(({ quarter }) => ({
    op: 'add' as const,
    track,
    quarter: quarter + 0.125,
    pitch: 45,
    quarters: 0.125,
  }));
  const { lanes } = await checked(applyEdits(score, toms), { 'drums.flac': readFileSync(join(folder, 'stem.flac')) });
  const outcomes = lanes.find(({ midi }) => midi === 45)?.notes.map(({ cause, status }) => cause ?? status);
  expect(outcomes).toEqual(Array(4).fill(expect.stringMatching(/^(no-attack|absent)$/)));
});

test('a fade-out of 60 dB over the last 10 s hides no note', async () => {
  const fadeFrom = (played.endSeconds - 10) * SAMPLE_RATE;
  const faded = stems((samples) =>
    samples.map((sample, i) => sample * 10 ** ((-6 * Math.max(0, i - fadeFrom)) / SAMPLE_RATE / 20)),
  );
  expect(await checked(band, faded)).toMatchObject({ verdict: 'supported', totals: { absent: 0 } });
});

test('a stem that starts half a second late is named, and its notes are heard', async () => {
  const record = await checked(band, { ...stems(), 'piano.wav': wavFile(joined(silence(0.5), piano)) });
  expect(record).toMatchObject({
    verdict: 'supported',
    offsets: [{ seconds: expect.closeTo(0.5, 1) }],
    totals: { disputed: 0 },
  });
  expect(record.remarks).toContainEqual(expect.stringMatching(/^The piano stem runs 0\.\d+ s later than the others/));
});

test('a count-in is no missing bar', async () => {
  const clicks = [0, 1, 2, 3].map((quarter) => ({ quarter, quarters: 0.25, pitch: HAT, velocity: 100 }));
  const { wav, barSeconds } = takeOf(songOf({ Drums: [{ quarters: 4, notes: clicks }, ...barsOf(14, drumBar)] }));
  const record = await checked(drums, { 'drums.wav': wav });
  expect(record).toMatchObject({ verdict: 'supported', totals: { disputed: 0 } });
  expectBarsAt(record.bars, barSeconds.slice(1));
});

test.for([
  ['speech first', 'stems'],
  ['in an album', 'mix'],
])('a chorale, whose clock is free to wait, keeps its verdict: %s', async ([kind, take], context) => {
  needShared(context, 'corpus/chorales');
  needProgram(context, 'ffmpeg');
  const [folder, takes] = [scratch(), allTakes(await songsOf('drums'), await songsOf('chorales'))];
  vi.stubEnv('XDG_CACHE_HOME', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const trials = releaseTrials(takes, folder, { seed: 0, songs: /(?:)/ }).filter(
    (trial) => trial.kind === kind && trial.song === 'chorales/05' && trial.detail.startsWith(take),
  );
  expect(await runTrials(trials, folder)).toMatchObject([{ verdict: 'supported', plainVerdict: 'supported' }]);
});

test('a stem that no track explains withholds support, unless it is a voice or lanes are named', async () => {
  const remark = (name: string) =>
    expect.arrayContaining([expect.stringContaining(`The score has no track for the ${name} stem`)]);
  expect(await checked(drums, stems())).toMatchObject({ verdict: 'inconclusive', reasons: remark('piano') });
  expect(await checked(drums, stems(), { lanes: ['Drums'] })).toMatchObject({
    verdict: 'supported',
    remarks: remark('piano'),
  });
  expect(await checked(drums, { 'drums.wav': wavFile(kit), 'vocals.wav': wavFile(piano) })).toMatchObject({
    verdict: 'supported',
    remarks: remark('vocals'),
  });
});

test('an empty track withholds support on a mix, unless it is a voice or lanes are named', async () => {
  const withEmpty = (name: string) => ({
    ...drums,
    tracks: [...drums.tracks, { name, kind: 'pitched' as const, notes: [] }],
  });
  const mix = { 'mix.wav': wavFile(kit) };
  expect(await checked(withEmpty('Piano'), mix)).toMatchObject({
    verdict: 'inconclusive',
    reasons: [expect.stringContaining('The track "Piano" has no notes')],
  });
  expect((await checked(withEmpty('Piano'), mix, { lanes: ['Drums'] })).verdict).toBe('supported');
  expect(await checked(withEmpty('Vocals'), mix)).toMatchObject({
    verdict: 'supported',
    remarks: [expect.stringContaining('Not judged: any instrument but the drums')],
  });
  expect((await checked(withEmpty('Piano'), { 'drums.wav': wavFile(kit) })).verdict).toBe('supported');
});

describe('in a longer file', () => {
  const others = [93, 137, 76].map((bpm) => takeOf(songOf({ Drums: barsOf(14, drumBar, bpm) }, bpm)).samples);
  const lead = joined(others[0], others[1]);
  const at = (seconds: number) => take.barSeconds.map((own) => own + seconds);
  const [once, songSeconds] = [lead.length / SAMPLE_RATE, take.samples.length / SAMPLE_RATE];
  const twice = { 'drums.wav': wavFile(joined(take.samples, take.samples)) };

  test('an album keeps the plain verdict, and says which part was judged', async () => {
    const record = await checked(drums, { 'album.wav': wavFile(joined(lead, take.samples, others[2])) });
    expect(record).toMatchObject({
      verdict: 'supported',
      remarks: expect.arrayContaining([expect.stringContaining('other music')]),
    });
    expectBarsAt(record.bars, at(once));
  });

  test('the same song played on and on is no album', async () => {
    const record = await checked(drums, { 'drums.wav': wavFile(joined(...new Array(5).fill(take.samples))) });
    expect(record).toMatchObject({
      verdict: 'inconclusive',
      gaps: expect.arrayContaining([expect.objectContaining({ kind: 'missing' })]),
    });
  });

  test.for([0, 1])('--from and --to pick playing %i of two', async (which) => {
    const record = await checked(drums, twice, {
      fromSeconds: which * songSeconds,
      toSeconds: (which + 1) * songSeconds,
    });
    expect(record.verdict).toBe('supported');
    expectBarsAt(record.bars, at(which * songSeconds));
  });

  test.for([0, 1])('--anchor picks playing %i of two', async (which) => {
    const expected = at(which * songSeconds);
    const anchors = [1, 6].map((bar) => ({ bar, seconds: Number(expected[bar - 1].toFixed(3)) }));
    const { bars } = await checked(drums, twice, { anchors });
    expectBarsAt(bars, expected);
    expect(anchors.map(({ bar }) => ({ bar, seconds: bars[bar - 1].seconds }))).toEqual(anchors);
  });

  test.for([0.25, 0.8, 2.2])('an anchor that is %f s late is kept and named, and refutes nothing', async (late) => {
    const seconds = Number((take.barSeconds[5] + late).toFixed(3));
    const record = await checked(drums, { 'drums.wav': take.wav }, { anchors: [{ bar: 6, seconds }] });
    expect([record.bars[5].seconds, record.verdict]).toEqual([seconds, 'inconclusive']);
    expect(Number(/may be wrong.*--anchor 6=([\d.]+\d)/.exec(record.reasons[0])?.[1])).toBeCloseTo(
      take.barSeconds[5],
      1,
    );
    expect(Math.max(...correctionsOf(record).map(({ confidence }) => confidence))).toBeLessThanOrEqual(0.5);
  });

  test('anchors in whole seconds find their bar lines', async () => {
    const anchors = [4, 5, 9].map((bar) => ({ bar, seconds: Math.floor(take.barSeconds[bar - 1]) }));
    const { verdict, bars } = await checked(drums, { 'drums.wav': take.wav }, { anchors });
    expectBarsAt(bars, take.barSeconds);
    expect(verdict).toBe('supported');
  });

  test.for([
    ['--from 20 --to 10', /--to must be at least a second after --from/],
    ['--from 5:00', /drums.wav: it ends at 0:3\d\.\d, before --from/],
    ['--anchor 15=10', /has bars 1 to 14/],
    ['--anchor 2=5:00', /the audio ends at/],
    ['--anchor 2=10 --anchor 3=9', /must come well after --anchor 2=0:10.0/],
    ['--from 20 --anchor 2=10', /outside --from and --to/],
  ] as const)('%s is refused', async ([options, cause]) => {
    const cwd = folderWith({ 'tab.json': drums, 'drums.wav': take.wav });
    expect(await reharm(['check', 'tab.json', 'drums.wav', ...options.split(' ')], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(cause),
    });
  });
});

describe('the method', () => {
  // When this fails, a result has changed: raise METHOD.version, and add its ids here. Never change a released one.
  const IDS = { 2: ['ev-6d9dd3e54868', 'ev-366fcf8b7c1d'] };

  test('gives one id for each version', async (context) => {
    const scores = ['chorales/01', 'drums/rock'].map((song) => needShared(context, `corpus/${song}/flawed.mid`));
    const records = await Promise.all(scores.map((score) => check({ score, audio: [join(score, '../mix.flac')] })));
    expect(records.map(({ id }) => id)).toEqual(IDS[METHOD.version]);
  });

  test('has weights of under 1 MB', () => {
    const names = ['drum-listener', 'pitch-listener', 'drum-judge', 'drum-habits', 'pitch-judge'] as const;
    expect(names.reduce((bytes, name) => bytes + statSync(weightsFile(name)).size, 0)).toBeLessThan(1e6);
  });
});
