import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import { log } from '../core/log';
import { oneRow, type Database, type Tx } from '../db/database';
import { FunnelEntity } from '../db/entities/funnel.entity';
import { RunTrigger } from '../db/entities/run.entity';
import { notify } from '../db/notifications';
import { nextTick } from '../funnels/schedule';
import { startRun } from '../runs/start-run';
import { cancelRun } from '../runs/stop-run';
import { tryLockFunnel } from '../store/locks';

// What is due stays due while the funnel has an unfinished run, so any number of ticks or pushes give one more run.
const IS_IDLE = sql`not exists (
  select from run_hold h join processor p on p.id = h.processor_id where p.funnel_id = f.id)`;

/** Starts the runs that schedules and new input ask for. Any number of workers may call it at once. */
export async function startDueRuns(db: Database): Promise<void> {
  await cancelOverdueRuns(db);
  const due = await db.rows<{ id: number }>(sql`
    select id from funnel f
    where (next_tick_at <= now() or id in (select funnel_id from auto_run_request)) and ${IS_IDLE}`);
  for (const { id } of due) {
    await db
      .transaction((tx) => startIfDue(tx, id))
      .catch((err: unknown) => log.error({ err, funnelId: id }, 'A due run could not start'));
  }
}

/**
 * A schedule allows its budget for each tick, so a run that has spent it makes way for the next, which takes what is
 * left. Other paused runs wait for a person: new input can come at any rate, and must not renew a budget each time.
 */
async function cancelOverdueRuns(db: Database): Promise<void> {
  const overdue = await db.rows<{ id: number }>(sql`
    select r.id from run r join funnel f on f.id = r.funnel_id
    where r.finished_at is null and r.status = 'PAUSED' and r.stop_code = 'BUDGET_SPENT' and r.trigger = 'SCHEDULE'
      and f.next_tick_at <= now()`);
  for (const { id } of overdue) await cancelRun(db, id);
}

async function startIfDue(tx: Tx, funnelId: number): Promise<void> {
  // Waiting for one funnel's long deletion would hold up all the others; the next call comes within a second.
  if (!(await tryLockFunnel(tx, funnelId))) return;
  const [idle] = await tx.rows<{ now: Date }>(sql`select now() from funnel f where id = ${funnelId} and ${IS_IDLE}`);
  if (!idle) return;
  const { schedule, nextTickAt, autoRun } = await tx.orm.findOneByOrFail(FunnelEntity, { id: funnelId });

  // Requests go before the run fixes its bounds: input that the run will not cover keeps its request.
  const { requested } = await oneRow<{ requested: boolean }>(
    tx,
    sql`with taken as (delete from auto_run_request where funnel_id = ${funnelId} returning id)
      select exists (select from taken) as requested`,
  );
  if (schedule && nextTickAt && nextTickAt <= idle.now) {
    await tx.orm.update(FunnelEntity, funnelId, { nextTickAt: nextTick(schedule, idle.now) });
    await notify(tx, `funnel:${funnelId}`);
    await startOrSkip(tx, { funnelId, trigger: RunTrigger.SCHEDULE, searchAgain: true, budget: schedule.budget });
  } else if (autoRun && requested) {
    await startOrSkip(tx, { funnelId, trigger: RunTrigger.NEW_INPUT, budget: autoRun.budget });
  }
}

/** A funnel that cannot run loses its turn, or it would be tried every second. */
async function startOrSkip(tx: Tx, request: Parameters<typeof startRun>[1]): Promise<void> {
  try {
    await tx.orm.transaction(() => startRun(tx, request));
  } catch (err) {
    if (!(err instanceof UserError)) throw err;
    log.warn({ err, funnelId: request.funnelId }, 'A due run was refused');
  }
}
