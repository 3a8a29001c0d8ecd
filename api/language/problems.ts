import { UserError } from '../core/errors';

/** Every problem's English text. `{name}` stands for `params.name`; a client translates by code, with the same names. */
export const PROBLEM_TEXTS = {
  TOO_LONG: 'This is longer than the limit of {limit} characters.',
  TOO_DEEP: 'Brackets and NOT are nested deeper than the limit of {limit}.',
  UNCLOSED_BRACKET: 'This bracket is not closed. Add ")".',
  UNOPENED_BRACKET: 'This bracket was not opened. Remove it or add "(".',
  UNCLOSED_BRACES: 'These braces are not closed. End the field name with }}.',
  UNCLOSED_QUOTE: 'This quote is not closed. End the text with ".',
  EMPTY_FIELD: 'The field name is empty. Write it between the braces.',
  MISSING_BRACES: 'The field name is missing its double braces. Write {reference}.',
  MISSING_QUOTES: 'The text is missing its quotes. Write "{text}".',
  WRONG_QUOTES: 'Use straight double quotes (") around text, not {quote}.',
  SINGLE_EQUALS: 'Use the operator == to compare, not =.',
  UNKNOWN_OPERATOR:
    'Unknown operator {operator}. Use ==, !=, <, <=, >, >=, IN, NOT IN, CONTAINS, EXACTLY, IS NULL or IS NOT NULL.',
  MISSING_OPERATOR: 'An operator is missing after the field, such as == or IS NOT NULL.',
  MISSING_VALUE: 'A value is missing after {operator}: "text", a number, true, false or a field.',
  MISSING_CONDITION: 'A condition is missing here. It starts with a field in double braces.',
  MISSING_AND_OR: 'AND or OR is missing between two conditions.',
  MISSING_NULL: 'NULL is missing. Write IS NULL or IS NOT NULL.',
  MISSING_LIST: 'IN needs a list in brackets, such as IN ("a", "b").',
  MISSING_COMMA: 'A comma is missing between two values.',
  EMPTY_LIST: 'IN needs at least one value.',
  NULL_AS_VALUE: 'Use IS NULL or IS NOT NULL to test for an absent value.',
  UNEXPECTED_CHARACTER: 'The character {character} cannot stand here.',
  NOT_UPSTREAM: 'The processor "{processor}" is not upstream, so its fields cannot be read here.',
  UNKNOWN_FIELD: 'No packet has the field "{field}".',
} as const;

export type ProblemCode = keyof typeof PROBLEM_TEXTS;
export type ProblemParams = Record<string, string | number>;

/** A stretch of a filter or template, in UTF-16 units from 0. */
export interface Span {
  position: number;
  length: number;
}

export interface Problem extends Span {
  code: ProblemCode;
  message: string;
  params: ProblemParams;
}

export function problem(code: ProblemCode, { position, length }: Span, params: ProblemParams = {}): Problem {
  const message = PROBLEM_TEXTS[code].replace(/\{(\w+)\}/g, (_, name: string) => String(params[name]));
  return { code, message, position, length, params };
}

export function tooLong(text: string, limit: number): Problem {
  return problem('TOO_LONG', { position: limit, length: text.length - limit }, { limit });
}

/** The message with its place, for where nothing can be underlined. */
export function describeProblem({ message, position }: Problem): string {
  return `${message} (at position ${position})`;
}

export class FilterSyntaxError extends UserError {
  constructor(readonly problem: Problem) {
    super('INVALID_FILTER', describeProblem(problem));
  }
}
