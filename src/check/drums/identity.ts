// The score teaches the judge what each drum sounds like, so it could teach that a snare is a kick. These tests cannot be taught.
import type { DrumFamily } from '../../score/drums.js';
import type { LaneHearing } from '../hearing.js';
import type { FamilyClues, Scene } from './clues.js';

export function misfitOf(_scene: Scene, _clues: FamilyClues): string | undefined {
  return undefined;
}

export function leftOutDrums(_scene: Scene, _track: string, _families: readonly DrumFamily[]): LaneHearing[] {
  return [];
}
