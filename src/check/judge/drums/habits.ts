// A fault that runs through one kind of stroke looks right to the judge, which sets each note beside its fellows. A second
// network was shown such tabs, and says of each question how likely it is that the score is wrong there by habit.
import type { DrumFamily } from '../../../score/drums.js';
import { type LaneId, sameLane } from '../../../score/lanes.js';
import { count, mean, quantile } from '../../../stats.js';
import { METHOD } from '../../method.js';
import { shippedWeights } from '../../weights.js';
import type { Finding, Question } from '../judge.js';
import { habitCluesOf, presencesOf } from '../network.js';
import { has, isAlone, isHidden } from './events.js';
import { CYMBALS } from './kit.js';
import { probabilityAt, type Scene } from './scene.js';
import { hitsIn, type StruckNote } from './survey.js';

export interface Weighed {
  readonly question: Question;
  readonly presence: number;
  readonly habit: number;
}

const { likely, possible, leastNotes, ofKit } = METHOD.drums.habits;

export function weigh(questions: readonly Question[], presences: readonly number[]): Weighed[] {
  const habits = presencesOf(habitCluesOf(questions), shippedWeights('drum-habits'));
  return questions.map((question, i) => ({ question, presence: presences[i], habit: habits[i] }));
}

const isDisputed = ({ question, presence }: Weighed): boolean =>
  question.note === undefined ? presence >= METHOD.notes.unwritten : presence < METHOD.notes.absent;

/** Those of one drum's questions that are likely wrong by habit, if they are many. Many disputes speak for themselves. */
function habitual(scene: Scene, questions: readonly Weighed[]): Question[] {
  const [found, enough] = [
    questions.filter(({ habit }) => habit >= likely),
    Math.max(leastNotes, ofKit * hitsIn(scene)),
  ];
  return found.length >= enough && count(found, isDisputed) < enough ? found.map(({ question }) => question) : [];
}

/** `family` holds the questions about all of one drum's lanes. These are the notes of `own`, which is one of them. */
export function habitualNotes(scene: Scene, family: readonly Weighed[], own: LaneId): Finding[] {
  const written = family.filter(({ question }) => question.note !== undefined);
  const notes = habitual(scene, written).flatMap(({ lane, note = [] }) => (sameLane(lane, own) ? note : []));
  return notes.length ? [{ kind: 'habit', notes }] : [];
}

export function habitualOmissions(scene: Scene, family: readonly Weighed[]): Finding[] {
  const strays = family.filter(
    ({ question }) => question.note === undefined && question.activation > METHOD.drums.identity.leftOut.heard,
  );
  const seconds = habitual(scene, strays).map((stray) => stray.seconds);
  return seconds.length ? [{ kind: 'left-out', notes: [], seconds }] : [];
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
  if (!CYMBALS.includes(family)) return [];
  const { heardElsewhere, heardShared, share } = METHOD.drums.identity.hidden;
  const heard = ({ event }: StruckNote): number => probabilityAt(scene, event, family);
  const usual = quantile(notes.map(heard), 0.7);
  const isFaint = (own: StruckNote): boolean =>
    usual > heardElsewhere && !isAlone(scene.events[own.written], family) && heard(own) < heardShared * usual;
  const isNeverAlone = scene.events.every((event) => !has(event, family) || isHidden(event, family));
  const hidden = [...notes.keys()].filter((i) => isNeverAlone || isFaint(notes[i]));
  const isMany = hidden.length >= Math.max(METHOD.drums.identity.leastNotes, share * notes.length);
  return isMany && mean(hidden.map((i) => habits[i])) >= possible
    ? [{ kind: 'hidden', notes: hidden.map((i) => notes[i].index) }]
    : [];
}
