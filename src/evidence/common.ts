// The fields that every kind of evidence record has.
import { z } from 'zod';

export const verdictSchema = z.enum(['supported', 'refuted', 'inconclusive']);

const inputSchema = z.object({
  role: z.enum(['score', 'audio', 'control', 'export']),
  path: z.string().describe('Relative to the folder that holds the store, or absolute when outside it'),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  stem: z.string().optional().describe('What the audio file was taken to hold'),
});

export const commonFields = {
  format: z.literal('reharm-evidence/1'),
  id: z.string().regex(/^ev-[0-9a-f]{12}$/),
  verdict: verdictSchema,
  reasons: z.array(z.string()).describe('One plain sentence for each cause of the verdict'),
  inputs: z.array(inputSchema),
  method: z.looseObject({ version: z.int().positive() }).describe('Every parameter and threshold'),
};

export type Verdict = z.infer<typeof verdictSchema>;
export type Input = z.infer<typeof inputSchema>;
