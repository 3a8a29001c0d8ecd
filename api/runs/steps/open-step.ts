import sql from 'sql-template-tag';
import { together, type Tx } from '../../db/database';
import type { ProcessorEntity } from '../../db/entities/processor.entity';
import type { RunStepEntity } from '../../db/entities/run-step.entity';
import type { RunEntity } from '../../db/entities/run.entity';
import { loadGraph, type Graph } from '../../store/graph';

type StepRow = Pick<RunStepEntity, 'id' | 'runId' | 'processorId' | 'takes' | 'maxPackets' | 'bounds' | 'cursors'> & {
  taken: number;
  isStarted: boolean;
  isFinished: boolean;
  /** How long its pace still keeps it from taking inputs. */
  restMs: number;
};

type RunRow = Pick<RunEntity, 'id' | 'funnelId' | 'status' | 'budget'> & {
  /** The processors whose steps have not finished. */
  busyIds: number[];
};

/** A step under its row lock, which makes this transaction the only one that takes its inputs or adds its outputs. */
export interface OpenStep {
  tx: Tx;
  step: StepRow;
  run: RunRow;
  graph: Graph;
  processor: ProcessorEntity;
}

/** Undefined where the step is gone, with its processor or funnel. */
export async function openStep(tx: Tx, stepId: number): Promise<OpenStep | undefined> {
  const [[step], [run]] = await together(
    tx.rows<StepRow>(sql`
    select id, run_id as "runId", processor_id as "processorId", takes, max_packets as "maxPackets", bounds, cursors,
      taken, started_at is not null as "isStarted", finished_at is not null as "isFinished",
      greatest(0, 1000 * extract(epoch from paced_until - clock_timestamp()))::float8 as "restMs"
    from run_step where id = ${stepId} for no key update`),
    tx.rows<RunRow>(sql`
      select id, funnel_id as "funnelId", status, budget,
      array(select processor_id from run_step where run_id = r.id and finished_at is null) as "busyIds"
      from run r where id = (select run_id from run_step where id = ${stepId})`),
  );
  if (!step || !run) return undefined;
  // Read after the steps, so that a source that was seen finished has all its packets counted.
  const graph = await loadGraph(tx, run.funnelId);
  return { tx, step, run, graph, processor: graph.get(step.processorId) };
}

export const isAnyBusy = ({ run }: OpenStep, processorIds: readonly number[]): boolean =>
  processorIds.some((id) => run.busyIds.includes(id));
