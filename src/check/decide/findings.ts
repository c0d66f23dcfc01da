// What a judge's findings about a whole lane mean for its verdict, in words.
import type { DrumFamily } from '../../score/drums.js';
import { intervalWords, pitchName } from '../../score/spelling.js';
import { plural } from '../../words.js';
import type { Finding } from '../judge/judge.js';

const familyName = (family: DrumFamily): string => (family === 'percussion' ? 'cowbell or tambourine' : family);

/** `where` names the finding's bars. */
export function describeFinding(finding: Finding, where: string): string {
  const count = finding.notes.length;
  switch (finding.kind) {
    case 'silent':
      return `Its audio is silent, or holds only bleed, so ${where} cannot be judged.`;
    case 'dropout':
      return `The audio drops out over ${plural(count, 'note')}, in ${where}. If that is a rest, take them out. If not, find a whole copy of the recording.`;
    case 'other-stem':
      return `Its notes in ${where} are heard on the ${finding.stem} stem, and not on its own. If that is its part, say so with --stem LANE=FILE.`;
    case 'transposed':
      return `The whole track sounds ${intervalWords(finding.semitones)} than it is written.`;
    case 'too-short':
      return `${count} of its notes ring on through the rests after them, in ${where}. They may be written too short.`;
    case 'too-long':
      return `${count} of its notes stop well before their written ends, in ${where}. They may be written too long.`;
    case 'doubles':
      return `It plays the same notes as ${finding.track}, on the same audio, in ${where}. Its own stem would show whether both play.`;
    case 'other-drum':
      return `Its hits ${finding.family ? `sound more like a ${familyName(finding.family)}` : 'do not sound like this drum'}, in ${where}.`;
    case 'open':
      return `${count} of its hits ring on like an open hat, in ${where}.`;
    case 'closed':
      return `${count} of its hits stop as short as a closed hat, in ${where}.`;
    case 'hidden':
      return `${count} of its notes are hidden by other drums, in ${where}. Listen to them with reharm serve.`;
    case 'habit':
      return `${count} of its notes ${count === 1 ? 'is' : 'are'} in doubt, in ${where}. This drum may be misnamed there, or not played at all. Listen with reharm serve.`;
    case 'misplaced':
      return `${count} of its notes ${count === 1 ? 'is' : 'are'} hardly heard, in ${where}, and this drum sounds on other strokes. They may be written in the wrong place.`;
    case 'held':
      return `${count} of its repeated notes are not struck again, in ${where}. They may be held notes.`;
    case 'octave-high':
      return `${count} of its notes seem to be played an octave lower than they are written, in ${where}. Its own stem would show it.`;
    case 'faint-pitch':
      return `${count} of its notes on ${pitchName(finding.pitch)} are hardly heard to start, in ${where}. That note may not belong to the riff or chord.`;
    case 'lacking-pitch':
      return `${pitchName(finding.pitch)} seems to sound on ${finding.seconds.length} strokes where it is not written, in ${where}. The riff or chord may lack that note.`;
    case 'unrolled':
      return `${count} of its tremolos or trills are struck only once, in ${where}. They may be plain notes.`;
    case 'off-beat':
      return `${count} of its notes are played a sixteenth or more from where they are written, in ${where}. Its rhythm may be written wrong.`;
    case 'unmuted':
      return `${count} of its muted notes have no stroke that can be heard, in ${where}. They may not be played.`;
    case 'echo':
      return `${finding.seconds.length} of its notes sound again, more quietly, ${Math.round(1000 * finding.delaySeconds)} ms later, in ${where}. If that is a delay pedal, do not write them.`;
    case 'left-out':
      return `A ${familyName(finding.family)} seems to sound on ${finding.seconds.length} strokes where it is not written, in ${where}.`;
    case 'struck-again':
      return `Its held notes are struck again ${finding.seconds.length} times, in ${where}. They may be repeated notes.`;
    case 'unwritten-drum':
      return `${finding.seconds.length} strokes sound like this drum, which the score never uses, in ${where}.`;
    case 'in-rests':
      return `${finding.seconds.length} notes that no track has are played while it rests, in ${where}. Its own stem would show whether they are its own.`;
    case 'other-players':
      return `The audio holds ${finding.seconds.length} notes that no track has, in ${where}. Write that part, give stems, or name the lanes to judge with --lane.`;
  }
}

/** How many notes a lane's reason says cannot be made out. 0 for a reason that is about anything else. */
export const hiddenNotesIn = (reason: string): number =>
  Number(
    /^(\d+) of its notes (?:are hidden by other drums|(?:is|are) (?:in doubt|hardly heard))/.exec(reason)?.[1] ?? 0,
  );
