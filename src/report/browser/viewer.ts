// Shows a spot, and plays it.

import type { Track } from '../../score/ir.js';
import type { CheckData } from '../data.js';
import { html } from '../html.js';
import {
  clockSeconds,
  type LaneNote,
  laneNotes,
  type Spot,
  type Stretch,
  sideOf,
  stretchOf,
  writtenNotes,
} from '../spots.js';
import { mark, timeName } from '../words.js';
import { byId, fill, onNewWidth } from './dom.js';
import { findingOf, placeOf, subjectOf } from './finding.js';
import { Loop } from './loop.js';
import { drawNotation } from './notation.js';
import { scoreSound, timingOf, withClicks } from './sounds.js';
import { wake } from './speaker.js';
import { axisFor, drawOverlay, drawSpectrogram, type ShownNote } from './spectrogram.js';
import type { Timing } from './synth.js';
import { recorded } from './tapes.js';

const UNWRITTEN_BOX_SECONDS = 0.2;

const chosenIn = <Value extends string>(group: string): Value =>
  document.querySelector<HTMLInputElement>(`input[name=${group}]:checked`)?.value as Value;
const isSame = (a: LaneNote, b?: LaneNote): boolean =>
  a.seconds === b?.seconds && a.pitch === b.pitch && a.status === b.status;

export class Viewer {
  readonly #loop = new Loop(byId('playhead'));
  readonly #timing: Timing;
  readonly #hasStems: boolean;
  #spot: Spot = { lane: 0, bar: 1 };
  #playing = false;
  /** Counts requests, so that a slow one cannot overtake a later one. */
  #turn = 0;

  constructor(readonly data: CheckData) {
    this.#timing = timingOf(data.record);
    this.#hasStems = data.record.inputs.filter(({ role }) => role === 'audio').length > 1;
    byId('scope').hidden = !this.#hasStems;
    byId('play').addEventListener('click', () => this.toggle());
    byId('notes').addEventListener('change', ({ target }) => {
      if (target instanceof HTMLInputElement) void this.#sound(true);
    });
    onNewWidth(byId('notation'), () => this.#notate());
  }

  /** It goes on playing if it was, and starts to when `play` is set. */
  show(spot: Spot, play = false): void {
    const { record } = this.data;
    const { note } = spot;
    this.#spot = spot;
    if (play) this.#setPlaying(true);
    fill(byId('spot-title'), html`${subjectOf(record, spot)} <span>${placeOf(record, spot)}</span>`);
    const seconds = note?.seconds ?? record.bars[spot.bar - 1].seconds;
    const presence = note?.presence !== undefined && ` · presence\u00a0${Math.round(100 * note.presence)}\u00a0%`;
    fill(
      byId('spot-finding'),
      html`${note && mark(note.status)} <b>${findingOf(record, spot)}</b> · at ${timeName(seconds)}${presence}`,
    );
    byId('scope-stem').textContent = record.inputs[record.lanes[spot.lane].audio[0]].path;
    this.#notate();
    void this.#sound(false);
  }

  toggle(): void {
    this.#setPlaying(!this.#playing);
    if (this.#playing) void this.#sound(false);
  }

  #setPlaying(playing: boolean): void {
    if (playing) wake();
    else this.#loop.stop();
    this.#playing = playing;
    byId('play').setAttribute('aria-pressed', `${playing}`);
    byId('play').textContent = playing ? 'Stop' : 'Play';
  }

  #track(): Track | undefined {
    return this.data.score?.tracks.find(({ name }) => name === this.data.record.lanes[this.#spot.lane].track);
  }

  #notate(): void {
    const { record, score } = this.data;
    const { lane, bar, note } = this.#spot;
    const judged = record.lanes[lane];
    if (!score) {
      fill(
        byId('notation'),
        html`<p class="notice">The score has changed since it was judged, so it is not shown.</p>`,
      );
      return;
    }
    const doubts = laneNotes(judged).filter(
      (each) => each.bar === bar && each.status !== 'heard' && !sideOf(record.bars[bar - 1], each),
    );
    const track = this.#track() ?? { name: judged.track, kind: 'drums', notes: [] };
    drawNotation(
      score,
      track,
      bar,
      doubts,
      doubts.find((each) => isSame(each, note)),
    );
  }

  #shownIn({ fromSeconds, toSeconds }: Stretch): ShownNote[] {
    const lane = this.data.record.lanes[this.#spot.lane];
    const written = writtenNotes(this.data.score, lane.track);
    return laneNotes(lane)
      .filter((note) => clockSeconds(note) >= fromSeconds && clockSeconds(note) < toSeconds)
      .map((note) => {
        const quarters = written(note)?.quarters;
        const endSeconds = quarters ? this.#timing(note.quarter + quarters) : note.seconds + UNWRITTEN_BOX_SECONDS;
        return { note, endSeconds, chosen: isSame(note, this.#spot.note) };
      });
  }

  #beatsIn({ fromSeconds, toSeconds }: Stretch): { seconds: number; label: string }[] {
    const { quarter, quarters, meter } = this.data.record.bars[this.#spot.bar - 1];
    return Array.from({ length: Math.ceil((quarters * meter[1]) / 4) }, (_, beat) => ({
      seconds: this.#timing(quarter + (4 * beat) / meter[1]),
      label: `${beat + 1}`,
    })).filter(({ seconds }) => seconds >= fromSeconds && seconds < toSeconds);
  }

  /** The lane's own stem where that is asked for and the page has it, and else the whole band. */
  async #recording(stretch: Stretch, isAlone: boolean): Promise<{ samples?: Float32Array; remark: string }> {
    const { record, recording, changed } = this.data;
    const [input] = record.lanes[this.#spot.lane].audio;
    const name = record.inputs[input].path;
    if (changed.includes(input))
      return { remark: `${name} is no longer the file that was judged, so it is not played.` };
    if (stretch.toSeconds < 0) return { remark: 'The clock puts this bar before the start of the recording.' };
    const wantsStem = isAlone && `${recording}` !== `${input}`;
    const stem = wantsStem ? await recorded(input, stretch) : undefined;
    if (stem) return { samples: stem, remark: '' };
    const samples = await recorded('mix', stretch);
    if (!samples) return { remark: 'This page holds no audio for this bar.' };
    return {
      samples,
      remark: wantsStem ? `This is the whole band: the page does not hold ${name} alone for this bar.` : '',
    };
  }

  async #sound(inPlace: boolean): Promise<void> {
    const { record, score } = this.data;
    const turn = ++this.#turn;
    const stretch = stretchOf(record, this.#spot);
    const shown = this.#shownIn(stretch);
    const axis = axisFor(
      record.lanes[this.#spot.lane],
      shown.map(({ note }) => note),
    );
    drawOverlay(shown, this.#beatsIn(stretch), axis, stretch);
    if (document.readyState === 'loading') byId('remark').textContent = 'Preparing the audio…';

    const isAlone = chosenIn('scope') === 'stem';
    const { samples, remark } = await this.#recording(stretch, isAlone);
    if (turn !== this.#turn) return;
    byId('remark').textContent = remark;
    drawSpectrogram(samples, axis);
    if (!this.#playing) return;

    const clicks = shown.flatMap(({ note, chosen }) =>
      note.status === 'unwritten' ? [] : { seconds: clockSeconds(note), chosen },
    );
    const tracks = isAlone && this.#hasStems ? [this.#track() ?? []].flat() : score?.tracks;
    const sound = {
      recording: () => samples,
      clicks: () => samples && withClicks(samples, stretch, clicks),
      score: () => score && tracks && scoreSound(tracks, this.#timing, stretch, samples),
    }[chosenIn<'recording' | 'clicks' | 'score'>('sound')]();
    if (sound) this.#loop.play(sound, inPlace);
    else this.#setPlaying(false);
  }
}
