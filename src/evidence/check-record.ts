// What `check` measured. Times are seconds from the start of the audio.
import { z } from 'zod';
import { barSchema } from '../score/ir.js';
import { readOptionsSchema } from '../score/options.js';
import { CAUSE_WORDS, type Cause } from './causes.js';
import { commonFields, placingFields, verdictSchema } from './common.js';

const count = z.int().nonnegative();
const inputIndex = z.int().nonnegative().describe('Index into inputs');
const laneId = {
  track: z.string(),
  midi: z.int().optional().describe('The drum. A pitched lane is a whole track and has none'),
};

const placedBarSchema = barSchema.omit({ number: true, section: true }).extend({
  bar: z.int().positive().describe('Place in played order, from 1'),
  seconds: z.number(),
  bpm: z.number(),
  anchored: z.boolean().describe('Whether heard notes hold this bar in place'),
});

const causeSchema = z.enum(Object.keys(CAUSE_WORDS) as Cause[]);

const alternativeSchema = z.object({
  op: z.enum(['remove', 'repitch', 'move']),
  to: z.number().optional().describe('The pitch or drum for repitch, and the position in quarters for move'),
  confidence: z.number(),
});

const presence = z
  .number()
  .optional()
  .describe('The probability that it is played here, in a tab with about one note in ten wrong');

const noteSchema = z.object({
  bar: z.int().positive(),
  quarter: z.number(),
  pitch: z.int(),
  ghost: z.boolean().optional().describe('Written as a ghost note, a grace note or very soft'),
  seconds: z.number().describe('Its onset where one was found, else where the clock puts it'),
  status: z.enum(['heard', 'absent', 'unclear']),
  presence,
  cause: causeSchema
    .optional()
    .describe('Why an unclear note is unclear. On an absent one, that its drum may only be misnamed'),
  alternative: alternativeSchema.optional().describe('The likeliest correction of an absent note'),
  residualMs: z.number().optional().describe('Onset minus clock'),
  heardInstead: z.int().optional().describe('The pitch or drum that sounds in place of an absent note'),
});

const unwrittenSchema = z.object({
  bar: z.int().positive(),
  seconds: z.number(),
  quarter: z.number(),
  quarters: z.number().optional().describe('How long it sounds'),
  pitch: z.int().optional(),
  presence,
});

const laneSchema = z.object({
  ...laneId,
  audio: z.array(inputIndex).describe('The audio that this lane was judged on'),
  verdict: verdictSchema.optional().describe('Left out for a lane too small for a verdict of its own'),
  reasons: z.array(z.string()),
  residualMs: z
    .object({ median: z.number(), iqr: z.number(), mad: z.number() })
    .nullable()
    .describe('Onset minus clock: negative is early. Null when no onset was found'),
  density: z.object({
    written: count,
    detected: count,
    matched: count,
    chance: z.number().describe('Share of time within tolerance of a detected onset'),
    guards: z.array(z.string()).describe('The density guards that failed'),
  }),
  transposed: z
    .object({ semitones: z.int(), confidence: z.number() })
    .optional()
    .describe('The whole track sounds so much higher than it is written'),
  notes: z.array(noteSchema),
  unwritten: z.array(unwrittenSchema),
});

const controlSchema = z.object({
  kind: z.string().describe('recording, shuffled, jittered, reversed, shifted or wrong-stem'),
  label: z.string(),
  input: inputIndex.optional(),
  ratio: z.number().describe('Its match over its chance'),
  separation: z.number().describe("The take's ratio over this control's"),
  outcome: z.enum(['passed', 'failed', 'no-power']),
});

const gapSchema = z.object({
  kind: z
    .enum(['missing', 'extra'])
    .describe('missing: played but not in the score. extra: in the score but not played'),
  bar: z.int().positive().describe('The first extra bar, or the bar that the missing playing comes before'),
  bars: z.number().positive(),
  seconds: z.number(),
  certain: z.boolean().optional().describe('Whether the audio shows it, so that it can refute'),
  between: z
    .tuple([z.int(), z.int()])
    .optional()
    .describe('Where bars are alike: the first and last that the missing playing could come before'),
});

export const checkRecordSchema = z.object({
  ...commonFields,
  kind: z.literal('check'),
  request: z.object({
    lanes: z.array(z.string()).describe('The --lane names. None means all lanes'),
    stems: z.array(z.object({ lane: z.string(), input: inputIndex })).describe('The --stem pairings'),
    ...placingFields,
    ...readOptionsSchema.shape,
  }),
  totals: z.object({
    judged: count,
    heard: count,
    absent: count,
    unclear: count,
    unwritten: count,
    disputed: count,
    expectedWrong: z.number().optional().describe('The sum of the doubt, about written notes and unwritten ones'),
  }),
  remarks: z.array(z.string()).optional().describe('What was not judged, and what else was noticed'),
  fit: z.object({ match: z.number(), chance: z.number(), ratio: z.number() }).describe("The take's own score"),
  bars: z.array(placedBarSchema),
  endSeconds: z.number().describe('Where the last bar ends'),
  gaps: z.array(gapSchema).describe('Whole bars of score or of playing that are left unexplained'),
  offsets: z
    .array(z.object({ input: inputIndex, seconds: z.number() }))
    .optional()
    .describe('Stems that run behind the clock. The times of their notes are their own'),
  controls: z.array(controlSchema),
  lanes: z.array(laneSchema),
  notJudged: z.array(z.object({ ...laneId, reason: z.string() })).describe('Lanes asked for that no given audio holds'),
});

export type CheckRecord = z.infer<typeof checkRecordSchema>;
export type PlacedBar = z.infer<typeof placedBarSchema>;
export type JudgedLane = z.infer<typeof laneSchema>;
export type JudgedNote = z.infer<typeof noteSchema>;
export type UnwrittenNote = z.infer<typeof unwrittenSchema>;
export type Control = z.infer<typeof controlSchema>;
export type Gap = z.infer<typeof gapSchema>;
