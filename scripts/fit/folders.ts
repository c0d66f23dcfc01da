import { packagedFile } from '../../src/project.js';
import type { Half } from './recordings.js';

/** Where the weights lie that were fitted without one half of the songs. They are for measuring, and do not ship. */
export const heldOutFolder = (half: Half): string => packagedFile('bench/held-out', `without-half-${half}`);
