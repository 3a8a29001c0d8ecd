import sql from 'sql-template-tag';
import type { Tx } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import type { Graph } from '../store/graph';

export async function rekeyDedupe(tx: Tx, _graph: Graph, dedupe: ProcessorEntity): Promise<void> {
  await tx.rows(sql`delete from dedupe_key where processor_id = ${dedupe.id}`);
}
