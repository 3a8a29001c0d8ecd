import { LRUCache } from 'lru-cache';
import type { Json } from '../core/json';
import type { Span } from './problems';
import { BLANKS } from './sql-values';
import { REFERENCE, withoutBraces } from './tokens';

export interface TemplatePart extends Span {
  type: 'text' | 'reference';
  /** A reference comes without its braces. */
  value: string;
}

export type ReadReference = (reference: string) => Json | undefined;

const AROUND_REFERENCES = new RegExp(`(${REFERENCE.source})`);
const BLANK = new RegExp(`^[${BLANKS}]*$`);

// A call step renders the same few templates for every input.
const parsed = new LRUCache<string, readonly TemplatePart[]>({
  maxSize: 1_000_000,
  sizeCalculation: (_, template) => template.length + 100,
  memoMethod: parseTemplate,
});

export const templateParts = (template: string): readonly TemplatePart[] => parsed.memo(template);

function parseTemplate(template: string): TemplatePart[] {
  let position = 0;
  return template.split(AROUND_REFERENCES).flatMap((written, index): TemplatePart[] => {
    const span = { position, length: written.length };
    position += written.length;
    if (index % 2 === 1) return [{ ...span, type: 'reference', value: withoutBraces(written) }];
    return written === '' ? [] : [{ ...span, type: 'text', value: written }];
  });
}

/** The reference, if the template is that and nothing else. */
export function loneReference(template: string): string | undefined {
  const [first, second] = templateParts(template);
  return first?.type === 'reference' && !second ? first.value : undefined;
}

export function isAbsentValue(value: Json | undefined): boolean {
  if (value === undefined || value === null) return true;
  if (typeof value === 'string') return BLANK.test(value);
  return typeof value === 'object' && Object.keys(value).length === 0;
}

/** A string as it is, anything else as JSON, and an absent value as empty text. */
export function textForm(value: Json | undefined): string {
  if (isAbsentValue(value)) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Lower case, with ё as е and a no-break space as a space: the same as `fold` in SQL. */
export function foldText(text: string): string {
  return text.toLowerCase().replaceAll('ё', 'е').replaceAll('\u00a0', ' ');
}

/** `escape` is applied to each value, never to the template's own text. */
export function renderText(template: string, read: ReadReference, escape = (text: string) => text): string {
  return templateParts(template)
    .map(({ type, value }) => (type === 'text' ? value : escape(textForm(read(value)))))
    .join('');
}

/** A lone reference keeps its value's type, and gives null where there is none. Any other template gives text. */
export function renderValue(template: string, read: ReadReference): Json {
  const reference = loneReference(template);
  return reference === undefined ? renderText(template, read) : (read(reference) ?? null);
}
