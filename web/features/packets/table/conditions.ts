import { quoted } from '@/features/editor/syntax';
import type { ParamChanges } from '@/lib/params';
import { isAbsent, isNested } from '../values';

const LONGEST_VALUE = 200;

/** Whether the filter language can name this column. */
const isFilterable = (reference: string) => !/[{}]/.test(reference);

/** The conditions that keep, and that leave out, the rows with this value. A long or nested value has none. */
export function conditionsOn(reference: string, value: unknown): [keep: string, leaveOut: string] | undefined {
  if (!isFilterable(reference)) return undefined;
  const field = `{{${reference}}}`;
  if (isAbsent(value)) return [`${field} IS NULL`, `${field} IS NOT NULL`];
  const text = String(value);
  if (isNested(value) || text.length > LONGEST_VALUE || /[\r\n]/.test(text)) return undefined;
  const isBare = typeof value === 'boolean' || (typeof value === 'number' && !text.includes('e'));
  const literal = isBare ? text : quoted(text);
  return [`${field} == ${literal}`, `${field} != ${literal}`];
}

function hasLooseOr(filter: string): boolean {
  const outside = filter.replace(/"(?:\\.|[^"\\])*"|\{\{.*?\}\}|\([^()"{]*\)/gs, ' ');
  return outside === filter ? /\bor\b/i.test(filter) : hasLooseOr(outside);
}

/** Adds a condition to the view's filter. */
export function narrowing(params: URLSearchParams, condition: string): ParamChanges {
  const filter = params.get('filter')?.trim();
  if (!filter) return { filter: condition };
  return { filter: `${hasLooseOr(filter) ? `(${filter})` : filter} AND ${condition}` };
}
