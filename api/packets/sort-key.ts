import sql, { raw, type Sql } from 'sql-template-tag';
import { inDictionaryOrder, isAbsent, numberOf, type SqlValue } from '../language/sql-values';

// Numbers come first, then texts, then absent values, whichever the direction. Ties are oldest first.

export type Direction = 'ASC' | 'DESC';

/** A packet's place in a sorted view. At most one of `number` and `text` is set. */
export interface SortKey {
  id: number;
  number?: string | null;
  text?: string | null;
}

type KeyColumns = Record<keyof SortKey, Sql>;

// A cursor holds the key, and must fit in a URL.
const SORTED_CHARACTERS = raw('200');

export function sortKeyOf(value: SqlValue, number = numberOf(value)): Omit<KeyColumns, 'id'> {
  const text = sql`case when ${number} is null and not ${isAbsent(value)}
    then left(${value.text}, ${SORTED_CHARACTERS}) end`;
  return { number, text: inDictionaryOrder(text) };
}

export function orderOfKeys({ number, text, id }: KeyColumns, direction?: Direction | null, backward = false): Sql {
  const values = raw(`${(direction === 'DESC') !== backward ? 'desc' : 'asc'} nulls ${backward ? 'first' : 'last'}`);
  return sql`${number} ${values}, ${text} ${values}, ${id} ${raw(backward ? 'desc' : 'asc')}`;
}

/** True for the keys that `orderOfKeys` puts after `cursor`. */
export function isPast(key: KeyColumns, cursor: SortKey, direction?: Direction | null, backward = false): Sql {
  const further = raw((direction === 'DESC') !== backward ? '<' : '>');
  const past = (column: Sql, value: string | null | undefined, onTie: Sql) =>
    value == null
      ? sql`case when ${column} is null then ${onTie} else ${backward} end`
      : sql`case when ${column} = ${value} then ${onTie} else coalesce(${column} ${further} ${value}, ${!backward}) end`;
  const byId = sql`${key.id} ${raw(backward ? '<' : '>')} ${cursor.id}`;
  return past(key.number, cursor.number, past(key.text, cursor.text, byId));
}
