import { setTimeout as sleep } from 'node:timers/promises';
import sql, { type Sql } from 'sql-template-tag';
import { UserError } from '../core/errors';
import type { Database } from '../db/database';
import { RunStatus, type RunEntity } from '../db/entities/run.entity';
import type { Services } from '../db/services';
import { applyFunnel } from '../funnels/apply-funnel';
import { budgetBeyond, budgetLeft } from '../outbound/budget';
import { NOTHING_SPENT, spendingOfRuns } from '../outbound/ledger';
import { unfinishedRunsOf } from '../runs/read-runs';
import { startRun, type RunRequest } from '../runs/start-run';
import { cancelRun, IS_WORKING, pauseRun, resumeRun } from '../runs/stop-run';
import type { Graph } from '../store/graph';
import { applicationNameOf } from '../worker/presence';
import { followRun, INTERRUPTED } from './follow-run';
import type { Progress } from './progress';

const BUSY_RETRY_MS = 50;

/** What the command asks of the funnel of that name. */
interface Plan extends Pick<RunRequest, 'maxPackets' | 'fresh' | 'budget' | 'searchAgain'> {
  name: string;
  definition: unknown;
  retryErrors?: boolean;
  clear?: string;
}

/** Applies the file, and gives the paused runs that it cancelled because they stood in the command's way. */
export async function apply({ db }: Services, { name, definition, maxPackets, clear }: Plan, progress: Progress) {
  const cancelled: RunEntity[] = [];
  async function cancelPaused(which: Sql, why: string): Promise<void> {
    for (const { id } of await runsOf(db, name, sql`r.status = 'PAUSED' and ${which}`)) {
      cancelled.push(await cancelRun(db, id));
      progress.say(`Cancelled the paused run ${id}, as ${why}.`);
    }
  }

  await pauseAbandoned(db, name);
  const funnel = await applyFunnel(db, definition).catch(async (error: unknown) => {
    if (!isBusy(error)) throw error;
    // A paused run would refuse the very edit that mends its cause.
    await cancelPaused(sql`true`, 'the funnel file has changed');
    return applyFunnel(db, definition);
  });
  if (clear) await cancelPaused(sql`true`, 'its results are to be cleared');
  if (maxPackets) {
    const hasOtherCap = sql`exists (select from run_step where run_id = r.id and max_packets is distinct from ${maxPackets})`;
    await cancelPaused(hasOtherCap, 'it was not started with this --max-packets');
  }
  return { funnel, cancelled };
}

/** A run that a crash left behind is then taken up on this command's terms, as one that Ctrl-C paused is. */
async function pauseAbandoned(db: Database, funnelName: string): Promise<void> {
  const noWorkerIsConnected = sql`not exists (select from pg_stat_activity
    where datname = current_database() and starts_with(application_name, ${applicationNameOf('')}))`;
  // This frees their claims, which would keep a cancelled run from finishing.
  await db.rows(sql`delete from worker where ${noWorkerIsConnected}`);
  for (const { id } of await runsOf(db, funnelName, sql`${IS_WORKING} and ${noWorkerIsConnected}`)) {
    await db.transaction((tx) => pauseRun(tx, id, INTERRUPTED));
  }
}

const isBusy = (error: unknown) => error instanceof UserError && error.code === 'RUN_IN_PROGRESS';

function runsOf(db: Database, funnelName: string, which: Sql): Promise<{ id: number }[]> {
  return db.rows(
    sql`select r.id from run r join funnel f on f.id = r.funnel_id where f.name = ${funnelName} and ${which}`,
  );
}

/** First sees the funnel's unfinished runs through. It stops at a run that does not complete. */
export async function runAll(
  services: Services,
  graph: Graph,
  funnelId: number,
  { maxPackets, fresh, budget, retryErrors, searchAgain }: Plan,
  progress: Progress,
  stop: AbortSignal,
): Promise<RunEntity[]> {
  const { db } = services;
  const spentBy = async ({ id }: RunEntity) => (await spendingOfRuns(db, [id]))[0] ?? NOTHING_SPENT;
  const runs: RunEntity[] = [];
  const wanted: Partial<RunRequest>[] = [...(retryErrors ? [{ retriesErrors: true }] : []), { searchAgain }];
  if (graph.processors.every(({ kind }) => kind === 'input')) return [];

  for (let next = wanted[0]; next && !stop.aborted; next = wanted[0]) {
    const [[unfinished] = []] = await unfinishedRunsOf(db, [funnelId]);
    const isOthers = unfinished !== undefined && unfinished.status !== RunStatus.PAUSED;
    if (unfinished) progress.say(`Going on with run ${unfinished.id}, which has not finished.`);
    let run = unfinished;
    if (run && !isOthers) {
      // A budget is for what this command spends, or the same command would pause again at once. Without
      // one the run keeps its own, which someone else may have set.
      run = await resumeRun(db, run.id, budget && budgetBeyond(await spentBy(run), budget));
    }
    // Queries that the earlier run has just repeated are not paid for once more.
    const again = next.searchAgain && !runs.some((earlier) => earlier.searchAgain);
    const request = { ...next, funnelId, maxPackets, fresh, budget, searchAgain: again };
    run ??= await db.transaction((tx) => startRun(tx, request)).catch(unlessBusy);
    if (!run) continue;
    if (!unfinished) wanted.shift();

    run = await followRun(services, graph, run.id, { progress, stop, pausesOnStop: !isOthers });
    runs.push(run);
    if (isOthers && run.status !== RunStatus.PAUSED) continue;
    // The cap was given for one run, and the resumed one has had it.
    if (run.status !== RunStatus.COMPLETED || (unfinished && maxPackets)) break;
    if (run.budget) budget = budgetLeft(await spentBy(run), run.budget);
  }
  return runs;
}

/** New input may have started a run by itself just now. */
async function unlessBusy(error: unknown): Promise<undefined> {
  if (!isBusy(error)) throw error;
  return sleep(BUSY_RETRY_MS, undefined);
}
