import sql from 'sql-template-tag';
import { oneRow, type Tx } from '../db/database';
import { idList, madeBy } from '../db/ids';
import { OUTCOME } from '../store/chunk';
import type { Marks } from '../store/write-changes';
import { packetsBy } from '../store/spans';

/**
 * Frees the keys with which these packets, or their ancestors, passed that dedupe. Inputs that were filtered as their
 * duplicates become pending: one of them is now the first, and would otherwise be lost.
 */
export async function freeKeys(tx: Tx, dedupeId: number, packetIds: readonly number[]): Promise<Marks> {
  const { holders } = await oneRow<{ holders: number[] }>(
    tx,
    sql`select coalesce(array_agg(distinct p.path[step.place - 1]), '{}') as holders
      from ${packetsBy('id', packetIds)}, unnest(p.path || p.id) with ordinality step (id, place)
      where ${madeBy('step.id', dedupeId)}`,
  );
  await tx.rows(sql`delete from dedupe_key where processor_id = ${dedupeId} and input_id = any(${idList(holders)})`);
  const duplicates = await tx.rows<{ id: number }>(sql`
    delete from outcome_note where consumer_id = ${dedupeId} and refers_to = any(${idList(holders)})
    returning packet_id as id`);
  return { consumerId: dedupeId, packetIds: duplicates.map(({ id }) => id), letters: OUTCOME.pending };
}
