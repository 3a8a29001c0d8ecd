import { availableParallelism } from 'node:os';
import sql, { type Sql } from 'sql-template-tag';
import type { Queryable } from '../db/database';

// Every read here has an index that suits it, whatever the statistics of a just-filled or lopsided table say.
const READ_SETTINGS = `set local enable_seqscan = off; set local max_parallel_workers_per_gather = 0;
  set local work_mem = '64MB'`;
const MOST_SLICES = Math.min(availableParallelism(), 4);
const SMALLEST_SLICE = 20_000;

/** For a read whose work grows with a table. */
export function boundedRows<Row>(db: Queryable, query: Sql): Promise<Row[]> {
  return db.orm.transaction(async (manager) => {
    await manager.query(READ_SETTINGS);
    return manager.query<Row[]>(query.text, query.values);
  });
}

/** Cuts a range into `[from, below]` parts, to be read side by side. The planner would do so only after ANALYZE. */
export function slicesOf(from: number, below: number): [number, number][] {
  const count = Math.max(1, Math.min(MOST_SLICES, Math.floor((below - from) / SMALLEST_SLICE)));
  const edge = (index: number) => from + Math.round(((below - from) * index) / count);
  return Array.from({ length: count }, (_, index) => [edge(index), edge(index + 1)]);
}

/** The numbers within their processor of the packets whose `id` the query selects, in its order. */
export async function packetNumbers(db: Queryable, ids: Sql): Promise<Uint32Array> {
  // As one value, a million take 10 ms to receive; as rows, half a second.
  const [row] = await boundedRows<{ bytes: Buffer | null }>(
    db,
    sql`select string_agg(int4send(id::bit(32)::int), '') as bytes from (${ids}) found`,
  );
  const bytes = row?.bytes ?? Buffer.alloc(0);
  const numbers = new Uint32Array(bytes.length / 4);
  for (let index = 0; index < numbers.length; index++) numbers[index] = bytes.readUInt32BE(index * 4);
  return numbers;
}
