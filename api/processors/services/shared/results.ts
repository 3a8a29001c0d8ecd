import type { Json, JsonObject } from '../../../core/json';
import { isAbsentValue, templateParts } from '../../../language/template';
import type { CallInput, CallResult } from '../../kind';

export type Fields = Record<string, Json | undefined>;

/** The input's payload plus the fields that have a value, so that an empty answer erases nothing. */
export function enriched({ payload }: CallInput, fields: Fields, note?: string): CallResult {
  const found = Object.entries(fields).filter(([, value]) => !isAbsentValue(value));
  return { outputs: [{ ...payload, ...(Object.fromEntries(found) as JsonObject) }], note };
}

export const blankQuery = (): CallResult => ({ outputs: [], note: 'The query is blank, so no call was made.' });

export interface Page {
  hits: JsonObject[];
  /** Whether another page may follow. */
  more: boolean;
  /** How many hits the service says it has. */
  total?: number | null;
}

/** Takes pages until `limit` hits are there. The generator returns a note where it stops for a reason of its own. */
export async function collectHits(pages: AsyncGenerator<Page, string | void>, limit: number): Promise<CallResult> {
  const outputs: JsonObject[] = [];
  for (;;) {
    const next = await pages.next();
    if (next.done) return { outputs, note: next.value ?? undefined };
    const { hits, more, total } = next.value;
    const room = limit - outputs.length;
    outputs.push(...hits.slice(0, room));
    if (hits.length > room || (hits.length === room && more)) {
      const rest = total ? `the service found ${total}` : 'there may be more';
      return { outputs, note: `The results were cut at the limit of ${limit}; ${rest}.` };
    }
    if (!more) return { outputs };
  }
}

/** True if the templates have references and none has a value: such a call would be paid for and ask nothing. */
export function hasNothingToSend(templates: string[], { read }: CallInput): boolean {
  const references = templates.flatMap(templateParts).filter(({ type }) => type === 'reference');
  return references.length > 0 && references.every(({ value }) => isAbsentValue(read(value)));
}

export const NOTHING_TO_SEND = 'None of the references has a value, so no call was made.';
