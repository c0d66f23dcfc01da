export type { CheckOptions, CheckRequest } from './check/request.js';
export { InputError } from './errors.js';
export type { CheckRecord } from './evidence/check-record.js';
export type { EvidenceRecord } from './evidence/record.js';
export { defaultStore, saveRecord } from './evidence/store.js';
export { scoreSha256 } from './score/digest.js';
export type { Score } from './score/ir.js';
export { parseScore, readScore } from './score/read.js';
