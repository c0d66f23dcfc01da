// What needs an ear in one record. It is pure: the changes are those that `settle` stored with its items.

import { notesInDoubt } from '../check/decide/again.js';
import { changeKey, runsOfBars } from '../completion/queue/changes/waiting.js';
import type { QueueItem } from '../completion/queue/item.js';
import { judgeContent } from '../completion/queue/judge.js';
import { correctionsOf } from '../disputes/disputes.js';
import { fifthsOf } from '../disputes/key.js';
import { doubtOf, removalOf } from '../disputes/notes.js';
import { picks } from '../disputes/select.js';
import { isNoteEdit } from '../edit/edit.js';
import { CAUSE_WORDS } from '../evidence/causes.js';
import type { CheckRecord, JudgedLane, JudgedNote } from '../evidence/check-record.js';
import { passesControls } from '../evidence/terms.js';
import { claimsOf, formOf, rulingOnEdit } from '../rulings/edits.js';
import { acceptanceDraft, withRulings } from '../rulings/ruled.js';
import type { Ruling, Sound } from '../rulings/ruling.js';
import { audioOf, rulingsOn, saidOf, soundsIn } from '../rulings/sounds.js';
import type { LaneId } from '../score/lanes.js';
import { barsRange, positionLabel } from '../score/position.js';
import { pitchName } from '../score/spelling.js';
import { groupBy, rounded, sumOf } from '../stats.js';
import { counted } from '../words.js';
import type { Entry } from './entry.js';

type Found = Omit<Entry, 'record' | 'score' | 'fromSeconds' | 'toSeconds'>;
type Ranked = Pick<Entry, 'blocks' | 'doubt' | 'fromSeconds'> & { readonly kind: string };
type Blocked = (lane?: LaneId) => string[];

/** Nobody can keep more than this in their ear for one answer. */
const MOST_RUN_BARS = 8;

const opposite = (sounds: readonly Sound[]): Sound[] => sounds.map((sound) => ({ ...sound, played: !sound.played }));
const keyOf = (kind: string, audio: readonly string[], sounds: readonly Sound[], ...more: unknown[]): string =>
  changeKey(
    kind,
    audio,
    sounds.map(({ track, pitch, seconds }) => [track, pitch, rounded(seconds, 1)]),
    ...more,
  ).slice(0, 8);
const timesOf = (sounds: readonly Sound[]): number[] =>
  [...new Set(sounds.map(({ seconds }) => seconds))].sort((a, b) => a - b);

function corrections(record: CheckRecord, rulings: readonly Ruling[], blocked: Blocked): Found[] {
  const [ruled, soundOf] = [rulingOnEdit(record, rulings), soundsIn(record)];
  return correctionsOf(record).flatMap(({ lane, firstBar, lastBar, where, what, confidence, edits: all }): Found[] => {
    const edits = all.filter((edit) => !ruled(edit));
    if (!edits.length) return [];
    const audio = audioOf(record, lane);
    const sounds = edits.filter(isNoteEdit).flatMap((edit) => claimsOf(edit, soundOf));
    const form = edits.flatMap((edit) => (isNoteEdit(edit) ? [] : formOf(edit, record)));
    const [apply, keep] = [sounds, opposite(sounds)].map((own) =>
      form.length ? { audio, form } : { audio, sounds: own },
    );
    const { op } = edits[0];
    const ofNote =
      op === 'add' ? { played: apply, 'not-played': keep } : op === 'remove' && { played: keep, 'not-played': apply };
    return [
      {
        key: keyOf(
          'correction',
          audio,
          sounds,
          form.map((one) => ({ ...one, seconds: Math.round(one.seconds ?? 0) })),
        ),
        kind: 'correction',
        blocks: blocked(lane),
        ...{ lane, firstBar, lastBar, where, what, confidence, edits },
        noteSeconds: timesOf(sounds),
        doubt: confidence * (form.length ? record.totals.judged : edits.length),
        answers: { apply, keep, ...ofNote },
      },
    ];
  });
}

function unclearRuns(lane: JudgedLane, isTaken: (note: JudgedNote) => boolean): JudgedNote[][] {
  const unclear = notesInDoubt(lane).filter((note) => !isTaken(note));
  return [...groupBy(unclear, ({ cause }) => cause).values()]
    .flatMap(runsOfBars)
    .flatMap((run) => [...groupBy(run, ({ bar }) => Math.floor((bar - run[0].bar) / MOST_RUN_BARS)).values()]);
}

/** Notes that a proposed pattern takes in are heard with that. */
function unclearNotes(
  record: CheckRecord,
  rulings: readonly Ruling[],
  proposed: readonly Found[],
  blocked: Blocked,
): Found[] {
  const [soundOf, said, fifths] = [soundsIn(record), saidOf(record, rulings), fifthsOf(record)];
  const taken = new Set(
    proposed.flatMap(({ edits }) => edits.flatMap((edit) => (edit.op === 'remove' ? JSON.stringify(edit) : []))),
  );
  return record.lanes.flatMap((lane) =>
    unclearRuns(
      lane,
      (note) => taken.has(JSON.stringify(removalOf(lane, note))) || Boolean(said.of({ track: lane.track, ...note })),
    ).map((run): Found => {
      const [{ track, midi }, [first], lastBar] = [lane, run, run[run.length - 1].bar];
      const [audio, edits] = [audioOf(record, lane), run.map((note) => removalOf(lane, note))];
      const sounds = edits.map((edit) => soundOf(edit, true));
      const notes =
        run.length === 1 && midi === undefined ? pitchName(first.pitch, fifths) : counted(run.length, 'note');
      return {
        key: keyOf('unclear', audio, sounds),
        kind: 'unclear',
        blocks: blocked(lane),
        lane: { track, midi },
        ...{ firstBar: first.bar, lastBar, edits },
        where:
          run.length > 1
            ? barsRange(record.bars, first.bar, lastBar)
            : positionLabel(record.bars[first.bar - 1], first.quarter),
        what: `${notes} unclear, because of ${CAUSE_WORDS[first.cause ?? 'masked']}`,
        noteSeconds: timesOf(sounds),
        doubt: sumOf(run, doubtOf),
        answers: { played: { audio, sounds }, 'not-played': { audio, sounds: opposite(sounds) } },
      };
    }),
  );
}

function changes(record: CheckRecord, items: readonly QueueItem[], rulings: readonly Ruling[]): Found[] {
  const audio = audioOf(record);
  const answered = new Set(rulingsOn(record.inputs, rulings).flatMap((ruling) => ruling.changes ?? []));
  const all = items.flatMap(({ id, waiting = [] }) => waiting.map((one) => ({ id, ...one })));
  const open = all.filter((one) => !one.changes.every((key) => answered.has(key)));
  return [...groupBy(open, (one) => changeKey(one.changes).slice(0, 8))].map(([key, alike]) => {
    const { id: _, changes: keys, sounds, ...place } = alike[0];
    return {
      key,
      kind: 'change',
      blocks: alike.map(({ id }) => id),
      ...place,
      noteSeconds: timesOf(sounds),
      doubt: keys.length,
      edits: [],
      answers: { confirm: { audio, changes: keys, sounds }, reject: { audio, changes: keys } },
    };
  });
}

/** What blocks an item comes first, then what settles the most doubt. A whole record is accepted last. */
export const mostUsefulFirst = (a: Ranked, b: Ranked): number =>
  Number(b.blocks.length > 0) - Number(a.blocks.length > 0) ||
  Number(a.kind === 'record') - Number(b.kind === 'record') ||
  b.doubt - a.doubt ||
  a.fromSeconds - b.fromSeconds;

/** `items` are those that cite the record. What has been ruled on is left out. */
export function entriesOf(record: CheckRecord, items: readonly QueueItem[], rulings: readonly Ruling[]): Entry[] {
  const ruled = withRulings(record, rulings);
  if (ruled.acceptedBy) return [];
  const open = items.filter(({ state }) => state !== 'complete');
  const held = open.filter((item) => judgeContent(item, [record], rulings).faults.length > 0);
  const blocked: Blocked = (lane) => held.filter(({ lanes }) => !lane || picks(lanes, lane)).map(({ id }) => id);
  const { verdict, reasons } = ruled.record;
  // On what may be another song, no answer about a note settles anything, and its entries would bury the other songs'.
  const isOfSong = passesControls(record.controls);
  const proposed = isOfSong ? corrections(record, rulings, blocked) : [];
  const unclear = verdict === 'refuted' || !isOfSong ? [] : unclearNotes(record, rulings, proposed, blocked);
  const { audio, accepts } = acceptanceDraft(record);
  const whole: Found = {
    key: keyOf('record', audio, [], accepts),
    kind: 'record',
    blocks: blocked(),
    ...{ firstBar: 1, lastBar: record.bars.length, noteSeconds: [], doubt: 0, edits: [] },
    where: 'the whole song',
    what: `it is ${verdict}: ${reasons[0]}`,
    answers: { accept: { audio, accepts } },
  };
  const score = record.inputs.find(({ role }) => role === 'score')?.path ?? '';
  return [
    ...proposed,
    ...unclear.filter(({ blocks }) => blocks.length || verdict === 'inconclusive'),
    ...changes(record, open, rulings),
    ...(verdict === 'supported' ? [] : [whole]),
  ]
    .map((found) => ({
      ...found,
      record: record.id,
      score,
      doubt: rounded(found.doubt, 2),
      fromSeconds: record.bars[found.firstBar - 1]?.seconds ?? 0,
      toSeconds: record.bars[found.lastBar]?.seconds ?? record.endSeconds,
    }))
    .sort(mostUsefulFirst);
}
