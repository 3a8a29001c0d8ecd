import sql, { type Sql } from 'sql-template-tag';
import type { Database, Queryable, Tx } from '../db/database';
import { RunStatus, type RunEntity } from '../db/entities/run.entity';
import { applyDefinition } from '../funnels/apply-funnel';
import { PacketView } from '../packets/view';
import { endRun, IS_WORKING, pauseRun } from '../runs/stop-run';
import { loadGraph, type Graph } from '../store/graph';
import { lockFunnel } from '../store/locks';
import { applicationNameOf } from '../worker/presence';
import { INTERRUPTED } from './follow-run';
import type { RunPlan } from './plan-run';
import type { Progress } from './progress';
import { isBusy } from './run-through';

/** Applies the funnel file, and cancels the paused runs that stand in the command's way. A refused file cancels none. */
export async function applyFile(db: Database, plan: RunPlan, progress: Progress) {
  const { definition, maxPackets, clear } = plan;
  const cancelled: RunEntity[] = [];

  /** Does both, or neither. */
  async function cancellingPaused<Result>(which: Sql, why: string, work?: (tx: Tx) => Promise<Result>) {
    const runs: RunEntity[] = [];
    const result = await db.transaction(async (tx) => {
      for (const { id, funnelId } of await runsOf(tx, definition.name, sql`r.status = 'PAUSED' and ${which}`)) {
        await lockFunnel(tx, funnelId);
        runs.push(await endRun(tx, id, RunStatus.CANCELLED));
      }
      return work?.(tx);
    });
    for (const { id } of runs) progress.say(`Cancelled the paused run ${id}, as ${why}.`);
    cancelled.push(...runs);
    return result as Result;
  }

  async function save(tx: Tx) {
    const { id: funnelId } = await applyDefinition(tx, definition);
    const graph = await loadGraph(tx, funnelId);
    refuseWrongExport(graph, plan);
    return { funnelId, graph };
  }

  await pauseAbandoned(db, definition.name);
  const saved = await db.transaction(save).catch((error: unknown) => {
    if (!isBusy(error)) throw error;
    // A paused run would refuse the very edit that mends its cause.
    return cancellingPaused(sql`true`, 'the funnel file has changed', save);
  });
  if (clear) await cancellingPaused(sql`true`, 'its results are to be cleared');
  if (maxPackets) {
    const hasOtherCap = sql`exists (select from run_step where run_id = r.id and max_packets is distinct from ${maxPackets})`;
    await cancellingPaused(hasOtherCap, 'it was not started with this --max-packets');
  }
  return { ...saved, cancelled };
}

/** Compiling its filter, order and columns refuses a wrong one before the run is paid for. */
function refuseWrongExport(graph: Graph, { exported = '', exporting: { order, columns, ...where } }: RunPlan): void {
  const processor = graph.named(exported);
  if (processor)
    new PacketView(graph, processor.id, where, order ? { field: order } : null).reader().values(columns ?? []);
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

function runsOf(db: Queryable, funnelName: string, which: Sql): Promise<Pick<RunEntity, 'id' | 'funnelId'>[]> {
  return db.rows(sql`
    select r.id, f.id as "funnelId" from run r join funnel f on f.id = r.funnel_id
    where f.name = ${funnelName} and ${which}`);
}
