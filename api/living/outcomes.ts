import sql from 'sql-template-tag';
import { oneRow, type Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { CHUNK_SIZE, chunkOf } from '../db/ids';
import { packetsBy } from '../store/spans';
import { PacketReader } from '../language/packet-reader';
import { offsetsWith } from '../store/chunk';
import type { Graph } from '../store/graph';

/** Gives the undeleted inputs that have one of these outcome letters, in id order for each source. */
export type InputsWith = (letters: string) => number[];

export async function loadOutcomes(db: Queryable, { id, sourceIds }: ProcessorEntity): Promise<InputsWith> {
  const chunks: { id: number; statuses: string; outcomes: string | null }[] = [];
  for (const sourceId of sourceIds) {
    const query = sql`
      select id, statuses, outcomes ->> ${String(id)}::text as outcomes from chunk
      where ${chunkOf('id', sourceId)} order by id`;
    chunks.push(...(await db.rows<(typeof chunks)[number]>(query)));
  }
  return (letters) =>
    chunks.flatMap((chunk) => offsetsWith(letters, chunk).map((offset) => chunk.id * CHUNK_SIZE + offset));
}

export interface Split {
  passing: number[];
  failing: number[];
}

/** Tries a filter or a `when` on these inputs of the processor. */
export async function splitBy(
  db: Queryable,
  graph: Graph,
  { sourceIds }: ProcessorEntity,
  expression: string | null,
  inputIds: number[],
): Promise<Split> {
  if (!expression?.trim() || inputIds.length === 0) return { passing: inputIds, failing: [] };
  const reader = new PacketReader(graph.scopeOf(sourceIds));
  const passes = reader.filter(expression);
  return oneRow<Split>(
    db,
    sql`select coalesce(array_agg(id) filter (where passes), '{}') as passing,
      coalesce(array_agg(id) filter (where not passes), '{}') as failing
      from (select p.id, ${passes} as passes from ${packetsBy('id', inputIds)} ${reader.joins()} offset 0) tried`,
  );
}
