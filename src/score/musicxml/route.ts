// Repeats, endings and jumps. Many files only print their jumps, so the words count as well as the playback marks.
import type { Exit, Jump, Route, Sign } from '../page/page.js';
import { all, type Element, elements } from './xml.js';

/** `bars` holds, for each bar, its measure in every part. */
export function routesOf(bars: readonly (readonly Element[])[]): Route[] {
  const routes: Route[] = bars.map(jumpsOf);
  readRepeats(bars, routes);
  stretchEndings(routes);
  openRepeats(routes);
  leaveAtFirstCoda(bars, routes);
  return routes;
}

function jumpsOf(measures: readonly Element[]): Route {
  const find = (...path: string[]): Element[] => measures.flatMap((measure) => all(measure, ...path));
  const sounds = [...find('sound'), ...find('direction', 'sound')];
  const words = find('direction', 'direction-type', 'words').map(({ text }) => text.trim());
  const sounded = (name: string): boolean => sounds.some(({ attributes }) => (attributes[name] ?? 'no') !== 'no');
  const said = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  const drawn = (name: string): boolean =>
    sounded(name) || find('direction', 'direction-type', name).length + find('barline', name).length > 0;

  const exits: Exit[] = [];
  if (sounded('fine') || said(/^fine\.?$/i)) exits.push('fine');
  if (sounded('tocoda') || said(/^(to|al) coda/i)) exits.push('coda');
  const until: Exit[] = said(/al fine/i) ? ['fine'] : said(/al coda/i) ? ['coda'] : ['fine', 'coda'];
  let jump: Jump | undefined;
  if (sounded('dalsegno') || said(/^(D\.\s?S\b|dal segno)/i)) jump = { to: 'segno', until };
  else if (sounded('dacapo') || said(/^(D\.\s?C\b|da capo)/i)) jump = { to: 'start', until };
  const signs: Sign[] = [];
  if (drawn('segno')) signs.push('segno');
  if (sounded('coda') || (!jump && !exits.includes('coda') && (drawn('coda') || said(/^coda$/i)))) signs.push('coda');
  return { signs, exits, jump };
}

function readRepeats(bars: readonly (readonly Element[])[], routes: Route[]): void {
  let endings: number[] = [];
  bars.forEach((measures, i) => {
    const barlines = measures.flatMap((measure) => all(measure, 'barline'));
    const brackets = barlines.flatMap((barline) => all(barline, 'ending')).map(({ attributes }) => attributes);
    const start = brackets.find(({ type }) => type === 'start');
    if (start) endings = passesOf(start.number ?? '');
    routes[i].endings = endings;
    for (const barline of barlines) {
      const { direction, times } = all(barline, 'repeat').at(0)?.attributes ?? {};
      const { location } = barline.attributes;
      const opened = routes[location === 'right' ? i + 1 : i];
      const closed = routes[location === 'left' ? i - 1 : i];
      if (direction === 'forward' && opened) opened.repeatStart = true;
      if (direction === 'backward' && closed) closed.repeatCount = Number(times) >= 1 ? Math.floor(Number(times)) : 2;
    }
    if (routes[i].repeatCount || brackets.some(({ type }) => type !== 'start')) endings = [];
  });
}

/** "1, 2" or "1-3". */
function passesOf(text: string): number[] {
  return [...text.slice(0, 100).matchAll(/(\d{1,3})(?:\s*-\s*(\d{1,2}))?/g)].flatMap(([, from, to = from]) =>
    Array.from({ length: Number(to) - Number(from) + 1 }, (_, i) => Number(from) + i),
  );
}

/** A first ending runs up to the repeat sign before the second, even when its bracket is drawn shorter. */
function stretchEndings(routes: Route[]): void {
  let bracket = -1;
  routes.forEach(({ repeatStart, repeatCount, endings = [] }, i) => {
    if (endings.length > 0) bracket = i;
    else if (repeatStart) bracket = -1;
    if (!repeatCount) return;
    const secondFollows = routes[i + 1]?.endings?.some((pass) => pass > 1) && !routes[i + 1].endings?.includes(1);
    for (let j = bracket + 1; bracket >= 0 && secondFollows && j <= i; j++) routes[j].endings = routes[bracket].endings;
    bracket = -1;
  });
}

/** In staff notation, a repeat with no opening sign goes back to where the one before it ended. */
function openRepeats(routes: Route[]): void {
  let open = 0;
  let after = 0;
  routes.forEach(({ repeatStart, repeatCount, endings = [] }, i) => {
    if (repeatStart) open++;
    if (!repeatCount && endings.length === 0) return;
    const continuesEndings = endings.length > 0 && after === i && Boolean(routes[i - 1]?.endings?.length);
    if (!continuesEndings && open > 0) open--;
    else if (!continuesEndings) routes[after].repeatStart = true;
    after = i + 1;
  });
}

/** Where two coda signs stand with no "To Coda", the first is the place to leave from. */
function leaveAtFirstCoda(bars: readonly (readonly Element[])[], routes: Route[]): void {
  const signed = routes.flatMap((route, i) => (route.signs?.includes('coda') ? [i] : []));
  if (signed.length < 2 || routes.some((route) => route.exits?.includes('coda'))) return;
  const standsFirst = bars[signed[0]].some((measure) => {
    const isSign = (child: Element): boolean => all(child, 'direction-type', 'coda').length > 0;
    const opening = elements(measure).find((child) => child.name === 'note' || isSign(child));
    return opening !== undefined && isSign(opening);
  });
  const route = routes[Math.max(0, signed[0] - (standsFirst ? 1 : 0))];
  route.exits = [...(route.exits ?? []), 'coda'];
}
