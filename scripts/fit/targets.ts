// What a listening network should say of each frame of a scene.
import { DRUM_SOUNDS, PITCH_OUTPUTS, PITCHES, type Player, STARTS } from '../../src/check/listen/networks.js';
import { LOWEST_PITCH } from '../../src/check/listen/pitch-spectra.js';
import { METHOD } from '../../src/check/method.js';
import { drumFamily } from '../../src/score/drums.js';
import type { Scene } from './scenes.js';
import type { PlayedNote, PlayedPart } from './sound.js';

/** A later mark overrules a lesser one. */
export const TARGET = { no: 0, either: 1, yes: 2 } as const;

class Targets {
  readonly data: Uint8Array;

  constructor(
    readonly frames: number,
    readonly columns: number,
    readonly framesPerSecond: number,
  ) {
    this.data = new Uint8Array(frames * columns);
  }

  mark(column: number, fromSeconds: number, toSeconds: number, target: number): void {
    if (column < 0 || column >= this.columns) return;
    const last = Math.min(this.frames - 1, Math.floor(toSeconds * this.framesPerSecond));
    for (let frame = Math.max(0, Math.ceil(fromSeconds * this.framesPerSecond)); frame <= last; frame++)
      this.data[frame * this.columns + column] = Math.max(this.data[frame * this.columns + column], target);
  }
}

function markNote(targets: Targets, note: PlayedNote, channel: number, { slackSeconds }: PlayedPart): void {
  const { seconds, endSeconds } = note;
  const starts = (note.pitch - LOWEST_PITCH) * PITCH_OUTPUTS + channel;
  const [sure, loose] = [0.42 * slackSeconds, 0.8 * slackSeconds];
  targets.mark(starts, seconds - loose, seconds + loose, TARGET.either);
  targets.mark(starts + 1, seconds - loose, endSeconds + 0.08, TARGET.either);
  if (note.dead) return;
  targets.mark(starts, seconds - sure, seconds + sure, TARGET.yes);
  const steadySeconds = note.glide ? 0 : Math.max(0.04, endSeconds - seconds - 0.05);
  targets.mark(starts + 1, seconds + 0.01, seconds + steadySeconds, TARGET.yes);
  for (let step = -4; note.glide && step <= 4; step++)
    for (const own of [0, 1])
      targets.mark(starts + step * PITCH_OUTPUTS + own, seconds - loose, endSeconds + 0.08, TARGET.either);
}

export function pitchTargets({ parts, unknown }: Scene, frames: number): Uint8Array {
  const targets = new Targets(frames, PITCHES * PITCH_OUTPUTS, METHOD.pitch.framesPerSecond);
  const known = Object.entries(STARTS).flatMap(([player, channel]) =>
    unknown.includes(player as Player) ? [] : [channel, channel + 1],
  );
  for (let channel = 0; channel < PITCH_OUTPUTS; channel++)
    if (!known.includes(channel))
      for (let i = channel; i < targets.data.length; i += PITCH_OUTPUTS) targets.data[i] = TARGET.either;
  for (const part of parts) {
    if (part.player === 'drums') continue;
    // A few known notes among many unknown ones would teach only to say yes.
    const players = new Set([part.player, 'any' as const].filter((player) => !unknown.includes(player)));
    for (const player of players) for (const note of part.notes) markNote(targets, note, STARTS[player], part);
  }
  return targets.data;
}

const OPEN_HAT = 46;

export function drumTargets({ parts, unknown, pieces }: Scene, frames: number): Uint8Array {
  const targets = new Targets(frames, DRUM_SOUNDS.length, METHOD.drums.framesPerSecond);
  for (const [column, sound] of DRUM_SOUNDS.entries())
    if (unknown.includes(sound)) targets.mark(column, 0, Infinity, TARGET.either);
  for (const { pitch, seconds } of parts.flatMap((part) => (part.player === 'drums' ? part.notes : []))) {
    if (pieces && !pieces.includes(drumFamily(pitch))) continue;
    for (const sound of pitch === OPEN_HAT ? (['hat', 'open hat'] as const) : [drumFamily(pitch)]) {
      targets.mark(DRUM_SOUNDS.indexOf(sound), seconds - 0.035, seconds + 0.035, TARGET.either);
      targets.mark(DRUM_SOUNDS.indexOf(sound), seconds - 0.015, seconds + 0.015, TARGET.yes);
    }
  }
  return targets.data;
}
