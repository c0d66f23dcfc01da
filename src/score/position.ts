import type { Bar } from './ir.js';

type Page = Pick<Bar, 'written' | 'pass'>;

/** A bar as people know it: its number on the page, with the pass where it repeats. */
export const barLabel = ({ written, pass }: Page): string => `bar ${written}${pass ? ` (pass ${pass})` : ''}`;

/** For example "bar 12 (pass 2) beat 3.5". Beats count from 1 in the meter's own unit. */
export function positionLabel(bar: Page & Pick<Bar, 'quarter' | 'meter'>, quarter: number): string {
  const beat = 1 + ((quarter - bar.quarter) * bar.meter[1]) / 4;
  return `${barLabel(bar)} beat ${Number(beat.toFixed(2))}`;
}
