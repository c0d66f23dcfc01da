// What a record's numbers mean, to the check that writes them and to all that reads them.

/** A dispute or a correction is sure from this probability. */
export const SURE = 0.9;

/** A note this close before a bar line belongs to the bar that it opens. */
export const EDGE_SECONDS = 0.06;

/** A take that fails a control may be of another song, and then says nothing about any note. */
export const passesControls = (controls: readonly { readonly outcome: string }[]): boolean =>
  controls.every(({ outcome }) => outcome !== 'failed');
