import { z } from 'zod';
import { checkRecordSchema } from './check-record.js';

export const recordSchema = z.discriminatedUnion('kind', [checkRecordSchema]);

export type EvidenceRecord = z.infer<typeof recordSchema>;
