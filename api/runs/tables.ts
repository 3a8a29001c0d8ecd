import sql from 'sql-template-tag';
import type { Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { tableOf } from '../processors/registry';
import type { Graph } from '../store/graph';

export const EMPTY_TABLE = 'EMPTY_TABLE';

export function tableIdsOf(graph: Graph, processor: ProcessorEntity): number[] {
  const table = graph.named(tableOf(processor) ?? '');
  return table ? [table.id] : [];
}

/**
 * Why a run of these processors should start paused: one would use up its inputs on a table whose import was most likely
 * forgotten. A table may be meant to be empty, so a processor that has taken inputs before is not held up.
 */
export async function emptyTablesAmong(db: Queryable, graph: Graph, processors: ProcessorEntity[]) {
  const wereFilled = (ids: number[]) => graph.withUpstream(ids).some(({ nextNumber }) => nextNumber > 0);
  const reasons: string[] = [];
  for (const reader of processors) {
    const [tableId] = tableIdsOf(graph, reader);
    if (tableId === undefined || wereFilled([tableId]) || !wereFilled(reader.sourceIds)) continue;
    const [hasWorked] = await db.rows(
      sql`select from run_step where processor_id = ${reader.id} and taken > 0 limit 1`,
    );
    if (!hasWorked) reasons.push(`"${reader.name}" reads the table "${graph.get(tableId).name}", which is empty.`);
  }
  return reasons.join(' ') || null;
}
