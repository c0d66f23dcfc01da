import { packagedFile } from '../../src/project.js';

export const TAB = packagedFile('scores/s35881-standin/s35881-standin.gp');
export const AUDIO = packagedFile('audio-fixtures/s35881-standin-synthetic');
export const STEMS = `${AUDIO}/synthetic-stems`;
export const CONTROL = `${AUDIO}/synthetic-control.wav`;
export const PROJECT = packagedFile('demo');
