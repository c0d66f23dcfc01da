// The steps of a check that run in the pool's threads.
import type { Pool } from '../dsp/pool.js';
import { locate } from './align/locate.js';
import { controlFit, rivalFit } from './align/search.js';
import { hearLanes } from './judge/hear.js';
import { keep, recall } from './listen/cache.js';
import { analyse } from './listen/features.js';
import { activateFrames } from './listen/listen.js';

export const TASKS = { analyse, activateFrames, recall, keep, locate, controlFit, rivalFit, hearLanes };

export type CheckPool = Pool<typeof TASKS>;
