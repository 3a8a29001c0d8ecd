import sql, { join, type Sql } from 'sql-template-tag';
import { oneRow, type Queryable } from '../db/database';
import { chunkOf } from '../db/ids';
import { OUTCOME } from './chunk';
import type { GraphNode } from './graph';

/** How many of the undeleted packets of `chunk` have one of these letters among that consumer's outcomes. */
export function countInChunk(consumerId: Sql | number, letters: string): Sql {
  const consumer = sql`${consumerId}::text`;
  const outcomes = sql`coalesce(chunk.outcomes ->> ${consumer}, '')`;
  const pending = sql`chunk.created + chunk.processed + chunk.error + chunk.filtered
    - coalesce((chunk.settled ->> ${consumer})::int, 0)`;
  const settled = letters.replace(OUTCOME.pending, '');
  const counts = [
    ...(letters.includes(OUTCOME.pending) ? [pending] : []),
    ...(settled ? [sql`length(${outcomes}) - length(translate(${outcomes}, ${settled}, ''))`] : []),
  ];
  return join(counts, ' + ');
}

/** How many of its inputs have one of these letters. */
export async function backlogOf(db: Queryable, { id, sourceIds }: GraphNode, letters: string): Promise<number> {
  const sources = sourceIds.map((sourceId) => chunkOf('id', sourceId));
  const query = sql`select coalesce(sum(${countInChunk(id, letters)}), 0) as count from chunk where ${join(sources, ' or ')}`;
  return (await oneRow<{ count: number }>(db, query)).count;
}
