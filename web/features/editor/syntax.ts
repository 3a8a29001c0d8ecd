export type Mode = 'filter' | 'template';

const REFERENCE = String.raw`\{\{[^{}]*\}\}`;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const NUMBER = String.raw`-?\b\d+(?:\.\d+)?\b|\b(?:true|false)\b`;
const KEYWORD = String.raw`\b(?:AND|OR|NOT|IN|IS|NULL|CONTAINS|EXACTLY)\b|[=!<>]=|[<>]`;

/** Enough of the language to colour it; the server's parser judges it. Each group names a style. */
export const TOKENS: Record<Mode, RegExp> = {
  template: new RegExp(`(?<reference>${REFERENCE})`, 'g'),
  filter: new RegExp(`(?<reference>${REFERENCE})|(?<text>${QUOTED})|(?<number>${NUMBER})|(?<keyword>${KEYWORD})`, 'gi'),
};

/** A text as a filter's value. */
export const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

export function referencesIn(filter: string): string[] {
  const found = [...filter.matchAll(TOKENS.filter)].map((match) => match.groups?.reference?.slice(2, -2).trim());
  return [...new Set(found.filter((reference): reference is string => Boolean(reference)))];
}

/** What may be written at the cursor. `typed` is the part of it that is there already. */
export type Expectation =
  | { what: 'field' | 'condition' | 'operator' | 'conjunction'; typed: string }
  | { what: 'value'; typed: string; reference: string };

const COMPARISON = String.raw`[=!<>]=|[<>]|CONTAINS|EXACTLY`;
const LIST_SO_FAR = String.raw`(?:NOT\s+)?IN\s*\((?:\s*(?:${QUOTED}|[\d.-]+)\s*,)*`;
const VALUE = new RegExp(
  String.raw`\{\{(?<reference>[^{}]+)\}\}\s*(?:${COMPARISON}|${LIST_SO_FAR})\s*(?<typed>"[^"]*|[\p{L}\p{N}]*)$`,
  'iu',
);
const PLACES = [
  [
    'conjunction',
    new RegExp(String.raw`(?:["\d)]|NULL|true|false|(?:${COMPARISON})\s*${REFERENCE})\s+(\p{L}*)$`, 'iu'),
  ],
  ['operator', /\}\}\s+((?:(?:IS|NOT)\s+)*[\p{L}=!<>]*)$/iu],
  ['condition', /(?:^|\(|\b(?:AND|OR|NOT)\s)\s*([\p{L}\p{N}_.]*)$/iu],
] as const;

export function expectationAt(before: string, mode: Mode): Expectation | undefined {
  const value = mode === 'filter' ? VALUE.exec(before)?.groups : undefined;
  if (value) return { what: 'value', typed: value.typed ?? '', reference: value.reference?.trim() ?? '' };
  if (mode === 'filter' && before.replace(TOKENS.filter, '').includes('"')) return undefined;

  const field = /\{\{\s*([^{}]*)$/.exec(before)?.[1];
  if (field !== undefined) return { what: 'field', typed: field };
  if (mode === 'template') return undefined;
  for (const [what, pattern] of PLACES) {
    const typed = pattern.exec(before)?.[1];
    if (typed !== undefined) return { what, typed };
  }
}
