// The script of a record's page.
import { gunzipSync, strFromU8 } from 'fflate';
import { BLOCK, type PageData } from '../data.js';
import { startCheckPage } from './check-page.js';
import { bytesOf } from './dom.js';
import { startVerifyPage } from './verify-page.js';

const data: PageData = JSON.parse(strFromU8(gunzipSync(bytesOf(BLOCK.data))));
if (data.kind === 'check') startCheckPage(data);
else startVerifyPage(data);
