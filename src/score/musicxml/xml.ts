// A parsed XML document, and short ways into it.
import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { ScoreFault } from '../limits.js';

export type Element = XmlElement;

export function parseDocument(text: string): Element | undefined {
  try {
    return parseXml(text, { ignoreUndefinedEntities: true }).root ?? undefined;
  } catch (error) {
    if (error instanceof RangeError) throw new ScoreFault('this XML is nested too deeply to be a score.');
    if (!(error instanceof XmlError)) throw error;
    const cause = error.message.split(' (line')[0].slice(0, 100);
    throw new ScoreFault(`this XML is cut off or damaged at line ${error.line} (${cause}).`);
  }
}

export function elements(parent: Element | undefined, name?: string): Element[] {
  return (parent?.children ?? []).filter(
    (node): node is Element => node instanceof XmlElement && (name === undefined || node.name === name),
  );
}

/** Every element at the end of a path of names. */
export function all(parent: Element | undefined, ...path: string[]): Element[] {
  return path.reduce((found, name) => found.flatMap((element) => elements(element, name)), parent ? [parent] : []);
}

export const first = (parent: Element | undefined, ...path: string[]): Element | undefined => all(parent, ...path)[0];
export const textAt = (parent: Element | undefined, ...path: string[]): string =>
  first(parent, ...path)?.text.trim() ?? '';

/** Undefined when the element is missing or empty, and a fault when it holds something other than a number. */
export function numberAt(parent: Element | undefined, ...path: string[]): number | undefined {
  const text = textAt(parent, ...path);
  if (text === '') return undefined;
  if (Number.isFinite(Number(text))) return Number(text);
  throw new ScoreFault(`<${path.at(-1)}> holds "${text.slice(0, 20)}", which is not a number.`);
}
