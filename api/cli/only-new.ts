import sql from 'sql-template-tag';
import { oneRow, type Queryable } from '../db/database';

/**
 * Notes that the processor's packets from `since` on are to be exported, so that a command that fails or is killed
 * before that leaves them to the next. Gives the earliest such time that is not settled.
 */
export async function oweExport(db: Queryable, processorId: number, since: Date): Promise<Date> {
  const owed = sql`
    insert into owed_export as old values (${processorId}, ${since})
    on conflict (processor_id) do update set since = least(old.since, excluded.since) returning since`;
  return (await oneRow<{ since: Date }>(db, owed)).since;
}

export async function settleExport(db: Queryable, processorId: number): Promise<void> {
  await db.rows(sql`delete from owed_export where processor_id = ${processorId}`);
}
