import { serve } from '../src/dsp/serve.js';
import { encodeTape } from '../src/report/tape/encode.js';

export default serve({ encodeTape });
