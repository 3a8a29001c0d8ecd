import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import type { Queryable, Tx } from '../db/database';
import { firstIdOf, idList } from '../db/ids';

// Locks are taken in one order: funnel, append, run step, chunks, processors, run.
const FUNNEL_LOCKS = 1;
const APPEND_LOCKS = 2;

/** Edits, deletions and run starts take turns under this lock. */
export async function lockFunnel(tx: Tx, funnelId: number): Promise<void> {
  await tx.rows(sql`select pg_advisory_xact_lock(${FUNNEL_LOCKS}, ${funnelId}::int)`);
}

/** Takes the funnel's lock if it is free. */
export async function tryLockFunnel(tx: Tx, funnelId: number): Promise<boolean> {
  const taken = await tx.rows(sql`select where pg_try_advisory_xact_lock(${FUNNEL_LOCKS}, ${funnelId}::int)`);
  return taken.length > 0;
}

/**
 * Makes this transaction the only one that appends to the processor, and gives the id of its next packet. Clearing or
 * dropping a processor takes it too. It is not the row lock, or a long import would hold up the counts.
 */
export async function lockForAppend(tx: Tx, processorId: number): Promise<number> {
  await tx.rows(sql`select pg_advisory_xact_lock(${APPEND_LOCKS}, ${processorId}::int)`);
  const [row] = await tx.rows<{ next: number }>(
    sql`select next_number as next from processor where id = ${processorId}`,
  );
  return firstIdOf(processorId) + (row?.next ?? 0);
}

/** Call it under the funnel's lock. */
export async function refuseIfRunning(db: Queryable, processorIds: readonly number[]): Promise<void> {
  const [held] = await db.rows<{ name: string; runId: number }>(sql`
    select p.name, h.run_id as "runId" from run_hold h join processor p on p.id = h.processor_id
    where h.processor_id = any(${idList(processorIds)}) order by p.position limit 1`);
  if (held) {
    throw new UserError(
      'RUN_IN_PROGRESS',
      `"${held.name}" is part of run ${held.runId}, which has not finished. Wait for that run or cancel it.`,
    );
  }
}
