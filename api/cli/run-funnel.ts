import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import { oneRow } from '../db/database';
import { RunStatus, type Budget, type RunEntity } from '../db/entities/run.entity';
import type { Services } from '../db/services';
import { deletePackets, deletionImpact, DeletionMode } from '../deletion/delete-packets';
import { exportPackets } from '../files/export-packets';
import { importFile } from '../files/import-file';
import type { ExportOptions } from '../files/options';
import { checkFunnel } from '../funnels/check-funnel';
import { readFunnelFile } from '../funnels/funnel-file';
import { PacketView } from '../packets/view';
import { loadGraph, type Graph } from '../store/graph';
import { startWorker } from '../worker/start-worker';
import { EXIT_INTERRUPTED } from './command';
import { exportOptionsOf, importOptionsOf } from './file-options';
import { refuseUnwritable, writeOutput } from './output';
import { Progress } from './progress';
import { caveatsOf } from './run-caveats';
import { apply, runAll } from './run-through';
import type { WorkerOptions } from './worker';

const EXIT_PAUSED = 3;

export interface RunOptions extends WorkerOptions {
  input?: { name: string; path: string }[];
  export?: string;
  out?: string;
  onlyNew?: boolean;
  searchAgain?: boolean;
  retryErrors?: boolean;
  clear?: string;
  format?: string;
  fresh?: boolean;
  maxPackets?: number;
  budgetCalls?: number;
  budgetTokens?: number;
  budgetCost?: number;
}

type RunPlan = Awaited<ReturnType<typeof planRun>>;

/** Checks all that needs no database, so that a mistake costs neither a start nor a call. */
export async function planRun(file: string, options: RunOptions) {
  const definition = readFunnelFile(await readUtf8(file));
  const { name, processors } = checkFunnel(definition);
  const refuseUnless = (names: string[], given: string, what: string) => {
    if (names.includes(given)) return;
    throw new UserError('NOT_FOUND', `The funnel has no ${what} named "${given}". It has: ${names.join(', ')}.`);
  };
  const namesOf = (chosen: typeof processors) => chosen.map((processor) => processor.name);
  const inputs = namesOf(processors.filter(({ kind }) => kind === 'input'));
  for (const input of options.input ?? []) refuseUnless(inputs, input.name, 'input');

  const wantsExport = options.out ?? options.onlyNew ?? options.format;
  const exported = options.export ?? (wantsExport ? processors.at(-1)?.name : undefined);
  for (const named of [exported, options.clear]) if (named) refuseUnless(namesOf(processors), named, 'processor');
  if (options.out) await refuseUnwritable(options.out);
  const { budgetCalls: calls, budgetTokens: tokens, budgetCost: cost } = options;
  const budget: Budget | undefined = (calls ?? tokens ?? cost) === undefined ? undefined : { calls, tokens, cost };
  const fileOptions = { importing: importOptionsOf(options), exporting: exportOptionsOf(options) };
  return { ...options, ...fileOptions, name, definition, exported, budget };
}

/** Text in another encoding would become filters that match nothing. */
async function readUtf8(file: string): Promise<string> {
  const bytes = await readFile(file);
  if (!isUtf8(bytes)) throw new UserError('INVALID_FUNNEL', `${file} is not in UTF-8. Save it in that encoding.`);
  return new TextDecoder().decode(bytes);
}

export async function runFunnel(services: Services, plan: RunPlan, stop: AbortSignal): Promise<void> {
  const { db, secretKey } = services;
  const progress = new Progress();
  const { now } = await oneRow<{ now: Date }>(db, sql`select now()`);
  const { funnel, cancelled } = await apply(services, plan, progress);
  const graph = await loadGraph(db, funnel.id);
  const exported = graph.named(plan.exported ?? '');
  if (exported) refuseWrongExport(graph, exported.id, plan.exporting);
  const cleared = graph.named(plan.clear ?? '');
  if (cleared) progress.say(`Deleted ${await clear(services, cleared.id)} packets of "${cleared.name}" and below.`);

  let runs: RunEntity[];
  const worker = await startWorker({ databaseUrl: db.url, secretKey, capacity: plan.capacity, startsDueRuns: false });
  try {
    await importAll(services, graph, plan, progress, stop);
    runs = await runAll(services, graph, funnel.id, plan, progress, stop);
    for (const caveat of await caveatsOf(db, await loadGraph(db, funnel.id))) progress.say(caveat);
  } catch (error) {
    if (!stop.aborted) throw error;
    runs = [];
  } finally {
    await worker.stop();
  }

  const last = runs.at(-1);
  if (stop.aborted) process.exitCode = EXIT_INTERRUPTED;
  else if (last?.status === RunStatus.PAUSED) process.exitCode = EXIT_PAUSED;
  else if (last && last.status !== RunStatus.COMPLETED) process.exitCode = 1;
  else if (exported) {
    // A run that it took up or replaced began before this command did.
    const since = Math.min(now.getTime(), ...[...cancelled, ...runs].map(({ createdAt }) => createdAt.getTime()));
    const view = { ...plan.exporting, createdAfter: plan.onlyNew ? new Date(since - 1) : undefined };
    await writeOutput(await exportPackets(db, exported.id, view), plan.out, stop);
    if (plan.out) progress.say(`Exported "${exported.name}" to ${plan.out}.`);
  }
}

/** Compiling its filter, order and columns refuses a wrong one before the run is paid for. */
function refuseWrongExport(graph: Graph, processorId: number, { order, columns, ...where }: ExportOptions): void {
  new PacketView(graph, processorId, where, order ? { field: order } : null).reader().values(columns ?? []);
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
