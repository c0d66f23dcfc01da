import { expect, test } from 'vitest';
import { laneLabel, selectLanes } from '../../src/score/lanes.js';

const notes = (...pitches) => pitches.map((pitch) => ({ bar: 1, quarter: 0, quarters: 1, pitch, velocity: 80 }));
const score = {
  tracks: [
    { name: 'Kit', kind: 'drums', notes: notes(36, 38, 42, 46) },
    { name: 'Bass', kind: 'pitched', notes: notes(40) },
  ],
};
const picked = (...names) => selectLanes(score, names, 'tab.mid').map(laneLabel);

test('a lane is picked by track, drum, family or number, in any case', () => {
  expect(picked('bass')).toEqual(['Bass']);
  expect(picked('Hi-Hat')).toEqual(['Kit:closed hat', 'Kit:open hat']);
  expect(picked('38', 'kit:kick')).toEqual(['Kit:kick', 'Kit:snare']);
  expect(picked()).toHaveLength(5);
});

test('an unknown lane names the file and the lanes there are', () => {
  expect(() => picked('ride')).toThrow(/^tab.mid: no lane "ride". Its lanes are Kit:kick, .* Bass\.$/);
});
