import type { Database, Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { lettersTaken, refuseBadCap } from '../runs/start-run';
import { loadExistingGraph, type Graph } from '../store/graph';
import { ratesOf } from './history';
import { loadOutcomes, splitBy } from './outcomes';

/** Null: unknown, for want of history. */
export interface StepEstimate {
  processor: ProcessorEntity;
  waiting: number;
  passing: number;
  inputs: number | null;
  calls: number | null;
  tokens: number | null;
  cost: number | null;
}

export interface EstimateOptions {
  /** Default: the whole funnel. */
  processorId?: number | null;
  maxPackets?: number | null;
  searchAgain?: boolean | null;
}

/** The inputs that a step has now: how many, how many of them it would take, and those of them that pass its filter. */
interface Backlog {
  waiting: number;
  passingIds: number[];
  /** How many more it would take, of those that its sources make meanwhile. */
  room: number;
}

export function estimate(db: Database, funnelId: number, options: EstimateOptions = {}): Promise<StepEstimate[]> {
  const { processorId, maxPackets } = options;
  refuseBadCap(maxPackets);
  return db.transaction(async (tx) => {
    const graph = await loadExistingGraph(tx, funnelId);
    const steps = processorId == null ? graph.processors : [graph.get(processorId)];
    return project(tx, graph, steps, async (processor) => {
      const waitingIds = (await loadOutcomes(tx, processor))(await lettersTaken(tx, processor, options));
      const cap = maxPackets ?? processor.maxPackets ?? Infinity;
      const takenIds = waitingIds.slice(0, cap);
      const { passing } = await splitBy(tx, graph, processor, processor.filter, takenIds);
      return { waiting: waitingIds.length, passingIds: passing, room: cap - takenIds.length };
    });
  }, 'REPEATABLE READ');
}

/** What these inputs, which pass the processor's filter, would cost there and in all steps below. */
export async function likelyCostOf(db: Queryable, graph: Graph, processorId: number, inputIds: number[]) {
  const steps = await project(db, graph, graph.withDownstream([processorId]), async ({ id }) => {
    const passingIds = id === processorId ? inputIds : [];
    return { waiting: passingIds.length, passingIds, room: Infinity };
  });
  return known(steps.reduce((sum, { cost }) => sum + (cost ?? NaN), 0));
}

/** Inputs that are there now are counted exactly; those still to come go by the rates of earlier runs. */
async function project(
  db: Queryable,
  graph: Graph,
  processors: ProcessorEntity[],
  backlogOf: (processor: ProcessorEntity) => Promise<Backlog>,
): Promise<StepEstimate[]> {
  const outputsOf = new Map<number, number>();
  const steps: StepEstimate[] = [];
  for (const processor of processors.filter(({ kind }) => kind !== 'input')) {
    const { waiting, passingIds, room } = await backlogOf(processor);
    const rates = await ratesOf(db, processor);
    const offered = processor.sourceIds.reduce((sum, id) => sum + (outputsOf.get(id) ?? 0), 0);
    const coming = times(room === 0 ? 0 : Math.min(offered, room), rates.passing);
    const inputs = passingIds.length + coming;
    outputsOf.set(processor.id, times(inputs, rates.outputs));

    const when = rates.calls === 0 ? null : processor.when;
    const calling =
      (await splitBy(db, graph, processor, when, passingIds)).passing.length + times(coming, rates.calling);
    steps.push({
      processor,
      waiting,
      passing: passingIds.length,
      inputs: known(Math.round(inputs)),
      calls: known(Math.round(times(calling, rates.calls))),
      tokens: known(Math.round(times(calling, rates.tokens))),
      cost: known(times(calling, rates.cost)),
    });
  }
  return steps;
}

/** None of something unknown is none. */
const times = (count: number, rate: number): number => (count === 0 || rate === 0 ? 0 : count * rate);

const known = (value: number): number | null => (Number.isNaN(value) ? null : value);
