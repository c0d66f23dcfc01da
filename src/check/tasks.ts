// The steps of a check that run in the pool's threads.
import type { Pool } from '../dsp/pool.js';
import { featuresOf } from './cache.js';
import { locate } from './clock/locate.js';
import { realign } from './clock/realign.js';
import { search } from './clock/search.js';
import { judgeDrums } from './drums/judge.js';
import { judgePitched } from './pitched/judge.js';

export const TASKS = { featuresOf, locate, search, realign, judgeDrums, judgePitched };

export type CheckPool = Pool<typeof TASKS>;
