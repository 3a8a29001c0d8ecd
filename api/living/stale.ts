import { UserError } from '../core/errors';
import type { Database, Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import type { Budget, RunEntity } from '../db/entities/run.entity';
import { confirmedPlan, preview, type Deletion } from '../deletion/deletion';
import type { Impact } from '../deletion/impact';
import type { Plan } from '../deletion/plan';
import { startRun } from '../runs/start-run';
import { ofAnySettings, OUTCOME } from '../store/chunk';
import { funnelIdOf } from '../store/graph';
import { loadOutcomes } from './outcomes';
import { eraseAndOutdateReaders } from './table-readers';
import { planUndoing, rejectedInputs } from './undo';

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
    await eraseAndOutdateReaders(tx, graph, processorId, plan);
    const processorIds = graph.withDownstream([processorId]).map(({ id }) => id);
    return startRun(tx, { funnelId: deletion.funnelId, processorIds, budget });
  });
}

/** It goes by inputs, so a stale packet whose input has been deleted stays: nothing could replace it. */
async function planRedoing(db: Queryable, processor: ProcessorEntity): Promise<Plan> {
  const inputsWith = await loadOutcomes(db, processor);
  const rejected = await rejectedInputs(db, processor);
  const wantedWith = (letters: string) => inputsWith(letters).filter((id) => !rejected.has(id));
  const consumerId = processor.id;
  const kept = [processed, skipped].map((letters) => ({
    consumerId,
    packetIds: inputsWith(letters.toUpperCase()).filter((id) => rejected.has(id)),
    letters,
  }));
  // An input that was searched again after the edit has a new outcome, and its stale hits too.
  const all = wantedWith(ofAnySettings(SETTLED, pending));
  return {
    ...(await planUndoing(db, processor.id, all, processor.staleBelow)),
    marks: [{ consumerId, packetIds: wantedWith(SETTLED.toUpperCase()), letters: pending }, ...kept],
  };
}
