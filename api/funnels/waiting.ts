import sql from 'sql-template-tag';
import type { Queryable } from '../db/database';
import { chunkOfColumn, idList } from '../db/ids';
import { countInChunk } from '../store/backlog';
import { OUTCOME } from '../store/chunk';

const chunksOfSource = chunkOfColumn('source.id');

/** For each processor, by source id: how many of that source's packets have no outcome from it. */
export async function waitingFor(db: Queryable, processorIds: readonly number[]): Promise<Map<number, number>[]> {
  const rows = await db.rows<{ id: number; sourceId: number; count: number }>(sql`
    select p.id, source.id as "sourceId", (
      select coalesce(sum(${countInChunk(sql`p.id`, OUTCOME.pending)}), 0) from chunk where ${chunksOfSource}) as count
    from processor p, unnest(p.source_ids) source (id) where p.id = any(${idList(processorIds)})`);
  const waiting = new Map(processorIds.map((id) => [id, new Map<number, number>()]));
  for (const { id, sourceId, count } of rows) waiting.get(id)?.set(sourceId, count);
  return processorIds.map((id) => waiting.get(id) ?? new Map<number, number>());
}

/** The processors on whose packets this one has outcomes: its sources, and those that once were. */
export async function sourcesWithOutcomes(db: Queryable, processorId: number): Promise<number[]> {
  const rows = await db.rows<{ id: number }>(sql`
    select source.id from processor p join processor source using (funnel_id)
    where p.id = ${processorId} and exists (select from chunk where ${chunksOfSource} and settled ? p.id::text)`);
  return rows.map(({ id }) => id);
}
