// The queue for quick readers, who compare digests and replay nothing.
import { type Digests, quickDigests } from '../evidence/digests.js';
import type { QueueItem } from './item.js';
import { readQueue } from './read.js';

/** The item as it can be believed: a `complete` that its evidence does not bear out is `queued`, with `reasons`. */
export async function believedItem(
  item: QueueItem,
  project: string,
  digests: Digests = quickDigests(),
): Promise<QueueItem> {
  if (item.state !== 'complete') return item;
  const { faults } = await (await import('./judge.js')).judgeItem(item, project, digests);
  if (!faults.length) return item;
  return { ...item, state: 'queued', disputed: undefined, reasons: faults.map(({ reason }) => reason) };
}

/** The believed items. `wanted` picks among them before any file is hashed, for example by `session`. */
export async function believedItems(
  project: string,
  wanted: (item: QueueItem) => boolean = () => true,
): Promise<QueueItem[]> {
  const digests = quickDigests();
  const items: QueueItem[] = [];
  for (const item of (await readQueue(project)).items.filter(wanted)) {
    items.push(await believedItem(item, project, digests));
  }
  return items;
}
