import sql from 'sql-template-tag';
import type { Tx } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { CHUNK_SIZE, chunkOf } from '../db/ids';
import { PacketReader } from '../language/packet-reader';
import { dedupeKeyOf } from '../processors/dedupe';
import { OUTCOME } from '../store/chunk';
import type { Graph } from '../store/graph';

/**
 * Remembers the inputs that a dedupe has passed by its new key. Old keys would reject strangers, and with none a lead
 * would pass a second time.
 */
export async function rekeyDedupe(tx: Tx, graph: Graph, dedupe: ProcessorEntity, sourceIds: number[]): Promise<void> {
  await tx.rows(sql`delete from dedupe_key where processor_id = ${dedupe.id}`);
  const reader = new PacketReader(graph.scopeOf(dedupe.sourceIds));
  const key = dedupeKeyOf((dedupe.config as { key: string }).key, reader);
  for (const sourceId of sourceIds) {
    await tx.rows(sql`
      insert into dedupe_key (processor_id, key_hash, input_id)
      select ${dedupe.id}::bigint, key, id from (
        select ${key} as key, p.id, p.path || p.id as lineage
        from (
          select c.id * ${CHUNK_SIZE} + place - 1 as id
          from chunk c, string_to_table(c.outcomes ->> ${String(dedupe.id)}::text, null) with ordinality o (letter, place)
          where ${chunkOf('c.id', sourceId)} and lower(letter) = ${OUTCOME.processed}
        ) input join packet p on p.id = input.id ${reader.joins()}
        offset 0
      ) passed where key is not null order by lineage
      on conflict do nothing`);
  }
}
