import type { Content } from '../html.js';
import { html } from '../html.js';

export const byId = <E extends HTMLElement = HTMLElement>(id: string): E => document.getElementById(id) as E;

export function fill(element: Element, content: Content): void {
  element.innerHTML = html`${content}`.markup;
}

export function bytesOf(id: string): Uint8Array<ArrayBuffer> {
  const text = atob(byId(id).textContent ?? '');
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** The audio comes last in a page, and the server sends the rest before it has made that. */
export const wholePage: Promise<unknown> = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));

/** Scrolls `box`, and never the page, until `item` shows in it, clear of any heads that stay in place. */
export function reveal(box: Element, item: Element, { xPx = 0, yPx = 0 } = {}): void {
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  const past = (before: number, after: number): number => Math.min(0, before) || Math.max(0, after);
  box.scrollBy(
    past(inner.left - outer.left - xPx, inner.right - outer.right + xPx / 4),
    past(inner.top - outer.top - yPx, inner.bottom - outer.bottom + yPx),
  );
}

/** Calls `draw` when the element's width has changed, which a phone's scrolling does not do. */
export function onNewWidth(element: HTMLElement, draw: () => void): void {
  let width = element.clientWidth;
  addEventListener('resize', () => {
    if (width !== element.clientWidth) draw();
    width = element.clientWidth;
  });
}

/** Single keys that work anywhere but where the browser has its own use for them. */
export function shortcuts(actions: Record<string, () => void>): void {
  addEventListener('keydown', (event) => {
    const own = event.key === ' ' ? 'select, button, summary' : 'select';
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest(own)) return;
    event.preventDefault();
    action();
  });
}
