// Writes the published JSON Schemas from the definitions that also give the types.
import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { recordSchema } from '../src/evidence/record.js';
import { packagedFile } from '../src/project.js';
import { scoreSchema } from '../src/score/ir.js';

const SCHEMAS = { 'reharm-ir.schema.json': scoreSchema, 'evidence/reharm-evidence.schema.json': recordSchema };

for (const [file, schema] of Object.entries(SCHEMAS)) {
  writeFileSync(packagedFile(file), `${JSON.stringify(z.toJSONSchema(schema, { io: 'input' }), null, 2)}\n`);
}
