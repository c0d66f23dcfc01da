import { z } from 'zod';
import { checkRecordSchema } from './check-record.js';
import { verifyRecordSchema } from './verify-record.js';

export const recordSchema = z.discriminatedUnion('kind', [checkRecordSchema, verifyRecordSchema]);

export type EvidenceRecord = z.infer<typeof recordSchema>;
