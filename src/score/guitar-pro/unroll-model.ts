// Writes out the repeats of alphaTab's model, keeping all else that is on its page.
import { model, Settings } from '@coderline/alphatab';

type Json = Map<string, unknown>;

const ROUTE_KEYS = ['isrepeatstart', 'repeatcount', 'alternateendings', 'directions', 'syncpoints'];

const listAt = (json: Json, key: string): Json[] => (json.get(key) as Json[] | undefined) ?? [];

/** A new model with the bars of `score` in this order. */
export function unrollModel(score: model.Score, order: readonly number[]): model.Score {
  const json = model.JsonConverter.scoreToJsObject(score) as Json;
  const reorder = (owner: Json, key: string): void => {
    const bars = listAt(owner, key);
    owner.set(
      key,
      order.map((index) => bars[index]),
    );
  };
  for (const masterBar of listAt(json, 'masterbars')) for (const key of ROUTE_KEYS) masterBar.delete(key);
  reorder(json, 'masterbars');
  const staves = listAt(json, 'tracks').flatMap((track) => listAt(track, 'staves'));
  const notes = ['bars', 'voices', 'beats', 'notes'].reduce(
    (all, key) => all.flatMap((each) => listAt(each, key)),
    staves,
  );
  // Ties and slides name their other end by id. Without ids, they are found again in the new order.
  for (const note of notes) for (const key of [...note.keys()]) if (key.endsWith('noteid')) note.delete(key);
  for (const staff of staves) reorder(staff, 'bars');
  const unrolled = model.JsonConverter.jsObjectToScore(json, new Settings());
  renumber(unrolled);
  return unrolled;
}

/** A .gp refers to everything by id, and the copies of a bar came with the same ones. */
function renumber(score: model.Score): void {
  const bars = score.tracks.flatMap(({ staves }) => staves.flatMap((staff) => staff.bars));
  const voices = bars.flatMap((bar) => bar.voices);
  const beats = voices.flatMap((voice) => voice.beats);
  for (const items of [bars, voices, beats, beats.flatMap((beat) => beat.notes)]) {
    for (const [id, item] of items.entries()) item.id = id;
  }
}
