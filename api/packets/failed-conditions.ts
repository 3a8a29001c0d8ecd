import sql, { join } from 'sql-template-tag';
import type { Json } from '../core/json';
import type { Queryable } from '../db/database';
import { idList } from '../db/ids';
import { PacketReader } from '../language/packet-reader';
import { parseFilter, type Condition } from '../language/parse-filter';
import { referencesInFilter } from '../language/references';
import type { Scope } from '../language/scope';

export interface FailedCondition {
  /** As it is written in the filter. */
  condition: string;
  values: { reference: string; value: Json }[];
}

/** What a filter is explained by: a comparison, or a NOT with all that it negates. */
type Clause = Extract<Condition, { type: 'comparison' | 'not' }>;

const SHOWN_CHARACTERS = 200;

/** Worked out when asked and never stored, so that a deleted value cannot be read through a reason. */
export async function failedConditionsOf(
  db: Queryable,
  filter: string,
  scope: Scope,
  ids: readonly number[],
): Promise<Map<number, FailedCondition[]>> {
  const whole = parseFilter(filter);
  const clauses = clausesOf(whole);
  if (clauses.length === 0) return new Map();
  const references = referencesInFilter(filter);
  const reader = new PacketReader(scope, { lenient: true });
  const rows = await db.rows<{ id: number; holds: boolean[]; seen: Json[] }>(sql`
    select p.id, array[${join(clauses.map((clause) => reader.condition(clause)))}] as holds,
      ${reader.values(references)} as seen
    from packet p ${reader.joins()} where p.id = any(${idList(ids)}) and p.payload is not null`);

  return new Map(
    rows.map(({ id, holds, seen }) => {
      const held = new Set(clauses.filter((_, index) => holds[index]));
      const failed = toBlame(whole, held).map(({ position, length }) => {
        const condition = filter.slice(position, position + length);
        const values = referencesInFilter(condition).map((reference) => ({
          reference,
          value: seen[references.indexOf(reference)] ?? null,
        }));
        return { condition, values };
      });
      return [id, failed];
    }),
  );
}

function clausesOf(condition: Condition): Clause[] {
  return condition.type === 'comparison' || condition.type === 'not'
    ? [condition]
    : condition.operands.flatMap(clausesOf);
}

/** Empty if the condition holds. A false clause within an OR that holds is not to blame. */
function toBlame(condition: Condition, held: Set<Clause>): Clause[] {
  if (condition.type === 'comparison' || condition.type === 'not') return held.has(condition) ? [] : [condition];
  const blamed = condition.operands.map((operand) => toBlame(operand, held));
  return condition.type === 'or' && blamed.some((clauses) => clauses.length === 0) ? [] : blamed.flat();
}

export function describeFailures(failed: FailedCondition[]): string {
  if (failed.length === 0) return 'It failed the filter on a value that has since been deleted.';
  const described = failed.map(({ condition, values }) => {
    const seen = values.map(({ reference, value }) => `${reference} is ${value === null ? 'absent' : shown(value)}`);
    return `${condition} (${seen.join(', ')})`;
  });
  return `Failed ${described.join('; ')}`;
}

function shown(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
}
