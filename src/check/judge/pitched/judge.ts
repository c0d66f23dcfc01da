// The judge of pitched lanes.
import type { Cause } from '../../../evidence/causes.js';
import { isSoft } from '../../../score/dynamics.js';
import { bestOf, firstAtLeast, sumOf } from '../../../stats.js';
import type { TimedLane, TimedNote } from '../../align/timed.js';
import { isInRange } from '../../listen/activations.js';
import type { Features, PitchFeatures } from '../../listen/features.js';
import { type Player, STARTS } from '../../listen/networks.js';
import { METHOD } from '../../method.js';
import { playerOf } from '../../pairing.js';
import type { Examination, Finding, Judge, LaneSurvey, Question, Setting } from '../judge.js';
import { isFree, LaneClues, type PlacedLane, type Scene, subjectOf } from './clues.js';
import { orCopiedFaults } from './copied.js';
import { echoIn } from './echo.js';
import { claimTo } from './owners.js';
import { bodyOf, heardEnd, soundingOf } from './sound.js';
import { type PlacedNote, placeNotes, type Start, type Starts, startsNear, startsOf } from './starts.js';
import { surveyLane } from './survey.js';
import { PARTIALS, TOGETHER_SECONDS, Written } from './written.js';

/** The windows cannot resolve the pitch of a note shorter than this. */
const SHORTEST_SECONDS = 0.1;

const soundingIn = (features: PitchFeatures, notes: readonly TimedNote[], player: Player, shift = 0): number =>
  sumOf(notes, (note) => (note.placed ? soundingOf(features, note.pitch + shift, STARTS[player], bodyOf(note)) : 0));

/** A take that is nearly a quarter tone out may be tuned to either neighbour. Only the score can say which. */
function tuningShift(features: PitchFeatures, lanes: readonly TimedLane[]): number {
  const [notes, other] = [lanes.flatMap((lane) => lane.notes), -Math.sign(features.tuningCents)];
  const isNearHalf = Math.abs(features.tuningCents) > METHOD.pitch.ambiguousCents;
  return isNearHalf && soundingIn(features, notes, 'any', other) > 2 * soundingIn(features, notes, 'any') ? other : 0;
}

/** A part that is written for a singer or a bass may be played by something else. */
function playerHeard(features: PitchFeatures, lane: TimedLane): Player {
  const player = playerOf(lane);
  const share = METHOD.pitch.leastPlayerShare;
  return player === 'any' || soundingIn(features, lane.notes, player) < share * soundingIn(features, lane.notes, 'any')
    ? 'any'
    : player;
}

const isSounding = (written: Written, pitch: number, seconds: number): boolean =>
  written.isStruck(pitch, seconds) || written.ringing(pitch, seconds) > 0.5;

const isBetweenPitches = (semitonesOut: number): boolean => Math.abs(semitonesOut) > 0.3;

function causesOf({ written, isOwnStem }: Scene, own: PlacedNote, semitonesOut: number, isTwin: boolean): Cause[] {
  const { note, seconds } = own;
  const causes: (Cause | false)[] = [
    isTwin && 'doubled',
    isSoft(note) && 'soft',
    Boolean(note.glide || note.roll || note.dead) && 'technique',
    note.endSeconds - note.seconds < SHORTEST_SECONDS && 'short',
    PARTIALS.some((step) => isSounding(written, note.pitch - step, seconds)) && 'overtone',
    written.ringing(note.pitch, seconds) > 0.5 && 'repeated',
    !isOwnStem && 'masked',
    isBetweenPitches(semitonesOut) && 'between-pitches',
  ];
  return causes.filter((cause) => cause !== false);
}

/** The starts that no written note accounts for. */
const unexplained = (scene: Scene, { all }: Starts, least: number): Start[] =>
  all.filter(
    (start) =>
      start.probability >= least && isFree(scene, start) && !scene.written.isOrnament(start.pitch, start.seconds),
  );

/** Each unexplained start goes to the lane that most likely played it. A singer's or a bass's is asked about only once. */
function straysByLane(scene: Scene, lanes: readonly PlacedLane[]): Start[][] {
  const times = lanes.map(({ placed }) => placed.map(({ note }) => note.seconds));
  const strays = lanes.map((): Start[] => []);
  for (const starts of new Set(lanes.map((lane) => lane.starts))) {
    const own = [...lanes.keys()].filter((i) => lanes[i].starts === starts && lanes[i].placed.length);
    const others = lanes.filter(
      (lane) => lane.player !== 'any' && lane.starts !== starts && lanes[own[0]]?.player === 'any',
    );
    for (const start of own.length ? unexplained(scene, starts, METHOD.pitch.leastStrayStart) : []) {
      const isTheirs = (lane: PlacedLane): boolean =>
        startsNear(lane.starts, start.seconds, TOGETHER_SECONDS).some(
          ({ pitch, probability }) => pitch === start.pitch && probability > 0.5 * start.probability,
        );
      if (!others.some(isTheirs)) strays[bestOf(own, (i) => claimTo(start, lanes[i].placed, times[i]))].push(start);
    }
  }
  return strays;
}

/** The starts of notes that no track has, and that are neither sung nor the overtones of written ones. */
const strangeStarts = (scene: Scene, starts: Starts): Start[] =>
  unexplained(scene, starts, METHOD.pitch.otherPlayers.clearStart).filter((start) => {
    const body = bodyOf({ ...start, endSeconds: start.seconds + 0.25 });
    const [played, sung] = [STARTS.any, STARTS.voice].map((channel) =>
      soundingOf(scene.features, start.pitch, channel, body),
    );
    const isOvertone = [0, ...PARTIALS].some((step) => isSounding(scene.written, start.pitch - step, start.seconds));
    return played > 0.5 && sung < 0.5 && !isOvertone;
  });

/** `strange` are the times of the strange starts, in order. */
function otherPlayers(scene: Scene, strange: readonly number[], lanes: readonly PlacedLane[]): Finding[] {
  const { inMix, onStem } = METHOD.pitch.otherPlayers;
  const share = scene.isOwnStem ? onStem : inMix;
  const isMany =
    strange.length > Math.max(METHOD.density.deafNotes, share * sumOf(lanes, ({ placed }) => placed.length));
  return isMany ? [{ kind: 'other-players', notes: [], seconds: strange }] : [];
}

/** Among other tracks, a passage that one of them lacks leaves few disputes. Its plainest notes still crowd into that rest. */
function playedInRests({ placed }: PlacedLane, strange: readonly number[]): Finding[] {
  const { leastSeconds, leastNotes, perSecond } = METHOD.pitch.otherPlayers.inRests;
  const seconds = placed.slice(1).flatMap(({ note }, i) => {
    const [from, to] = [placed[i].note.endSeconds, note.seconds];
    const inside =
      to - from > leastSeconds ? strange.slice(firstAtLeast(strange, from), firstAtLeast(strange, to)) : [];
    return inside.length >= Math.max(leastNotes, perSecond * (to - from)) ? inside : [];
  });
  return seconds.length ? [{ kind: 'in-rests', notes: [], seconds }] : [];
}

function examine(
  given: readonly TimedLane[],
  { pitches, loudness }: Features,
  { isOwnStem, seeksOtherPlayers, extent }: Setting,
): Examination {
  const features = pitches as PitchFeatures;
  const shift = tuningShift(features, given);
  const lanes = given.map((lane) => ({
    ...lane,
    notes: lane.notes.map((note) => ({ ...note, pitch: note.pitch + shift })),
  }));
  const found: Partial<Record<Player, Starts>> = {};
  const startsFor = (player: Player): Starts => {
    found[player] ??= startsOf(features, player, extent);
    return found[player];
  };
  const placedLanes = lanes.map((lane): PlacedLane => {
    const player = playerHeard(features, lane);
    const asked = lane.notes.flatMap((note, index) => (note.placed && isInRange(note.pitch) ? [{ index, note }] : []));
    return { player, starts: startsFor(player), ...placeNotes(asked, startsFor(player), player, lane.program ?? 0) };
  });
  const all = placedLanes.flatMap(({ placed }) => placed);
  const scene = {
    features,
    loudness,
    isOwnStem,
    written: new Written(all),
    claimed: new Set(all.flatMap(({ start }) => start ?? [])),
  };
  const unwritten = straysByLane(scene, placedLanes);
  const echoes = unwritten.map((own, i) =>
    lanes[i].judged ? echoIn(scene, own, placedLanes[i].placed.length) : undefined,
  );
  const strays = unwritten.map((own, i) => own.filter((start) => !echoes[i]?.starts.has(start)));

  const questions = lanes.flatMap(({ track, judged }, i): Question[] => {
    const [lane, { placed, player }] = [{ track }, placedLanes[i]];
    if (!judged || !placed.length) return [];
    const clues = new LaneClues(scene, placedLanes[i]);
    const notes = placed.map((own, k): Question => {
      const isTwin = placed[k - 1]?.note.quarter === own.note.quarter && placed[k - 1].note.pitch === own.note.pitch;
      const causes = causesOf(scene, own, clues.intonation(k), isTwin);
      return {
        lane,
        ...subjectOf(own),
        pitch: own.note.pitch - shift,
        note: own.index,
        hasOnset: own.hasOnset,
        activation: own.start?.probability ?? 0,
        causes,
        clues: clues.ofNote(k),
      };
    });
    const others = strays[i].map((start): Question => {
      const endSeconds = heardEnd(features, start.pitch, STARTS[player], start.seconds);
      const { clues: own, semitones } = clues.ofStray(start, endSeconds);
      return {
        lane,
        pitch: start.pitch - shift,
        seconds: start.seconds,
        endSeconds,
        hasOnset: true,
        activation: start.probability,
        causes: isBetweenPitches(semitones) ? ['between-pitches'] : [],
        clues: own,
      };
    });
    return [...notes, ...others];
  });
  function survey(): LaneSurvey[] {
    const strange = (seeksOtherPlayers ? strangeStarts(scene, startsFor('any')) : [])
      .map(({ seconds }) => seconds)
      .sort((a, b) => a - b);
    const others = otherPlayers(scene, strange, placedLanes);
    return lanes
      .flatMap((lane, i) => {
        if (!lane.judged) return [];
        const own = surveyLane(scene, lane, placedLanes[i], lanes, echoes[i]);
        const rests = lanes.length > 1 && playerOf(lane) === 'any' ? playedInRests(placedLanes[i], strange) : [];
        const found = orCopiedFaults([...own.findings, ...rests], scene, placedLanes[i], strays[i]);
        return [
          { ...own, findings: found.map((one) => ('pitch' in one ? { ...one, pitch: one.pitch - shift } : one)) },
        ];
      })
      .map((own, i) => (i ? own : { ...own, findings: [...own.findings, ...others] }));
  }
  return { questions, survey };
}

export const PITCH_JUDGE: Judge = { weights: 'pitch-judge', insteadSeconds: 0.16, examine };
