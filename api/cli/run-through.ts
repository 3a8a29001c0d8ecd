import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../core/errors';
import { RunStatus, type RunEntity } from '../db/entities/run.entity';
import type { Services } from '../db/services';
import { budgetBeyond, budgetLeft } from '../outbound/budget';
import { NOTHING_SPENT, spendingOfRuns } from '../outbound/ledger';
import { unfinishedRunsOf } from '../runs/read-runs';
import { startRun, type RunRequest } from '../runs/start-run';
import { resumeRun } from '../runs/stop-run';
import type { Graph } from '../store/graph';
import { followRun } from './follow-run';
import type { RunPlan } from './plan-run';
import type { Progress } from './progress';

const BUSY_RETRY_MS = 50;

export const isBusy = (error: unknown) => error instanceof UserError && error.code === 'RUN_IN_PROGRESS';

/** First sees the funnel's unfinished runs through. It stops at a run that does not complete, and gives the last one's status. */
export async function runAll(
  services: Services,
  graph: Graph,
  funnelId: number,
  { maxPackets, fresh, budget, retryErrors, searchAgain }: RunPlan,
  progress: Progress,
  stop: AbortSignal,
): Promise<RunStatus> {
  const { db } = services;
  const spentBy = async ({ id }: RunEntity) => (await spendingOfRuns(db, [id]))[0] ?? NOTHING_SPENT;
  const runs: RunEntity[] = [];
  const wanted: Partial<RunRequest>[] = [...(retryErrors ? [{ retriesErrors: true }] : []), { searchAgain }];
  if (graph.processors.every(({ kind }) => kind === 'input')) return RunStatus.COMPLETED;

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
  return runs.at(-1)?.status ?? RunStatus.COMPLETED;
}

/** New input may have started a run by itself just now. */
async function unlessBusy(error: unknown): Promise<undefined> {
  if (!isBusy(error)) throw error;
  return sleep(BUSY_RETRY_MS, undefined);
}
