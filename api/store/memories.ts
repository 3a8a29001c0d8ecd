import sql, { raw } from 'sql-template-tag';
import type { Tx } from '../db/database';
import { idList } from '../db/ids';

/** What a processor remembers besides its packets, and the column that names it. */
const MEMORIES = {
  outcome_note: 'consumer_id',
  call_progress: 'processor_id',
  dedupe_key: 'processor_id',
  lookup_key: 'processor_id',
  lookup_index: 'processor_id',
  idempotency_key: 'processor_id',
  imported_file: 'processor_id',
};

export async function forgetMemories(tx: Tx, processorIds: number[]): Promise<void> {
  for (const [table, column] of Object.entries(MEMORIES)) {
    await tx.rows(sql`delete from ${raw(table)} where ${raw(column)} = any(${idList(processorIds)})`);
  }
}
