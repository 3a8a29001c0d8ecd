import sql from 'sql-template-tag';
import { notFound, UserError } from '../core/errors';
import type { Queryable, Tx } from '../db/database';
import { FunnelEntity } from '../db/entities/funnel.entity';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { RunStepEntity } from '../db/entities/run-step.entity';
import { RunEntity, RunStatus, RunTrigger, type Budget } from '../db/entities/run.entity';
import { firstIdOf, idList } from '../db/ids';
import { isSearch, tableOf } from '../processors/registry';
import { backlogOf } from '../store/backlog';
import { ofAnySettings, OUTCOME } from '../store/chunk';
import { loadGraph, type Graph } from '../store/graph';
import { lockFunnel, refuseIfRunning } from '../store/locks';
import { announceRun, wakeSteps } from './wake';

export interface RunRequest {
  funnelId: number;
  /** Default: all. Input processors have nothing to do. */
  processorIds?: number[];
  /** Overrides each processor's own. */
  maxPackets?: number | null;
  searchAgain?: boolean | null;
  fresh?: boolean | null;
  budget?: Budget | null;
  trigger?: RunTrigger;
  /** It takes the inputs that are in error, and no others. */
  retriesErrors?: boolean;
}

export async function startRun(tx: Tx, request: RunRequest): Promise<RunEntity> {
  const { funnelId, maxPackets, budget } = request;
  refuseBadCap(maxPackets);
  refuseNegative(budget);
  if (!(await tx.orm.existsBy(FunnelEntity, { id: funnelId }))) throw notFound('funnel', funnelId);
  await lockFunnel(tx, funnelId);
  const graph = await loadGraph(tx, funnelId);
  const processors = graph.processors.filter(
    ({ id, kind }) => kind !== 'input' && (request.processorIds?.includes(id) ?? true),
  );
  if (processors.length === 0) {
    throw new UserError('NOTHING_TO_RUN', 'An input has nothing to run. Run a processor that reads it.');
  }
  const heldIds = [...new Set(processors.flatMap((processor) => [processor.id, ...tableIdsOf(graph, processor)]))];
  await refuseIfRunning(tx, heldIds);

  const run = await tx.orm.save(RunEntity, {
    funnelId,
    status: RunStatus.QUEUED,
    trigger: request.trigger ?? RunTrigger.MANUAL,
    searchAgain: request.searchAgain ?? false,
    fresh: request.fresh ?? false,
    budget: budget ?? null,
    stopCode: null,
    stopReason: null,
    finishedAt: null,
  });
  await tx.rows(sql`insert into run_hold select unnest(${idList(heldIds)}), ${run.id}`);

  const steps = [];
  for (const processor of processors) {
    const takes = await lettersTaken(tx, processor, request);
    steps.push({
      runId: run.id,
      processorId: processor.id,
      takes,
      maxPackets: maxPackets ?? (request.retriesErrors ? null : processor.maxPackets),
      backlog: await backlogOf(tx, processor, takes),
      bounds: boundsOf(graph, processor, processors),
    });
  }
  await tx.orm.insert(RunStepEntity, steps);
  await wakeSteps(tx, sql`s.run_id = ${run.id}`);
  await announceRun(tx, run);
  return run;
}

export function refuseBadCap(maxPackets: number | null | undefined): void {
  if (maxPackets == null || maxPackets >= 1) return;
  throw new UserError('BAD_MAX_PACKETS', 'maxPackets must be at least 1.', ['maxPackets']);
}

export function refuseNegative(budget: Budget | null | undefined): void {
  const [name] = Object.entries(budget ?? {}).find(([, limit]) => limit != null && limit < 0) ?? [];
  if (name) throw new UserError('BAD_BUDGET', 'A budget cannot be negative.', ['budget', name]);
}

export function tableIdsOf(graph: Graph, processor: ProcessorEntity): number[] {
  const table = graph.named(tableOf(processor) ?? '');
  return table ? [table.id] : [];
}

/** The outcomes of the inputs that a step takes. */
export async function lettersTaken(db: Queryable, processor: ProcessorEntity, request: Partial<RunRequest>) {
  if (request.retriesErrors) return ofAnySettings(OUTCOME.error);
  if (!request.searchAgain || !isSearch(processor)) return OUTCOME.pending;
  const all = OUTCOME.pending + ofAnySettings(OUTCOME.processed);
  const fits = (await backlogOf(db, processor, all)) <= (request.maxPackets ?? processor.maxPackets ?? Infinity);
  // Finished queries are older, and would use up the cap in every run.
  return fits || (await backlogOf(db, processor, OUTCOME.pending)) === 0 ? all : OUTCOME.pending;
}

/** A run covers the input that was there when it began, and what its own steps make of that. */
function boundsOf(graph: Graph, processor: ProcessorEntity, inRun: ProcessorEntity[]): Record<number, number> {
  const read = [...processor.sourceIds, ...tableIdsOf(graph, processor)].map((id) => graph.get(id));
  const outside = read.filter((other) => !inRun.includes(other));
  return Object.fromEntries(outside.map(({ id, nextNumber }) => [id, firstIdOf(id) + nextNumber]));
}
