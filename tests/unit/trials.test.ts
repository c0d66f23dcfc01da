// A trial that is not truly wrong would blame the check for a right answer.
import { expect, test } from 'vitest';
import { songsOf } from '../../bench/trials/corpus.js';
import { audiblyResized, tied, wrongShare } from '../../bench/trials/note-faults.js';
import { takeTraps } from '../../bench/trials/take-traps.js';
import { allTakes } from '../../bench/trials/takes.js';
import { scoreSchema } from '../../src/score/ir.js';
import { needShared } from '../support/needs.js';

const notesOf = (...rows) => rows.map(([quarter, quarters, pitch]) => ({ quarter, quarters, pitch }));
const scoreOf = (notes) => ({ tracks: [{ name: 'Guitar', notes }] });
const LINE = notesOf([0, 1, 60], [1, 1, 60], [2, 1, 62], [3, 1, 60]);

test('a wrong pitch and a missing note each count as one edit', () => {
  expect(wrongShare(scoreOf(LINE), scoreOf(notesOf([0, 1, 61], [1, 1, 60], [2, 1, 62])))).toBe(0.5);
});

test('only notes that touch are tied, and a note that is struck again cannot sound longer', () => {
  expect(tied(LINE)).toEqual(notesOf([0, 2, 60], [2, 1, 62], [3, 1, 60]));
  expect(audiblyResized(LINE, 2)).toBe(3);
});

test('every wrong score is valid IR, and is the same when its song is asked for alone', async (context) => {
  needShared(context, 'corpus/songs');
  const takes = allTakes(await songsOf('drums'), await songsOf('chorales'));
  const trials = takeTraps(takes, { seed: 1, songs: /./ });
  expect(trials.filter(({ score }) => !scoreSchema.safeParse(score).success).map(({ kind }) => kind)).toEqual([]);
  const { kind, song, detail, score } = trials.findLast((trial) => trial.kind === 'a tenth of the notes wrong')!;
  const alone = takeTraps(takes, { seed: 1, songs: new RegExp(song) });
  expect(alone.find((trial) => trial.kind === kind && trial.detail === detail)?.score).toEqual(score);
});
