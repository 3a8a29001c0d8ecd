import sql, { raw, type Sql } from 'sql-template-tag';
import { oneRow, type Tx } from '../db/database';
import { packetsBy, spansOf } from '../store/spans';
import type { Plan } from './plan';
import { allOf, childrenOf } from './walk';

/**
 * True for the table's rows whose `column` is one of these ids. With a plain join to the spans, the planner may scan
 * the table once for each of them.
 */
export function isAmong(table: string, column: string, ids: readonly number[]): Sql {
  return sql`ctid = any(array(select found.ctid from ${spansOf(ids)} cross join lateral (
    select ctid from ${raw(table)} where ${raw(column)} between span.first and span.last
    order by ${raw(column)} offset 0) found))`;
}

/** Erases payloads. Undone work keeps only the tombstones that are needed, or each rerun would leave a table's worth. */
export async function bury(tx: Tx, { ids, undoneIds }: Plan): Promise<void> {
  if (!undoneIds) {
    await tx.rows(sql`update packet set payload = null where ${isAmong('packet', 'id', ids)}`);
    return;
  }
  const needed = await neededAmong(tx, undoneIds);
  const [kept, dropped] = [undoneIds.filter((id) => needed.has(id)), undoneIds.filter((id) => !needed.has(id))];
  await tx.rows(sql`delete from packet where ${isAmong('packet', 'id', dropped)}`);
  await tx.rows(sql`
    update packet set payload = null, undone = true where ${isAmong('packet', 'id', kept)} and undone is null`);
}

/** Those that were paid for, and those on the way down to them or to a row that stays. */
async function neededAmong(tx: Tx, ids: number[]): Promise<Set<number>> {
  const going = new Set(ids);
  const staying = allOf(await childrenOf(tx, ids)).filter((id) => !going.has(id));
  const { paid } = await oneRow<{ paid: number[] }>(
    tx,
    sql`select array(select distinct packet_id from ledger where ${isAmong('ledger', 'packet_id', ids)}) as paid`,
  );
  const { links } = await oneRow<{ links: number[] }>(
    tx,
    sql`select array(select unnest(p.path || p.id) from ${packetsBy('id', staying.concat(paid))}) as links`,
  );
  return new Set(links);
}
