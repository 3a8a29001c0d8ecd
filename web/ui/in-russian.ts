import { assembledPhrases, writtenPhrases } from './russian-server-texts';

export const PLACEHOLDER = /<(\w+)>/g;

function patternOf(english: string): RegExp {
  const literal = english.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  // What stands in quotes ends at the next quote.
  return new RegExp(
    literal.replace(PLACEHOLDER, (_, name, at) => `(?<${name}>${literal[at - 1] === '"' ? '[^"]*' : '.{1,500}?'})`),
    'g',
  );
}

// A phrase goes before the shorter ones that it may hold.
const REPLACEMENTS = Object.entries({ ...writtenPhrases, ...assembledPhrases })
  .sort(([one], [other]) => other.length - one.length)
  .map(([english, russian]) => [patternOf(english), russian.replace(PLACEHOLDER, '$$<$1>')] as const);

/** Translates the phrases that it knows, and keeps the rest: names, values and what an outside service said. */
export const inRussian = (english: string): string =>
  REPLACEMENTS.reduce((text, [pattern, russian]) => text.replace(pattern, russian), english);
