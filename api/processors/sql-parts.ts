import sql, { join, type Sql } from 'sql-template-tag';
import { firstIdOf } from '../db/ids';
import { BLANKS, fold, literal } from '../language/sql-values';
import type { Table } from './kind';

// A function takes at most 100 arguments.
const PAIRS_PER_CALL = 50;

/** A jsonb object with these names and values, of which there is at least one. */
export function objectOf(fields: [name: string, value: Sql][]): Sql {
  const pairs = fields.map(([name, value]) => sql`${literal(name)}, ${value}`);
  const parts: Sql[] = [];
  while (pairs.length > 0) parts.push(sql`jsonb_build_object(${join(pairs.splice(0, PAIRS_PER_CALL))})`);
  return join(parts, ' || ', '(', ')');
}

/**
 * A key of these texts, ignoring letter case and blanks around them; null if any is blank. It is a hash, so that a key
 * that outlives its packet holds nothing of the payload.
 */
export function keyOf(texts: Sql[]): Sql {
  const parts = texts.map((text) => sql`nullif(${fold(sql`btrim(${text}, ${literal(BLANKS)})`)}, '')`);
  return sql`encode(substr(sha256(textsend(${join(parts, " || E'\\x1f' || ")})), 1, 16), 'hex')::uuid`;
}

/** True for the table's undeleted packets `p`. */
export function inTable({ processor, bound }: Table): Sql {
  return sql`p.id >= ${firstIdOf(processor.id)} and p.id < ${bound} and p.payload is not null`;
}

/** The order of a table's packets `p` that does not depend on timing. */
export function lineageOrderOf({ processor }: Table): Sql {
  return processor.kind === 'input' ? sql`p.id` : sql`p.path || p.id`;
}
