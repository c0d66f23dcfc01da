// What a person has said about where the score lies in the audio: --from, --to and --anchor.
import type { CheckRecord } from './check-record.js';

type Request = CheckRecord['request'];
type Fields = Pick<Request, 'fromSeconds' | 'toSeconds' | 'anchors'>;

/** The fields that a check's request, its record and a queue item share. */
export type Placing = { readonly [Name in keyof Fields]: Readonly<Fields[Name]> };

/** Those fields alone, in one form: anchors in played order, and no empty list, which would change an item's id. */
export function placingOf({ fromSeconds, toSeconds, anchors }: Placing): Fields {
  return { fromSeconds, toSeconds, anchors: anchors?.length ? anchors.toSorted((a, b) => a.bar - b.bar) : undefined };
}

/** As `check` takes them, for example "--from 83.5 --anchor 9=101". Empty when there are none. */
export function placingOptions(placing: Placing): string {
  const { fromSeconds, toSeconds, anchors = [] } = placingOf(placing);
  return [
    ...(fromSeconds === undefined ? [] : [`--from ${fromSeconds}`]),
    ...(toSeconds === undefined ? [] : [`--to ${toSeconds}`]),
    ...anchors.map(({ bar, seconds }) => `--anchor ${bar}=${seconds}`),
  ].join(' ');
}

export const samePlacing = (a: Placing, b: Placing): boolean => placingOptions(a) === placingOptions(b);

/** `command`, followed by the options if there are any. */
export const withPlacing = (command: string, placing: Placing): string =>
  `${command} ${placingOptions(placing)}`.trimEnd();
