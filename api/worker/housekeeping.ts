import sql from 'sql-template-tag';
import type { Database } from '../db/database';
import type { RunStatus } from '../db/entities/run.entity';
import { pruneCache } from '../outbound/cache';
import { pruneSearchTexts } from '../packets/search-text';
import { endRun, IS_WORKING } from '../runs/stop-run';
import { CALLS_OUTSIDE, wakeSteps } from '../runs/wake';

/** Makes up for what a crash or an outage cut short: a step's wake-up, or the end of a cancelled run. */
export async function reviveRuns(db: Database): Promise<void> {
  await wakeSteps(db, sql`not ${CALLS_OUTSIDE} and exists (select from run r where r.id = s.run_id and ${IS_WORKING})`);
  const ending = await db.rows<{ id: number; status: RunStatus }>(sql`
    select id, status from run where finished_at is null and status in ('CANCELLED', 'FAILED')`);
  for (const { id, status } of ending) await db.transaction((tx) => endRun(tx, id, status));
}

export async function prune(db: Database): Promise<void> {
  await db.rows(sql`delete from packet_event where created_at < now() - interval '7 days'`);
  // The jobs that killed workers held. Their steps have long been woken again.
  await db.rows(sql`
    select graphile_worker.complete_jobs(array(select id from graphile_worker.jobs where attempts >= max_attempts))`);
  await pruneCache(db);
  await pruneSearchTexts(db);
}
