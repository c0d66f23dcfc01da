// Puts a judge's questions to its network, and finds the best alternative to each doubtful note.
import type { Cause } from '../../evidence/causes.js';
import { drumFamily } from '../../score/drums.js';
import { type LaneId, laneLabel } from '../../score/lanes.js';
import { groupBy, pairOff, within } from '../../stats.js';
import type { TimedLane } from '../align/timed.js';
import type { Features } from '../listen/features.js';
import { METHOD } from '../method.js';
import { shippedWeights } from '../weights.js';
import { DRUM_JUDGE } from './drums/judge.js';
import type { Finding, Judge, LaneSurvey, Question, Setting } from './judge.js';
import { cluesOf, presencesOf } from './network.js';
import { PITCH_JUDGE } from './pitched/judge.js';

export const JUDGES = { drums: DRUM_JUDGE, pitched: PITCH_JUDGE };

/** Something heard that no note explains. */
export interface Stray extends Pick<Question, 'pitch' | 'seconds' | 'endSeconds' | 'activation' | 'causes'> {
  readonly presence: number;
}

export interface NoteHearing {
  /** The probability that it is played here, in a tab with about one note in ten wrong. */
  readonly presence: number;
  /** What the listening network alone makes of it. None where it was not asked. */
  readonly activation?: number;
  readonly onsetSeconds?: number;
  readonly causes: readonly Cause[];
  /** What was played in its place: another pitch or drum, or the same one at another time. */
  readonly instead?: Stray & { readonly isMoved: boolean };
  /** The drum that its whole passage sounds like, though no single stroke need. */
  readonly soundsLike?: number;
}

export interface LaneHearing extends LaneSurvey {
  /** One for each of the lane's notes. */
  readonly notes: readonly NoteHearing[];
  readonly strays: readonly Stray[];
}

type Answer = Question & { readonly presence: number };

const { prior, leastStray, leastInstead, mostMoveSeconds } = METHOD.judge;

/** A note of which the audio says nothing keeps the probability that it had. */
export const unasked = (cause: Cause): NoteHearing => ({ presence: prior, causes: [cause] });

/** These findings put each of their notes in doubt. */
const SUSPECT: readonly Finding['kind'][] = ['other-drum', 'open', 'closed'];

const isSameSound = (a: Answer, b: Answer): boolean =>
  a.lane.midi === undefined ? a.pitch === b.pitch : drumFamily(a.pitch) === drumFamily(b.pitch);

/** Pairs notes that are likely absent with strays, one to one, the likeliest pairs first. */
function replacements(answers: readonly Answer[], { insteadSeconds }: Judge): Map<Answer, Answer> {
  const strays = answers
    .filter(({ note, presence }) => note === undefined && presence >= leastInstead)
    .sort((a, b) => a.seconds - b.seconds);
  const times = strays.map(({ seconds }) => seconds);
  const pairs = answers
    .filter(({ note, presence }) => note !== undefined && presence < METHOD.notes.absent)
    .flatMap((note) =>
      within(times, note.seconds, mostMoveSeconds).flatMap((i) => {
        const [stray, isMoved] = [strays[i], isSameSound(note, strays[i])];
        const semitones = note.lane.midi === undefined ? Math.abs(stray.pitch - note.pitch) : 0;
        const isNear = isMoved || (Math.abs(stray.seconds - note.seconds) <= insteadSeconds && semitones <= 24);
        const appeal = (stray.presence * (1 - note.presence) * (isMoved ? 0.5 : 1)) / (1 + semitones / 12);
        return isNear && stray.lane.track === note.lane.track ? [{ from: note, to: stray, appeal }] : [];
      }),
    );
  return pairOff(pairs);
}

const strayOf = ({ pitch, seconds, endSeconds, activation, causes, presence }: Answer): Stray => ({
  pitch,
  seconds,
  endSeconds,
  activation,
  causes,
  presence,
});

/** Each judged lane as one file has it, then the played drums that the score never uses. */
export function hearLanes(
  kind: keyof typeof JUDGES,
  lanes: readonly TimedLane[],
  features: Features,
  setting: Setting,
): LaneHearing[] {
  const judge = JUDGES[kind];
  const { questions, survey: surveyLanes } = judge.examine(lanes, features, setting);
  const presences = presencesOf(cluesOf(questions), shippedWeights(judge.weights));
  const answers = questions.map((question, i): Answer => ({ ...question, presence: presences[i] }));
  const replaced = replacements(answers, judge);
  // A wrong pitch is one fault of its lane. Another drum is a lane of its own, which lacks that stroke.
  const repitched = [...replaced].flatMap(([note, stray]) =>
    kind === 'drums' || isSameSound(note, stray) ? [] : [stray],
  );
  const [spent, byLane] = [new Set(repitched), groupBy(answers, ({ lane }) => laneLabel(lane))];
  const notesOf = (id: LaneId): TimedLane['notes'] =>
    lanes.find((lane) => laneLabel(lane) === laneLabel(id))?.notes ?? [];

  return surveyLanes(presences).map((survey) => {
    const own = byLane.get(laneLabel(survey)) ?? [];
    const notes = notesOf(survey).map(({ placed }) => unasked(placed ? 'out-of-range' : 'beyond-audio'));
    const suspect = new Set(
      survey.findings.flatMap((finding) => (SUSPECT.includes(finding.kind) ? finding.notes : [])),
    );
    const renamed = new Map(
      survey.findings.flatMap((finding) => {
        const { pitch = 0, notes: indexes = [] } = (finding.kind === 'other-drum' && finding.renamed) || {};
        return indexes.map((index) => [index, pitch] as const);
      }),
    );
    for (const answer of own) {
      if (answer.note === undefined) continue;
      const [{ presence, activation, hasOnset, seconds }, other] = [answer, replaced.get(answer)];
      const causes = suspect.has(answer.note) ? ['other-sound' as const, ...answer.causes] : answer.causes;
      const instead = other && { ...strayOf(other), isMoved: isSameSound(answer, other) };
      const [onsetSeconds, soundsLike] = [hasOnset ? seconds : undefined, renamed.get(answer.note)];
      notes[answer.note] = { presence, activation, causes, onsetSeconds, instead, soundsLike };
    }
    const strays = own.filter(
      (answer) =>
        answer.note === undefined && (answer.presence >= leastStray || answer.activation > 0.5) && !spent.has(answer),
    );
    return { ...survey, notes, strays: strays.map(strayOf).sort((a, b) => a.seconds - b.seconds) };
  });
}
