// A bar in notation, engraved by alphaTab, with the notes in question marked.

import { Logger, LogLevel, model, NotationElement, rendering, Settings } from '@coderline/alphatab';
import { buildModel } from '../../score/guitar-pro/build.js';
import type { Score, Track } from '../../score/ir.js';
import { clamp } from '../../stats.js';
import { excerptOf, noteAt } from '../excerpt.js';
import { Html, html } from '../html.js';
import type { LaneNote } from '../spots.js';
import { STATUS, type Status } from '../words.js';
import { byId, fill } from './dom.js';

Logger.logLevel = LogLevel.None;

const LEAST_PX_PER_BEAT = 21;
const SCALE = { least: 0.72, most: 1.25 };
/** alphaTab takes only fixed colours, so each of these stands for one of the page's, which follow light and dark. */
const INKS = ['ink', 'staff', 'absent', 'unwritten', 'unclear'];
const inkOf = (name: string): model.Color => new model.Color(0, 0, 1 + INKS.indexOf(name));
const themed = (svg: string): string => svg.replace(/"#00000([1-5])"/g, (_, ink) => `"var(--${INKS[ink - 1]})"`);

function settingsAt(scale: number): Settings {
  const settings = new Settings();
  Object.assign(settings.core, { engine: 'svg', enableLazyLoading: false, includeNoteBounds: true });
  Object.assign(settings.display, { scale, justifyLastSystem: true, padding: [2, 16], firstSystemPaddingTop: 0 });
  const ink = inkOf('ink');
  const colours = {
    mainGlyphColor: ink,
    secondaryGlyphColor: ink,
    barSeparatorColor: ink,
    staffLineColor: inkOf('staff'),
  };
  Object.assign(settings.display.resources, colours);
  const { EffectDynamics, EffectTempo, TrackNames, BarNumber, GuitarTuning } = NotationElement;
  for (const element of [EffectDynamics, EffectTempo, TrackNames, BarNumber, GuitarTuning]) {
    settings.notation.elements.set(element, false);
  }
  return settings;
}

function colour(note: model.Note, status: Status): void {
  note.style = new model.NoteStyle();
  note.style.colors.set(model.NoteSubElement.StandardNotationNoteHead, inkOf(status));
  note.style.colors.set(model.NoteSubElement.StandardNotationAccidentals, inkOf(status));
}

function engrave(
  built: model.Score,
  roomPx: number,
  beats: number,
): { svg: string; bounds: rendering.BoundsLookup | null } {
  const neededPx = 110 + LEAST_PX_PER_BEAT * beats;
  const scale = clamp(roomPx / neededPx, SCALE.least, SCALE.most);
  const renderer = new rendering.ScoreRenderer(settingsAt(scale));
  renderer.width = Math.max(roomPx, Math.floor(scale * neededPx));
  let svg = '';
  renderer.partialRenderFinished.on(({ renderResult, firstMasterBarIndex, y }) => {
    if (firstMasterBarIndex >= 0) svg += `<div style="padding-top:${y}px">${renderResult}</div>`;
  });
  renderer.renderScore(built, [0]);
  return { svg: themed(svg), bounds: renderer.boundsLookup };
}

/** `doubts` are the notes of this track and bar that were not plainly heard. */
export function drawNotation(
  score: Score,
  track: Track,
  bar: number,
  doubts: readonly LaneNote[],
  chosen?: LaneNote,
): void {
  const excerpt = excerptOf(
    score,
    track,
    bar,
    doubts.filter(({ status }) => status === 'unwritten'),
  );
  const built = buildModel(excerpt.score);
  const [written] = built.tracks[0].staves[0].bars;
  const { beats } = written.voices[0];
  written.barLineRight = model.BarLineStyle.Regular;
  if (track.kind === 'drums') for (const beat of beats) beat.preferredBeamDirection = rendering.BeamDirection.Up;
  const marked = doubts.flatMap((doubt) => {
    const note = noteAt(built, excerpt.place(doubt));
    return note ? { doubt, note } : [];
  });
  for (const { doubt, note } of marked) colour(note, doubt.status);

  const frame = byId('notation');
  const { svg, bounds } = engrave(built, frame.clientWidth, beats.length);
  const marks = marked.map(({ doubt, note }) => {
    const head = bounds?.findBeat(note.beat)?.notes?.find((each) => each.note === note)?.noteHeadBounds;
    if (!head) return undefined;
    const [x, y] = [head.x + head.w / 2, head.y + head.h / 2];
    return html`<i class="pin ${doubt.status}${doubt === chosen && ' chosen'}" style="left:${x}px">${STATUS[doubt.status].sign}</i>
${doubt === chosen && html`<span class="ring ${doubt.status}" style="left:${x}px;top:${y}px"></span>`}`;
  });
  fill(frame, html`<div class="staff" role="img" aria-label="The bar in notation">${new Html(svg)}${marks}</div>`);
  const ring = frame.querySelector<HTMLElement>('.ring');
  frame.scrollLeft = (ring?.offsetLeft ?? 0) - frame.clientWidth / 2;
}
