// Writes the stand-in's .gp file from its source. Run it with `npm run demo:tab` after changing the piece.
import { writeWhole } from '../../src/files.js';
import { buildModel } from '../../src/score/guitar-pro/build.js';
import { writeGp } from '../../src/score/guitar-pro/write.js';
import { TAB } from './paths.js';
import { standIn } from './pieces.js';

await writeWhole(TAB, writeGp(buildModel(standIn())));
