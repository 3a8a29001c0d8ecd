import sql, { type Sql } from 'sql-template-tag';
import { LIMITS } from '../core/limits';
import { oneRow, type Database, type Tx } from '../db/database';
import { firstIdOf, idList, madeBy, processorIdOf } from '../db/ids';
import { fold, leavesOf, textOf } from '../language/sql-values';
import { foldText } from '../language/template';

// Taking values out of a payload is thirty times slower than searching a stored text, and storing it would slow every
// import. So it is stored later, for large tables that are searched, from their first packet up to `built_below`.

const SEARCH_TEXT_LOCKS = 40;
const PACKETS_PER_BATCH = 5000;
const SEARCH_TEXT = fold(sql`(select string_agg(${textOf(sql`leaf`)}, chr(31)) from ${leavesOf(sql`p.payload`)})`);

/** Selects the `id` of packets, from `from` and below `below`, that hold the text in any value. */
export function idsHolding(search: string, from: number, below: number): Sql {
  const part = foldText(search);
  const builtBelow = sql`(select built_below from searched_table where processor_id = ${processorIdOf(from)})`;
  return sql`
    select id from search_text where id >= ${from} and id < ${below} and strpos(text, ${part}) > 0
    union all
    select id from packet p where id >= greatest(${from}::bigint, ${builtBelow}) and id < ${below}
      and case when ${mayHold(part)} then strpos(${SEARCH_TEXT}, ${part}) > 0 end`;
}

/** A cheaper test on the payload's JSON, keys and all, that rules out most packets. */
function mayHold(part: string): Sql {
  if (JSON.stringify(part) !== `"${part}"`) return sql`true`;
  const json = sql`p.payload::text`;
  return sql`strpos(${/^[!-@]*$/.test(part) ? json : fold(json)}, ${part}) > 0`;
}

/** Stores the text of the packets that lack it. Any number of processes may do so at once. */
export async function buildSearchText(db: Database, processorId: number): Promise<void> {
  while (await db.transaction((tx) => buildBatch(tx, processorId)));
}

async function buildBatch(tx: Tx, processorId: number): Promise<boolean> {
  await lockSearchTexts(tx, [processorId]);
  const first = firstIdOf(processorId);
  const { from, end } = await oneRow<{ from: number; end: number | null }>(
    tx,
    sql`insert into searched_table (processor_id, built_below) values (${processorId}, ${first})
      on conflict (processor_id) do update set searched_at = now()
      returning built_below as "from", (select ${first} + next_number from processor where id = ${processorId}) as "end"`,
  );
  const below = Math.min(from + PACKETS_PER_BATCH, end ?? from);
  if (below === from) return false;
  await tx.rows(sql`
    with advanced as (update searched_table set built_below = ${below} where processor_id = ${processorId})
    insert into search_text select id, coalesce(${SEARCH_TEXT}, '') from packet p
    where id >= ${from} and id < ${below} and payload is not null`);
  return true;
}

/** Without it, a batch that read a payload just before its deletion would store it just after. */
async function lockSearchTexts(tx: Tx, processorIds: number[]): Promise<void> {
  await tx.rows(
    sql`select pg_advisory_xact_lock(${SEARCH_TEXT_LOCKS}, id::int) from unnest(${idList(processorIds)}) id`,
  );
}

/** Call it in the transaction that erases these packets' payloads. */
export async function forgetSearchTexts(tx: Tx, ids: readonly number[]): Promise<void> {
  const processorIds = [...new Set(ids.map(processorIdOf))];
  await lockSearchTexts(tx, processorIds);
  const searched = await tx.rows<{ id: number }>(
    sql`select processor_id as id from searched_table where processor_id = any(${idList(processorIds)})`,
  );
  for (const { id } of searched) {
    const own = ids.filter((packetId) => processorIdOf(packetId) === id);
    await tx.rows(sql`delete from search_text where id = any(${idList(own)})`);
  }
}

/** Drops the search text of deleted processors, of those not searched for a week, and of the oldest past the limit. */
export async function pruneSearchTexts(db: Database): Promise<void> {
  const unwanted = await db.rows<{ id: number }>(sql`
    select processor_id as id from searched_table
    except select id from (
      select id, sum(next_number) over (order by searched_at desc, id) - next_number as in_later
      from searched_table join processor on processor.id = processor_id where searched_at > now() - interval '7 days'
    ) recent where in_later < ${LIMITS.searchedPackets}`);
  for (const { id } of unwanted) {
    await db.transaction(async (tx) => {
      await lockSearchTexts(tx, [id]);
      await tx.rows(sql`
        with dropped as (delete from searched_table where processor_id = ${id})
        delete from search_text where ${madeBy('id', id)}`);
    });
  }
}
