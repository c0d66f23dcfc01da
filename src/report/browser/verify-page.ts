// Plays the original or a candidate from any bar, and keeps its place when the column changes.

import { endQuarter, writtenSeconds } from '../../score/time.js';
import { clamp } from '../../stats.js';
import type { VerifyData } from '../data.js';
import { TAPE_HZ } from '../tape/format.js';
import { byId, reveal, shortcuts } from './dom.js';
import { heardSeconds, nowSeconds, sourceOf, wake } from './speaker.js';
import { synthesised } from './synth.js';

/** A tab in the background gets its timer only once a second. */
const AHEAD_SECONDS = 2;
const HEADS_PX = 90;
const TICK_MS = 60;
const LAST_RING_SECONDS = 1.5;

/** Starts to play, and returns what stops it. `onBar` gets undefined at the end. */
function perform(
  { bars, scores }: VerifyData,
  input: number,
  firstBar: number,
  onBar: (bar?: number) => void,
): () => void {
  const { tracks = [], tempos = [] } = scores[input] ?? {};
  const secondsAt = writtenSeconds(tempos);
  const fromSeconds = secondsAt(bars[firstBar - 1].quarter);
  const toSeconds = secondsAt(endQuarter(bars)) + LAST_RING_SECONDS;
  const chunks = synthesised(tracks, secondsAt, { fromSeconds, toSeconds });
  const sources = new Set<AudioBufferSourceNode>();
  let chunk = chunks.next();
  const startSeconds = Math.ceil(10 * nowSeconds() + 0.5) / 10;
  let samples = 0;
  const tick = (): void => {
    for (; !chunk.done && startSeconds + samples / TAPE_HZ < nowSeconds() + AHEAD_SECONDS; chunk = chunks.next()) {
      if (!chunk.value.length) continue;
      const source = sourceOf(chunk.value.map(Math.tanh));
      source.onended = () => sources.delete(source);
      source.start(startSeconds + samples / TAPE_HZ);
      sources.add(source);
      samples += chunk.value.length;
    }
    const seconds = fromSeconds + Math.max(0, heardSeconds() - startSeconds);
    onBar(seconds < toSeconds ? bars.findLast(({ quarter }) => secondsAt(quarter) <= seconds)?.number : undefined);
  };
  const timer = setInterval(tick, TICK_MS);
  tick();
  return () => {
    clearInterval(timer);
    for (const source of sources) source.stop();
  };
}

export function startVerifyPage(data: VerifyData): void {
  const chart = byId('chart');
  let input = data.scores.findLastIndex((score, i) => score && i < 2);
  let bar = 1;
  let stop: (() => void) | undefined;

  const show = (): void => {
    for (const button of chart.querySelectorAll<HTMLElement>('.play')) {
      button.setAttribute('aria-pressed', `${stop !== undefined && button.dataset.input === `${input}`}`);
    }
    chart.querySelector('[aria-current]')?.removeAttribute('aria-current');
    const cell = stop && byId(`bar-${bar}`).querySelector(`td[data-input="${input}"]`);
    if (!cell) return;
    cell.setAttribute('aria-current', 'true');
    reveal(chart.querySelector('.scroller') as Element, cell, { yPx: HEADS_PX });
  };
  const halt = (): void => {
    stop?.();
    stop = undefined;
    show();
  };
  const follow = (now?: number): void => {
    const hasMoved = now !== bar;
    bar = now ?? 1;
    if (now === undefined) halt();
    else if (hasMoved) show();
  };
  const play = (column: number, from: number): void => {
    if (!data.scores[column]) return;
    wake();
    halt();
    [input, bar] = [column, from];
    stop = perform(data, input, bar, follow);
    show();
  };

  chart.addEventListener('click', ({ target }) => {
    const chosen = (target as Element).closest<HTMLElement>('[data-input], [data-bar]');
    if (chosen?.getAttribute('aria-pressed') === 'true') halt();
    else if (chosen) play(Number(chosen.dataset.input ?? input), Number(chosen.dataset.bar ?? bar));
  });
  const columns = data.scores.slice(0, 10).map((_, column) => [column, () => play(column, bar)]);
  const step = (bars: number) => () => play(input, clamp(bar + bars, 1, data.bars.length));
  shortcuts({ j: step(1), k: step(-1), ' ': () => (stop ? halt() : play(input, bar)), ...Object.fromEntries(columns) });
}
