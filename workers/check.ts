import { TASKS } from '../src/check/tasks.js';
import { serve } from '../src/dsp/serve.js';

export default serve(TASKS);
