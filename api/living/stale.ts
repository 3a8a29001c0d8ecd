import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import { oneRow, type Database, type Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import type { Budget, RunEntity } from '../db/entities/run.entity';
import { firstIdOf } from '../db/ids';
import { confirmedPlan, preview, type Deletion } from '../deletion/deletion';
import { erase } from '../deletion/erase';
import type { Impact } from '../deletion/impact';
import type { Plan } from '../deletion/plan';
import { isSearch } from '../processors/registry';
import { startRun } from '../runs/start-run';
import { OUTCOME } from '../store/chunk';
import { funnelIdOf } from '../store/graph';
import { loadOutcomes } from './outcomes';
import { planUndoing } from './undo';

const { processed, skipped, filtered, duplicate, error, pending } = OUTCOME;
const SETTLED = processed + skipped + filtered + duplicate + error;

async function redoing(db: Queryable, processorId: number): Promise<Deletion> {
  return {
    funnelId: await funnelIdOf(db, processorId),
    startsAt: () => [processorId],
    plan: (tx, graph) => planRedoing(tx, graph.get(processorId)),
  };
}

export async function redoStaleImpact(db: Database, processorId: number): Promise<Impact> {
  return preview(db, await redoing(db, processorId));
}

/** Deletes what older settings made, and starts a run of the processor and of those below it. */
export async function redoStale(
  db: Database,
  processorId: number,
  confirmation: string,
  budget?: Budget | null,
): Promise<RunEntity> {
  const deletion = await redoing(db, processorId);
  return db.transaction(async (tx) => {
    const { graph, plan } = await confirmedPlan(tx, deletion, confirmation);
    if (plan.ids.length === 0 && plan.marks?.every(({ packetIds }) => packetIds.length === 0)) {
      throw new UserError('NOTHING_STALE', `"${graph.get(processorId).name}" has no stale result that can be redone.`);
    }
    await erase(tx, graph, plan);
    const processorIds = graph.withDownstream([processorId]).map(({ id }) => id);
    return startRun(tx, { funnelId: deletion.funnelId, processorIds, budget });
  });
}

/** It goes by inputs, so a stale packet whose input has been deleted stays: nothing could replace it. */
async function planRedoing(db: Queryable, processor: ProcessorEntity): Promise<Plan> {
  const inputsWith = await loadOutcomes(db, processor);
  const { withOutputs, withRejected } = await inputsOfStalePackets(db, processor);
  // An output that the user deleted is not made again. A search may now find other hits, so it is repeated.
  const isRejected = (id: number) => withRejected.has(id) && !withOutputs.has(id);
  const staysRejected = isSearch(processor) ? () => false : isRejected;

  const redone = inputsWith(SETTLED.toUpperCase()).filter((id) => !staysRejected(id));
  // These were searched again after the edit, and have their new hits already.
  const repeated = inputsWith(processed).filter((id) => withOutputs.has(id));
  const kept = [processed, skipped].map((letters) => ({
    consumerId: processor.id,
    packetIds: inputsWith(letters.toUpperCase()).filter(staysRejected),
    letters,
  }));
  return {
    ...(await planUndoing(db, processor.id, redone.concat(repeated), processor.staleBelow)),
    marks: [{ consumerId: processor.id, packetIds: redone, letters: pending }, ...kept],
  };
}

async function inputsOfStalePackets(db: Queryable, { id, staleBelow }: ProcessorEntity) {
  const { live, rejected } = await oneRow<{ live: number[] | null; rejected: number[] | null }>(
    db,
    sql`select array_agg(parent_id) filter (where payload is not null) as live,
      array_agg(parent_id) filter (where payload is null) as rejected
      from packet where id >= ${firstIdOf(id)} and id < ${staleBelow} and undone is null`,
  );
  return { withOutputs: new Set(live), withRejected: new Set(rejected) };
}
