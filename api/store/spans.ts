import sql, { raw, type Sql } from 'sql-template-tag';
import { idList } from '../db/ids';

/** A table `span (first, last)` that covers exactly these ids. Ids are dense, so there are often few spans. */
export function spansOf(ids: readonly number[]): Sql {
  const firsts: number[] = [];
  const lasts: number[] = [];
  for (const id of Float64Array.from(ids).sort()) {
    if (lasts.at(-1) !== id - 1) firsts.push(id);
    lasts[firsts.length - 1] = id;
  }
  return sql`unnest(${idList(firsts)}, ${idList(lasts)}) span (first, last)`;
}

/**
 * A FROM clause for the packets `p` whose `column` is one of these ids. `offset 0` keeps it one index scan per span,
 * whatever the planner believes about a table that has not been analysed.
 */
export function packetsBy(column: 'id' | 'parent_id', ids: readonly number[]): Sql {
  return sql`${spansOf(ids)} cross join lateral (
    select * from packet where ${raw(column)} between span.first and span.last order by ${raw(column)} offset 0) p`;
}
