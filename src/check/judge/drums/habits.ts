// A fault that runs through one kind of stroke looks right to the judge, which sets each note beside its fellows. A second
// network was shown such tabs, and says of each question how likely it is that the score is wrong there by habit.
import type { DrumFamily } from '../../../score/drums.js';
import { type LaneId, sameLane } from '../../../score/lanes.js';
import { count, mean, quantile, sumOf } from '../../../stats.js';
import { METHOD } from '../../method.js';
import { shippedWeights } from '../../weights.js';
import type { Finding, Question } from '../judge.js';
import { habitCluesOf, presencesOf } from '../network.js';
import { type DrumEvent, has, isAlone, isHidden } from './events.js';
import { probabilityAt, type Scene } from './scene.js';
import { hitsIn, type StruckNote } from './survey.js';

export interface Weighed {
  readonly question: Question;
  readonly presence: number;
  readonly habit: number;
}

const { likely, possible, leastNotes, ofKit, omitted, misplaced } = METHOD.drums.habits;

const isWritten = ({ hits }: DrumEvent): boolean => hits.length > 0;

/** What sounds before the score's first stroke or after its last, such as a count-in, is no habit of the tab. */
export function weigh({ events }: Scene, questions: readonly Question[], presences: readonly number[]): Weighed[] {
  const habits = presencesOf(habitCluesOf(questions), shippedWeights('drum-habits'));
  const [from, to] = [events.find(isWritten)?.seconds ?? 0, events.findLast(isWritten)?.seconds ?? 0];
  return questions
    .map((question, i) => ({ question, presence: presences[i], habit: habits[i] }))
    .filter(({ question: { note, seconds } }) => note !== undefined || (seconds >= from && seconds <= to));
}

const isDisputed = ({ question, presence }: Weighed): boolean =>
  question.note === undefined ? presence >= METHOD.notes.unwritten.drums : presence < METHOD.notes.absent;

const manyIn = (scene: Scene): number => Math.max(leastNotes, ofKit * hitsIn(scene));

/** Many disputes speak for themselves. */
const isUnspoken = (scene: Scene, found: readonly Weighed[]): boolean => count(found, isDisputed) < manyIn(scene);

function inLane(kind: 'habit' | 'misplaced', found: readonly Weighed[], own: LaneId): Finding[] {
  const notes = found.flatMap(({ question: { lane, note = [] } }) => (sameLane(lane, own) ? note : []));
  return notes.length ? [{ kind, notes }] : [];
}

/** `family` holds the questions about all of one drum's lanes. These are the notes of `own`, which is one of them. */
export function habitualNotes(scene: Scene, family: readonly Weighed[], own: LaneId): Finding[] {
  const found = family.filter(({ question, habit }) => question.note !== undefined && habit >= likely);
  return found.length >= manyIn(scene) && isUnspoken(scene, found) ? inLane('habit', found, own) : [];
}

/** A listener may be deaf to a new kit's cymbal, or imagine it. It seldom does both, as it does when the cymbal is misplaced. */
export function misplacedNotes(scene: Scene, family: readonly Weighed[], own: LaneId): Finding[] {
  const passed = family.filter((weighed) => !isDisputed(weighed));
  const faint = passed.filter(
    ({ question: { note, activation, causes } }) =>
      note !== undefined && activation < misplaced.faint && !causes.includes('soft'),
  );
  const plain = count(passed, ({ question }) => question.note === undefined && question.activation > misplaced.plain);
  const isMany = Math.min(faint.length, plain) >= Math.max(misplaced.leastNotes, misplaced.ofKit * hitsIn(scene));
  return isMany ? inLane('misplaced', faint, own) : [];
}

/** A right tab has next to no such strokes, so even faint doubts about them add up. */
export function habitualOmissions(scene: Scene, family: DrumFamily, weighed: readonly Weighed[]): Finding[] {
  const found = weighed.filter(
    ({ question, habit }) =>
      question.note === undefined && question.activation > omitted.activation && habit > omitted.habit,
  );
  const expected = sumOf(found, ({ habit }) => habit);
  const isMany = found.length >= leastNotes && expected >= Math.max(omitted.least, omitted.ofKit * hitsIn(scene));
  return isMany && isUnspoken(scene, found)
    ? [{ kind: 'left-out', family, notes: [], seconds: found.map(({ question }) => question.seconds) }]
    : [];
}

/**
 * A cymbal's notes on other drums' strokes that nothing vouches for: they are faint beside the rest, or it has no stroke
 * to itself at all. `habits` has a value for each of the lane's `notes`, and clears those that are plainly right.
 */
export function hiddenNotes(
  scene: Scene,
  family: DrumFamily,
  notes: readonly StruckNote[],
  habits: readonly number[],
): Finding[] {
  const { heardElsewhere, heardShared, share } = METHOD.drums.identity.hidden;
  const heard = ({ event }: StruckNote): number => probabilityAt(scene, event, family);
  const usual = quantile(notes.map(heard), 0.7);
  const isFaint = (own: StruckNote): boolean =>
    usual > heardElsewhere && !isAlone(scene.events[own.written], family) && heard(own) < heardShared * usual;
  const isDrumCovered = scene.events.every((event) => !has(event, family) || isHidden(event, family));
  const isLaneCovered = notes.every(({ written }) => isHidden(scene.events[written], family));
  const isCovered = isDrumCovered || (isLaneCovered && mean(habits) >= possible.ofLane);
  const hidden = [...notes.keys()].filter((i) => isCovered || isFaint(notes[i]));
  const isMany = hidden.length >= Math.max(METHOD.drums.identity.leastNotes, share * notes.length);
  return isMany && mean(hidden.map((i) => habits[i])) >= possible.ofDrum
    ? [{ kind: 'hidden', notes: hidden.map((i) => notes[i].index) }]
    : [];
}
