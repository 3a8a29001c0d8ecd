import { FilterSyntaxError, problem, type ProblemCode, type ProblemParams, type Span } from './problems';

export interface Token extends Span {
  type: 'reference' | 'text' | 'word' | 'symbol' | 'end';
  /** A reference without its braces, a text without its quotes and escapes, or else the token as written. */
  value: string;
}

export const REFERENCE = /\{\{[^{}]*\}\}/;
export const QUOTED = /"(?:[^"\\]|\\[^])*"/;
const WORD = /[\p{L}\p{N}_.+-]+/u;
const SYMBOL = /[(),]|[=!<>~&|]+/;
const TOKEN = new RegExp(
  `(?<reference>${REFERENCE.source})|(?<text>${QUOTED.source})|(?<word>${WORD.source})|(?<symbol>${SYMBOL.source})|\\S`,
  'gu',
);

export const withoutBraces = (written: string): string => written.slice(2, -2).trim();

export function fail(code: ProblemCode, span: Span, params?: ProblemParams): never {
  throw new FilterSyntaxError(problem(code, span, params));
}

export function tokenize(expression: string): Token[] {
  // PostgreSQL's text cannot hold a NUL, even inside quotes.
  const nul = expression.indexOf('\0');
  if (nul >= 0) fail('UNEXPECTED_CHARACTER', { position: nul, length: 1 }, { character: 'NUL' });

  return [...expression.matchAll(TOKEN)].map(({ 0: written, index: position, groups = {} }): Token => {
    const span = { position, length: written.length };
    if (groups.reference) return { ...span, type: 'reference', value: withoutBraces(written) };
    if (groups.text) return { ...span, type: 'text', value: written.slice(1, -1).replace(/\\(["\\])/g, '$1') };
    if (groups.word) return { ...span, type: 'word', value: written };
    if (groups.symbol) return { ...span, type: 'symbol', value: written };
    return refuseCharacter(expression.slice(position), span);
  });
}

function refuseCharacter(rest: string, span: Span): never {
  const character = rest.slice(0, span.length);
  if (rest.startsWith('{{')) fail('UNCLOSED_BRACES', { ...span, length: 2 });
  if (character === '"') fail('UNCLOSED_QUOTE', { ...span, length: rest.length });
  if (/['`«»„“”‘’]/.test(character)) fail('WRONG_QUOTES', span, { quote: character });
  const [singleBraced] = /^\{[^{}]+\}/.exec(rest) ?? [];
  if (singleBraced)
    fail('MISSING_BRACES', { ...span, length: singleBraced.length }, { reference: `{${singleBraced}}` });
  return fail('UNEXPECTED_CHARACTER', span, { character });
}
