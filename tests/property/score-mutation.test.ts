import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { InputError } from '../../src/errors.js';
import { buildModel } from '../../src/score/guitar-pro/build.js';
import { writeGp } from '../../src/score/guitar-pro/write.js';
import { type Score, scoreSchema } from '../../src/score/ir.js';
import { playOrder } from '../../src/score/page/play-order.js';
import { barAt } from '../../src/score/time.js';
import { writeMidi } from '../../src/score/write-midi.js';
import { beat, measure, musicXml, notesOf, parse, songsterrPart, TEX, xmlNote } from '../support/scores.js';

const RUNS = { seed: Number(process.env.SEED ?? 35881), numRuns: Number(process.env.RUNS ?? 150) };

const small = await parse(TEX);
const xml = musicXml(
  ['C4 D4', 'E4 F4', 'G4 A4'].map((bar) =>
    bar
      .split(' ')
      .map((pitch) => xmlNote(pitch, 12))
      .join(''),
  ),
);
const part = JSON.stringify(
  songsterrPart([1, 2, 3].map((fret) => measure([0, 1].map((string) => beat([1, 2], [{ string, fret }]))))),
);
const gp = writeGp(buildModel(small));
const FILES = {
  midi: writeMidi(small),
  gp,
  mxl: zipSync({ 'song.xml': Buffer.from(xml) }),
  gzip: gzipSync(part),
  musicxml: Buffer.from(xml),
  songsterr: Buffer.from(part),
  ir: Buffer.from(JSON.stringify(small)),
  alphatex: Buffer.from(TEX),
};

const edit = fc.record({
  kind: fc.constantFrom('set', 'insert', 'delete'),
  at: fc.noBias(fc.nat(1e6)),
  byte: fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0129-.'))),
});
function mutated(file: Uint8Array, edits: { kind: string; at: number; byte: number }[]) {
  const bytes = [...file];
  for (const { kind, at, byte } of edits) {
    bytes.splice(at % bytes.length, kind === 'insert' ? 0 : 1, ...(kind === 'delete' ? [] : [byte]));
  }
  return Uint8Array.from(bytes);
}

/** The score, held to the IR's rules, or undefined when it is refused in the proper way. */
async function readOrRefuse(bytes: Uint8Array) {
  const score: Score | Error = await parse(bytes).catch((error) => error);
  if (score instanceof InputError) return void expect(score.message).toMatch(/^song: /);
  if (score instanceof Error) throw score;
  scoreSchema.parse(score);
  for (const note of score.tracks.flatMap(({ notes }) => notes))
    expect(barAt(score.bars, note.quarter).number).toBe(note.bar);
  return score;
}
const countOf = (score: Score) => score.tracks.reduce((sum, { notes }) => sum + notes.length, 0);

test.for(Object.entries(FILES))('a mutated %s file gives a valid score or a clear refusal', async ([, file]) => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      async (edits) => void (await readOrRefuse(mutated(file, edits))),
    ),
    RUNS,
  );
});

test('so does a .gp with mutated XML inside', async () => {
  const gpif = unzipSync(gp)['Content/score.gpif'];
  const property = fc.asyncProperty(edit, async (one) => {
    await readOrRefuse(zipSync({ 'Content/score.gpif': mutated(gpif, [one]) }, { level: 0 }));
  });
  await fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 3 });
});

// In MIDI and alphaTex one byte can rightly make a note a rest. In these, no damage to one byte can.
test.for(['gp', 'mxl', 'gzip', 'musicxml', 'songsterr', 'ir'] as const)(
  'one bad byte in a %s file loses no note',
  async (format) => {
    const count = countOf(await parse(FILES[format]));
    const property = fc.asyncProperty(edit, async (one) => {
      const score = await readOrRefuse(mutated(FILES[format], [one]));
      if (score) expect(countOf(score)).toBe(count);
    });
    await fc.assert(property, { ...RUNS, numRuns: format === 'gp' ? RUNS.numRuns / 3 : RUNS.numRuns });
  },
);

// A cut-off alphaTex file is a shorter song, and nothing in it says otherwise.
test.for(Object.entries(FILES).filter(([format]) => format !== 'alphatex'))(
  'a cut-off %s file loses no note',
  async ([, file]) => {
    const whole = await parse(file);
    const property = fc.asyncProperty(fc.nat(file.length - 1), async (length) => {
      expect([undefined, whole]).toContainEqual(await readOrRefuse(file.subarray(0, length)));
    });
    await fc.assert(property, RUNS);
  },
);

test('any repeats and jumps come to an end, and without jumps no bar goes unplayed', () => {
  const some = (...values: string[]) => fc.subarray(values, { maxLength: 1 });
  const jump = fc.record({ to: fc.constantFrom('start', 'segno'), until: some('fine', 'coda') });
  const bar = fc.record(
    {
      repeatStart: fc.boolean(),
      repeatCount: fc.nat(3),
      endings: fc.subarray([1, 2, 3]),
      signs: some('segno', 'coda'),
      exits: some('fine', 'coda'),
      jump,
    },
    { requiredKeys: [] },
  );
  const property = fc.property(fc.array(bar, { minLength: 1, maxLength: 7 }), (bars) => {
    const order = playOrder(bars);
    if (bars.some((each) => each.jump)) return;
    // An ending cannot be reached on a pass that an earlier one has already sent back.
    const isShadowed = (pass: number, i: number) =>
      bars.slice(0, i).some((each) => each.repeatCount && each.endings?.includes(pass));
    const unplayed = bars.filter(
      ({ endings }, i) => !order.includes(i) && !endings?.some((pass) => isShadowed(pass, i)),
    );
    expect(unplayed).toEqual([]);
  });
  fc.assert(property, { ...RUNS, numRuns: 10 * RUNS.numRuns });
});

test('notes on any usual grid come back from a .gp as they went in', async () => {
  const note = fc.record({
    step: fc.nat(59),
    steps: fc.integer({ min: 1, max: 20 }),
    pitch: fc.integer({ min: 25, max: 87 }),
  });
  const notes = fc.uniqueArray(note, { minLength: 1, maxLength: 12, selector: ({ pitch }) => pitch });
  const track = fc.constantFrom({ kind: 'drums' }, { kind: 'pitched', program: 0 }, { kind: 'pitched', program: 27 });
  const property = fc.asyncProperty(
    notes,
    fc.constantFrom(4, 6, 8, 12),
    track,
    async (picked, division, instrument) => {
      const drums = instrument.kind === 'drums';
      const placed = picked.map(({ step, steps, pitch }) => ({
        bar: 1,
        quarter: step / division,
        quarters: Math.min(steps, 60 - step) / division,
        pitch: drums ? Math.max(35, pitch) : pitch,
        velocity: 95,
      }));
      const score = await parse({ ...small, tracks: [{ name: 'Any', ...instrument, notes: placed }] });
      expect(notesOf(await parse(writeGp(buildModel(score))), 0, !drums)).toBe(notesOf(score, 0, !drums));
    },
  );
  await fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 3 });
});
