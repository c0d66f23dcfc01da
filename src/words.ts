export const plural = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;
export const figure = (amount: number): string => amount.toLocaleString('en');
/** As `plural`, with the thousands marked: "1,204 notes". */
export const counted = (amount: number, noun: string): string => `${figure(amount)} ${noun}${amount === 1 ? '' : 's'}`;
/** Disputes are not a share of the written notes, since unwritten ones count too, so there may be more of them. */
export const disputeTally = ({ disputed, judged }: { readonly disputed: number; readonly judged: number }): string =>
  disputed > judged
    ? `${counted(disputed, 'dispute')} (in ${counted(judged, 'written note')} and the playing that they leave out)`
    : `${counted(disputed, 'dispute')} in ${counted(judged, 'written note')}`;
/** A sum of chances as a whole number of notes, and never as none: "8 notes" for 8.3. */
export const wholeNotes = (expected: number): string => counted(Math.max(1, Math.round(expected)), 'note');
/** For example "a, b and c". Intl.ListFormat would cost every check 30 ms to load. */
export const listed = (names: readonly string[]): string =>
  names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names.join('');

/** Rounded down, so that a share just short of a limit never reads as the limit. */
export const percentDown = (share: number): string => `${Math.floor(100 * share + 1e-9)} %`;
export const percent = (share: number): string => `${Number((100 * share).toFixed(share < 0.1 ? 1 : 0))} %`;

/** For example "3:07.2". */
export function clockTime(seconds: number): string {
  const tenths = Math.round(10 * Math.max(0, seconds));
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, '0')}`;
}

/** A lane's median residual, and the spread around it: "9 ms late (±6)". */
export function timingWords({ median, mad }: { readonly median: number; readonly mad: number }): string {
  const ms = Math.round(Math.abs(median));
  return `${ms ? `${ms} ms ${median < 0 ? 'early' : 'late'}` : 'on time'} (±${Math.round(mad)})`;
}

/** Control characters, and those that break a line or turn the direction of the text around it. */
export const CONTROLS = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** A name from a user's file as plain text, which cannot start a line, a column or a terminal's command. */
export const oneLine = (text: string): string =>
  text.replace(CONTROLS, (control) => (/\s/.test(control) ? ' ' : '\uFFFD'));
