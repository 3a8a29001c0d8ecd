import sql from 'sql-template-tag';
import { notFound, UserError } from '../core/errors';
import { log } from '../core/log';
import type { Database, Tx } from '../db/database';
import { RunEntity, RunStatus, type Budget } from '../db/entities/run.entity';
import { databaseFault } from '../db/faults';
import { notify } from '../db/notifications';
import { refuseNegative } from './start-run';
import { announceRun, wakeSteps } from './wake';

export interface StopCause {
  code: string;
  message: string;
}

export const isWorking = (status: RunStatus) => status === RunStatus.QUEUED || status === RunStatus.RUNNING;
export const IS_WORKING = sql`r.status in ('QUEUED', 'RUNNING')`;

// A deadlock or a statement that someone cancelled: the next try may well work.
const PASSING_FAULT = /^(40...|57014)$/;

/** Cancelling a run that has ended changes nothing. */
export function cancelRun(db: Database, runId: number): Promise<RunEntity> {
  return db.transaction((tx) => endRun(tx, runId, RunStatus.CANCELLED));
}

/** Only a run that is working pauses, so the first cause stands. */
export async function pauseRun(tx: Tx, runId: number, { code, message }: StopCause): Promise<void> {
  const [run] = await tx.rows<Pick<RunEntity, 'id' | 'funnelId'>>(sql`
    update run r set status = 'PAUSED', stop_code = ${code}, stop_reason = ${message.replaceAll('\0', '')}
    where id = ${runId} and ${IS_WORKING} returning id, funnel_id as "funnelId"`);
  if (!run) return;
  await notify(tx, 'calls');
  await announceRun(tx, run);
}

/** An omitted budget stays, and null lifts it. */
export function resumeRun(db: Database, runId: number, budget?: Budget | null): Promise<RunEntity> {
  refuseNegative(budget);
  return db.transaction(async (tx) => {
    const run = await lockRun(tx, runId);
    if (run.status !== RunStatus.PAUSED) throw new UserError('NOT_PAUSED', `Run ${runId} is not paused.`);
    const changes = { status: RunStatus.RUNNING, stopCode: null, stopReason: null, budget };
    await tx.orm.update(RunEntity, runId, changes);
    await wakeSteps(tx, sql`s.run_id = ${runId}`);
    await announceRun(tx, run);
    return tx.orm.findOneByOrFail(RunEntity, { id: runId });
  });
}

/** True for a fault that says nothing about the work: it is only to be tried again. */
export function isPassing(error: unknown): boolean {
  const { code = '' } = Object(error) as { code?: string };
  return databaseFault(error)?.code === 'DATABASE_UNAVAILABLE' || PASSING_FAULT.test(code);
}

/** A full disk pauses the run, and a fault that nobody foresaw fails it. It never throws. */
export async function stopOnFault(db: Database, runId: number, err: unknown): Promise<void> {
  log[isPassing(err) ? 'warn' : 'error']({ err, runId }, 'A step could not go on');
  if (isPassing(err)) return;
  const known = databaseFault(err);
  const unforeseen = { code: 'FAULT', message: "A step failed unexpectedly. The worker's log has the details." };
  await db
    .transaction<unknown>((tx) =>
      known ? pauseRun(tx, runId, known) : endRun(tx, runId, RunStatus.FAILED, unforeseen),
    )
    .catch((err: unknown) => log.warn({ err, runId }, 'A run could not be stopped'));
}

/** Finishes the steps that have no call in flight. The others finish as their last answers are stored. */
export async function endRun(tx: Tx, runId: number, status: RunStatus, cause?: StopCause): Promise<RunEntity> {
  await tx.rows(sql`select from run_step where run_id = ${runId} order by id for no key update`);
  const run = await lockRun(tx, runId);
  if (run.finishedAt) return run;
  if (isWorking(run.status) || run.status === RunStatus.PAUSED) {
    await tx.orm.update(RunEntity, runId, {
      status,
      stopCode: cause?.code ?? null,
      stopReason: cause?.message ?? null,
    });
  }
  await tx.rows(sql`
    update run_step s set finished_at = now() where run_id = ${runId} and finished_at is null
      and not exists (select from claim where step_id = s.id and worker_id is not null)`);
  await finishRunIfDone(tx, runId);
  await notify(tx, 'calls');
  await announceRun(tx, run);
  return tx.orm.findOneByOrFail(RunEntity, { id: runId });
}

/** Decided under the run's lock, or two last steps could each see the other unfinished. */
export async function finishRunIfDone(tx: Tx, runId: number): Promise<void> {
  await tx.rows(sql`select from run where id = ${runId} for no key update`);
  await tx.rows(sql`
    with finished as (
      update run set finished_at = clock_timestamp(),
        status = case when status in ('CANCELLED', 'FAILED') then status else 'COMPLETED' end,
        stop_code = case when status = 'FAILED' then stop_code end,
        stop_reason = case when status = 'FAILED' then stop_reason end
      where id = ${runId} and not exists (select from run_step where run_id = ${runId} and finished_at is null)
      returning id
    ), steps as (
      select id from run_step where run_id in (select id from finished)
    ), unclaimed as (
      delete from claim where step_id in (select id from steps)
    ), unshared as (
      delete from call_share where step_id in (select id from steps)
    )
    delete from run_hold where run_id in (select id from finished)`);
}

async function lockRun(tx: Tx, id: number): Promise<RunEntity> {
  const run = await tx.orm.findOne(RunEntity, { where: { id }, lock: { mode: 'for_no_key_update' } });
  if (!run) throw notFound('run', id);
  return run;
}
