import { basename } from 'node:path';
import sql from 'sql-template-tag';
import { oneRow } from '../db/database';
import { RunStatus } from '../db/entities/run.entity';
import type { Services } from '../db/services';
import { deletePackets, deletionImpact, DeletionMode } from '../deletion/delete-packets';
import { exportPackets } from '../files/export-packets';
import { importFile } from '../files/import-file';
import { unfinishedRunsOf } from '../runs/read-runs';
import { loadGraph, type Graph } from '../store/graph';
import { startWorker } from '../worker/start-worker';
import { applyFile } from './apply-file';
import { EXIT_INTERRUPTED } from './command';
import { oweExport, settleExport } from './only-new';
import { writeToFile, writeToStdout } from './output';
import type { RunPlan } from './plan-run';
import { Progress } from './progress';
import { caveatsOf } from './run-caveats';
import { runAll } from './run-through';

const EXIT_PAUSED = 3;

export async function runFunnel(services: Services, plan: RunPlan, stop: AbortSignal): Promise<void> {
  try {
    process.exitCode = await carryOut(services, plan, stop);
  } catch (error) {
    if (!stop.aborted) throw error;
    process.exitCode = EXIT_INTERRUPTED;
  }
}

/** Gives the exit code. */
async function carryOut(services: Services, plan: RunPlan, stop: AbortSignal): Promise<number> {
  const { db, secretKey } = services;
  const progress = new Progress();
  const { now } = await oneRow<{ now: Date }>(db, sql`select now()`);
  const { funnelId, graph, cancelled } = await applyFile(db, plan, progress);
  const exported = graph.named(plan.exported ?? '');
  const cleared = graph.named(plan.clear ?? '');

  let since: Date | undefined;
  if (exported && plan.onlyNew) {
    // A run that it takes up or has replaced began before this command did.
    const earlier = [...cancelled, ...(await unfinishedRunsOf(db, [funnelId])).flat()];
    const began = new Date(Math.min(+now, ...earlier.map(({ createdAt }) => +createdAt)));
    since = await oweExport(db, exported.id, began);
    if (since < began) progress.say('An earlier --only-new did not finish, so what is new since then is exported too.');
  }
  if (cleared) progress.say(`Deleted ${await clear(services, cleared.id)} packets of "${cleared.name}" and below.`);

  const worker = await startWorker({ databaseUrl: db.url, secretKey, capacity: plan.capacity, funnelId });
  let status: RunStatus;
  try {
    await importAll(services, graph, plan, progress, stop);
    status = await runAll(services, graph, funnelId, plan, progress, stop);
    for (const caveat of await caveatsOf(db, await loadGraph(db, funnelId))) progress.say(caveat);
  } finally {
    await worker.stop();
  }
  stop.throwIfAborted();
  if (status !== RunStatus.COMPLETED) return status === RunStatus.PAUSED ? EXIT_PAUSED : 1;
  if (!exported) return 0;

  const content = await exportPackets(db, exported.id, {
    ...plan.exporting,
    createdAfter: since && new Date(+since - 1),
  });
  if (plan.out) await writeToFile(content, plan.out, stop);
  else if (!(await writeToStdout(content, stop))) return 0;
  if (since) await settleExport(db, exported.id);
  if (plan.out) progress.say(`Exported "${exported.name}" to ${plan.out}.`);
  return 0;
}

async function clear({ db }: Services, processorId: number): Promise<number> {
  const request = { processorId, mode: DeletionMode.ALL_OF_PROCESSOR, alsoDownstream: true };
  return deletePackets(db, request, (await deletionImpact(db, request)).confirmation);
}

async function importAll({ db }: Services, graph: Graph, plan: RunPlan, progress: Progress, signal: AbortSignal) {
  for (const { name, path } of plan.input ?? []) {
    const file = { path, name: basename(path) };
    const { added, warnings } = await importFile(db, graph.named(name)?.id ?? -1, file, {
      ...plan.importing,
      signal,
      onProgress: ({ rows, fraction }) => progress.show(`${file.name}: ${rows} rows, ${Math.floor(100 * fraction)}%`),
    });
    progress.say(`Imported ${added} rows of ${file.name} into "${name}".`, ...warnings.map(({ message }) => message));
  }
}
