// What can be amiss with a drum lane as a whole. The score teaches the judge what each drum sounds like, so it could
// teach that a hat is a cowbell. The drum network owes the score nothing, and is asked instead.
import { DRUM, type DrumFamily } from '../../../score/drums.js';
import { isSoft } from '../../../score/dynamics.js';
import { bestOf, clamp, count, mean, median, sumOf } from '../../../stats.js';
import type { TimedNote } from '../../align/timed.js';
import { KIN } from '../../listen/networks.js';
import { METHOD } from '../../method.js';
import type { Finding } from '../judge.js';
import { has, isHidden } from './events.js';
import { CYMBALS, FAMILIES, KIT } from './kit.js';
import { probabilityAt, type Scene } from './scene.js';

export interface StruckNote {
  /** Its index in its lane. */
  readonly index: number;
  readonly note: TimedNote;
  /** The event at which it is written, and the one that most sounds like it. */
  readonly written: number;
  readonly event: number;
}

const { hat: CLOSED_HAT, openHat: OPEN_HAT } = DRUM;
const TIMEKEEPERS: readonly DrumFamily[] = ['hat', 'ride'];
/** The network says "hat" of any cymbal that it is unsure of, so only these names count against a passage. */
const RINGING: readonly DrumFamily[] = ['ride', 'crash'];
const { leastNotes, leastShare, leastOwn, otherLead, articulation, leftOut, besideKin } = METHOD.drums.identity;

export const hitsIn = ({ events }: Scene): number => sumOf(events, ({ hits }) => hits.length);

function soundingLike(scene: Scene, family: DrumFamily, rival: DrumFamily, notes: readonly StruckNote[]): Finding {
  const bare = notes.filter(({ written }) => !has(scene.events[written], rival)).map(({ index }) => index);
  const isCymbal = CYMBALS.includes(family) && CYMBALS.includes(rival);
  const renamed = isCymbal ? { pitch: KIT[rival].midi, notes: bare } : undefined;
  return { kind: 'other-drum', family: rival, renamed, notes: notes.map(({ index }) => index) };
}

function otherDrum(scene: Scene, family: DrumFamily, notes: readonly StruckNote[]): Finding[] {
  const firm = notes.filter(({ note, event }) => !isSoft(note) && scene.events[event].strength > 0);
  const heardAs = (other: DrumFamily): number =>
    mean(
      firm.map(({ event, written }) =>
        other !== family && has(scene.events[written], other) ? 0 : probabilityAt(scene, event, other),
      ),
    );
  const rival = bestOf(
    (scene.pieces ?? FAMILIES).filter((other) => other !== family),
    heardAs,
  );
  const isFew =
    firm.length <
    clamp(leastShare * count(scene.events, ({ hits }) => hits.length), leastNotes, METHOD.verdict.leastLaneNotes);
  const isRival = rival && heardAs(rival) > otherLead * heardAs(family);
  if (isFew) return [];
  // A piece's stem has only its own to hear, unless it holds two kinds of cymbal, or all its notes may be another drum's bleed.
  const isOtherCymbal = isRival && CYMBALS.includes(rival) && heardAs(rival) > leastOwn;
  if (scene.isKitPiece && !isOtherCymbal)
    return firm.every(({ written }) => isHidden(scene.events[written], family))
      ? [{ kind: 'hidden', notes: firm.map(({ index }) => index) }]
      : [];
  if (!(isRival || heardAs(family) < leastOwn)) return [];
  return heardAs(rival) > leastOwn
    ? [soundingLike(scene, family, rival, firm)]
    : [{ kind: 'other-drum', notes: firm.map(({ index }) => index) }];
}

function otherArticulation(scene: Scene, notes: readonly StruckNote[]): Finding[] {
  const pitch = notes[0]?.note.pitch;
  if (pitch !== CLOSED_HAT && pitch !== OPEN_HAT) return [];
  const wrong = notes.filter(({ event, written }) => {
    const [hat, open] = [probabilityAt(scene, event, 'hat'), probabilityAt(scene, event, 'open hat')];
    // The hiss of a snare or another cymbal rings on as an open hat does.
    const ringsOn = open > hat * (isHidden(scene.events[written], 'hat') ? articulation.openInHiss : articulation.open);
    return hat > 0.5 && (pitch === CLOSED_HAT ? ringsOn : open < articulation.closed * hat);
  });
  const enough = Math.min(articulation.ofLane * notes.length, articulation.ofKit * hitsIn(scene));
  const isWrong = wrong.length >= Math.max(articulation.leastNotes, enough);
  return isWrong ? [{ kind: pitch === CLOSED_HAT ? 'open' : 'closed', notes: wrong.map(({ index }) => index) }] : [];
}

/** A passage on one cymbal that is written on another, such as a chorus on the ride in a lane of hats. */
function otherCymbal(scene: Scene, family: DrumFamily, notes: readonly StruckNote[]): Finding[] {
  // An open hat rings as the others do, so it takes the whole lane to tell it from them.
  const rivals =
    CYMBALS.includes(family) && notes[0]?.note.pitch !== OPEN_HAT
      ? KIN[family].filter((kin) => RINGING.includes(kin))
      : [];
  return rivals.flatMap((rival): Finding[] => {
    const misnamed = notes.filter(
      ({ event, written }) =>
        !has(scene.events[written], rival) &&
        probabilityAt(scene, event, rival) >
          Math.max(METHOD.drums.identity.otherCymbal, otherLead * probabilityAt(scene, event, family)),
    );
    const isMany = misnamed.length >= leastNotes && misnamed.length > METHOD.verdict.disputed * hitsIn(scene);
    return isMany ? [soundingLike(scene, family, rival, misnamed)] : [];
  });
}

/** The strokes of a drum that the score never uses, where no written drum of its kin can have been taken for it. */
export function unwrittenDrum(scene: Scene, family: DrumFamily): Finding[] {
  // No piece's stem is a cowbell's, so nothing else would notice a ride that is written as one.
  const kinHeld = KIN[family].filter((kin) => kin !== 'percussion' || !scene.isKitPiece);
  const heard = (event: number): number => probabilityAt(scene, event, family);
  // A bright snare has a cymbal's hiss.
  const isMistaken = (event: number): boolean =>
    (CYMBALS.includes(family) && has(scene.events[event], 'snare')) ||
    kinHeld.some(
      (kin) =>
        has(scene.events[event], kin) && (heard(event) < besideKin || probabilityAt(scene, event, kin) < heard(event)),
    );
  const strokes = scene.events.filter(({ labelled }, i) => labelled && heard(i) > 0.6 && !isMistaken(i));
  const isMany = strokes.length >= Math.max(leastNotes, METHOD.verdict.disputed * hitsIn(scene));
  // On the stem of a single piece, any other is bleed.
  return isMany && scene.pieces?.length !== 1
    ? [{ kind: 'unwritten-drum', notes: [], seconds: strokes.map(({ seconds }) => seconds) }]
    : [];
}

/** A score that always leaves a cymbal out on the kick, say, teaches the judge that both together are the kick's sound. */
export function leftOutCymbal(scene: Scene, family: DrumFamily): Finding[] {
  if (!TIMEKEEPERS.includes(family)) return [];
  const heard = scene.events.map((_, i) => probabilityAt(scene, i, family));
  const own = heard.filter((_, i) => has(scene.events[i], family));
  if (own.length < leastNotes) return [];
  const least = Math.max(leftOut.heard, leftOut.ofUsual * median(own));
  const strokes = scene.events.filter(
    ({ hits }, i) => hits.length && heard[i] > least && !hits.some((hit) => CYMBALS.includes(hit.family)),
  );
  const isMany = strokes.length >= Math.max(leftOut.leastNotes, leftOut.ofKit * hitsIn(scene));
  return isMany ? [{ kind: 'left-out', family, notes: [], seconds: strokes.map(({ seconds }) => seconds) }] : [];
}

export function surveyDrum(scene: Scene, family: DrumFamily, notes: readonly StruckNote[]): Finding[] {
  const whole = otherDrum(scene, family, notes);
  return [...(whole.length ? whole : otherCymbal(scene, family, notes)), ...otherArticulation(scene, notes)];
}
