import { notFound } from '../core/errors';
import { RunEntity, RunStatus } from '../db/entities/run.entity';
import type { Services } from '../db/services';
import { spendingOfRuns } from '../outbound/ledger';
import { errorGroupsOf, stepsOfRuns } from '../runs/read-runs';
import { pauseRun } from '../runs/stop-run';
import { watchRun } from '../runs/watch-run';
import type { Graph } from '../store/graph';
import type { Progress } from './progress';

const ERROR_GROUPS_SHOWN = 5;

export const INTERRUPTED = { code: 'INTERRUPTED', message: 'The command that started it was interrupted.' };

interface Following {
  progress: Progress;
  stop: AbortSignal;
  /** Else a server beside this command would go on with the run after Ctrl-C. */
  pausesOnStop: boolean;
}

/** Shows a run's progress until it ends or pauses, then sums it up. */
export async function followRun(services: Services, graph: Graph, runId: number, following: Following) {
  const { db } = services;
  const { progress, stop, pausesOnStop } = following;
  const nameOf = (id: number) => (graph.has(id) ? graph.get(id).name : `processor ${id}`);
  for await (const run of watchRun(services, runId, stop)) {
    if (run.status === RunStatus.PAUSED) break;
    // A database outage is the run's to sit out.
    const [steps = []] = await stepsOfRuns(db, [runId]).catch(() => []);
    progress.show(steps.map((step) => `${nameOf(step.processorId)} ${step.created}`).join(' → '));
  }
  if (stop.aborted && pausesOnStop) await db.transaction((tx) => pauseRun(tx, runId, INTERRUPTED));

  const run = await db.orm.findOneBy(RunEntity, { id: runId });
  if (!run) throw notFound('run', runId);
  const [steps = []] = await stepsOfRuns(db, [runId]);
  const errorGroups = await errorGroupsOf(db, steps);
  steps.forEach(({ processorId, processed, filtered, error, created }, index) => {
    const causes = errorGroups[index]?.slice(0, ERROR_GROUPS_SHOWN) ?? [];
    progress.say(
      `${nameOf(processorId)}: ${processed} processed, ${filtered} filtered, ${error} errors, ${created} created`,
      ...causes.map(({ count, cause }) => `  ${count} × ${cause}`),
    );
  });
  const [spent] = await spendingOfRuns(db, [runId]);
  if (spent && spent.calls + spent.cachedCalls > 0) {
    const { calls, cachedCalls, tokensIn, tokensOut, cost } = spent;
    progress.say(
      `Calls: ${calls} made, ${cachedCalls} from the cache. Tokens: ${tokensIn + tokensOut}. Cost: ${cost}.`,
    );
  }
  const again = run.stopCode === 'BUDGET_SPENT' ? 'with a --budget option' : 'again';
  const hint = run.status === RunStatus.PAUSED ? ` Run this command ${again} to go on.` : '';
  progress.say(`Run ${runId} is ${run.status.toLowerCase()}.${run.stopReason ? ` ${run.stopReason}` : ''}${hint}`);
  return run;
}
