import type { Span } from './problems';
import type { Scope, ScopeProcessor } from './scope';
import { templateParts } from './template';
import { QUOTED, REFERENCE, withoutBraces } from './tokens';

export type ResolvedReference =
  | { type: 'own'; field: string }
  | { type: 'chain'; field: string; processor: ScopeProcessor }
  | { type: 'not-upstream'; field: string; processorName: string };

/** A reference, without braces, and where it is written. */
export interface Mention extends Span {
  value: string;
}

const QUOTED_OR_REFERENCE = new RegExp(`${QUOTED.source}|${REFERENCE.source}`, 'g');
const MOST_DOTS_IN_A_COLUMN = 8;

export function resolveReference(reference: string, scope: Scope): ResolvedReference {
  const dot = reference.indexOf('.');
  const name = reference.slice(0, dot);
  if (dot < 0 || !scope.allNames.includes(name)) return { type: 'own', field: reference };
  const field = reference.slice(dot + 1);
  const processor = scope.chain.find((candidate) => candidate.name === name);
  return processor ? { type: 'chain', field, processor } : { type: 'not-upstream', field, processorName: name };
}

/** The exact name, else the one column that differs only in letter case or in blanks around it. */
export function columnNamed(name: string, columns: readonly string[]): string | undefined {
  if (columns.includes(name)) return name;
  const [only, another] = columns.filter((column) => column.trim().toLowerCase() === name.toLowerCase());
  return another === undefined ? only : undefined;
}

/** The paths into a payload that a field can mean, best first: the key as written, then ways into nested values. */
export function pathsOf(field: string, columns: readonly string[]): string[][] {
  const parts = field.split('.');
  const splits = Array.from({ length: Math.min(parts.length - 1, MOST_DOTS_IN_A_COLUMN) }, (_, index) => index + 1);
  return [parts.length, ...splits.reverse()].flatMap((split) => {
    const name = parts.slice(0, split).join('.');
    // The name as written is tried even if it is no column: a running source may add it at any moment.
    const written = split === 1 || split === parts.length ? name : undefined;
    const keys = new Set([written, columnNamed(name, columns)].filter((key) => key !== undefined));
    return [...keys].map((key) => [key, ...parts.slice(split)]);
  });
}

/** Works on a filter with mistakes too. Braces inside quotes are plain text. */
export function mentionsInFilter(filter: string): Mention[] {
  return [...filter.matchAll(QUOTED_OR_REFERENCE)]
    .filter(([written]) => written.startsWith('{'))
    .map(({ 0: written, index }) => ({ value: withoutBraces(written), position: index, length: written.length }));
}

export function mentionsInTemplate(template: string): Mention[] {
  return templateParts(template).filter(({ type }) => type === 'reference');
}

const distinct = (mentions: Mention[]) => [...new Set(mentions.map(({ value }) => value))];

export const referencesInFilter = (filter: string): string[] => distinct(mentionsInFilter(filter));
export const referencesInTemplate = (template: string): string[] => distinct(mentionsInTemplate(template));
