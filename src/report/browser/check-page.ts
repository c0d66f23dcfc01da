// Joins the map, the list and the viewer, so that all three show the same spot.
import type { CheckData } from '../data.js';
import { doubtsOf, type Spot } from '../spots.js';
import { byId, shortcuts } from './dom.js';
import { DoubtList } from './doubt-list.js';
import { LaneMap } from './lane-map.js';
import { drawPlots } from './plots.js';
import { Viewer } from './viewer.js';

export function startCheckPage(data: CheckData): void {
  drawPlots(data);
  if (!data.record.lanes.length) return;
  const doubts = doubtsOf(data.record, data.score);
  const viewer = new Viewer(data);
  const choose = (spot: Spot, play: boolean): void => {
    list.highlight(spot);
    map.highlight(spot);
    viewer.show(spot, play);
  };
  const list = new DoubtList(data.record, doubts, choose);
  const map = new LaneMap(doubts, choose);
  choose(doubts[0] ?? { lane: 0, bar: data.record.lanes[0].notes[0]?.bar ?? 1 }, false);

  const press = (selector: string) => (): void => byId('notes').querySelector<HTMLElement>(selector)?.click();
  shortcuts({
    j: () => list.step(1),
    k: () => list.step(-1),
    ' ': () => viewer.toggle(),
    1: press('[value=recording]'),
    2: press('[value=clicks]'),
    3: press('[value=score]'),
    s: press('[name=scope]:not(:checked)'),
  });
}
