import sql from 'sql-template-tag';
import type { Queryable } from '../db/database';
import { CHUNK_SIZE, chunkOfColumn, idList } from '../db/ids';
import { STATUS } from '../store/chunk';

export interface Staleness {
  staleCount: number;
  isStale: boolean;
}

/** Reads chunks alone, and the letters of only the one in which the stale packets end. */
export async function stalenessOf(db: Queryable, processorIds: readonly number[]): Promise<Staleness[]> {
  const rows = await db.rows<{ id: number; staleCount: number; hasStaleOutcome: boolean }>(sql`
    select p.id, (
      select coalesce(sum(case
        when chunk.id < p.stale_below / ${CHUNK_SIZE} then chunk.created + chunk.processed + chunk.error + chunk.filtered
        else length(replace(left(statuses, (p.stale_below % ${CHUNK_SIZE})::int), ${STATUS.deleted}, '')) end), 0)::int
      from chunk where ${chunkOfColumn('p.id')} and chunk.id <= p.stale_below / ${CHUNK_SIZE}
    ) as "staleCount", exists (
      select from unnest(p.source_ids) source (id) join chunk on ${chunkOfColumn('source.id')}
      where (outcomes ->> p.id::text) collate "C" ~ '[A-Z]'
    ) as "hasStaleOutcome"
    from processor p where p.id = any(${idList(processorIds)})`);
  const byId = new Map(rows.map((row) => [row.id, row]));
  return processorIds.map((id) => {
    const { staleCount = 0, hasStaleOutcome = false } = byId.get(id) ?? {};
    return { staleCount, isStale: staleCount > 0 || hasStaleOutcome };
  });
}
