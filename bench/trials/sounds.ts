// Sounds that come before a song, as sources for ffmpeg's lavfi input. They need no optional library.
import { range } from '../../src/stats.js';

export const INTRO_SECONDS = 8;

export const clicks = (everySeconds: number, seconds: number): string =>
  `aevalsrc='(sin(2*PI*1000*t)+random(0)-0.5)*0.5*exp(-90*mod(t,${everySeconds}))':d=${seconds}`;

/** Twelve people, who each clap at a wavering pace of their own. */
export function applause(): string {
  const claps = range(12).map(
    (i) => `exp(-110*mod(t+${1 + 0.37 * i}+0.04*sin(${1.1 + 0.31 * i}*t),${0.19 + 0.0137 * i}))`,
  );
  const shape = `highpass=500,lowpass=6000,afade=d=0.7,afade=t=out:st=${INTRO_SECONDS - 3}:d=3`;
  return `aevalsrc='0.3*(random(0)-0.5)*(0.15+${claps.join('+')})':d=${INTRO_SECONDS},${shape}`;
}

/** A buzz that glides around 125 Hz under two moving formants, in uneven syllables with hisses and pauses. */
export function speech(): string {
  const phase = 'st(1,2*PI*(125*t+3*sin(7.3*t)+6*sin(2.1*t)))';
  const formants = 'st(2,520+220*sin(13*t));st(3,1550+600*sin(8.7*t+1))';
  const syllable = 'st(4,sin(2*PI*(4.1*t+0.4*sin(3.7*t)+0.2*sin(9.1*t))))';
  const voice = range(20)
    .map((i) => i + 1)
    .map((n) => `sin(${n}*ld(1))*(0.4/${n}+gauss((${125 * n}-ld(2))/130)+0.4*gauss((${125 * n}-ld(3))/170))`);
  const hiss = '0.5*(random(0)-0.5)*max(0,-ld(4)-0.7)*gt(sin(5.3*t),0)';
  const sound = `gt(sin(2.9*t+0.5),-0.8)*(0.15*max(0,ld(4)+0.3)*(${voice.join('+')})+${hiss})`;
  return `aevalsrc='${phase};${formants};${syllable};${sound}':s=22050:d=${INTRO_SECONDS},afade=t=out:st=${INTRO_SECONDS - 0.2}:d=0.2`;
}
