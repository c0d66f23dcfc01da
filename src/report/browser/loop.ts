// Plays one stretch of sound round and round.
import { TAPE_HZ } from '../tape/format.js';
import { heardSeconds, nowSeconds, sourceOf } from './speaker.js';

const FADE_SAMPLES = 240;

function faded(samples: Float32Array): Float32Array {
  const copy = samples.slice();
  for (let i = 0; i < FADE_SAMPLES; i++) {
    copy[i] *= i / FADE_SAMPLES;
    copy[copy.length - 1 - i] *= i / FADE_SAMPLES;
  }
  return copy;
}

export class Loop {
  #source: AudioBufferSourceNode | undefined;
  #startSeconds = 0;
  #frame = 0;

  constructor(readonly playhead: HTMLElement) {}

  /** With `inPlace`, the new sound takes over where the last one has got to, so that the two can be compared. */
  play(samples: Float32Array, inPlace: boolean): void {
    if (!inPlace || !this.#source) this.#startSeconds = nowSeconds();
    this.stop();
    const seconds = samples.length / TAPE_HZ;
    this.#source = sourceOf(faded(samples));
    this.#source.loop = true;
    this.#source.start(0, (nowSeconds() - this.#startSeconds) % seconds);
    this.playhead.hidden = false;
    const move = (): void => {
      const share = (Math.max(0, heardSeconds() - this.#startSeconds) % seconds) / seconds;
      this.playhead.style.transform = `translateX(${100 * share}%)`;
      this.#frame = requestAnimationFrame(move);
    };
    move();
  }

  stop(): void {
    this.#source?.stop();
    this.#source = undefined;
    cancelAnimationFrame(this.#frame);
    this.playhead.hidden = true;
  }
}
