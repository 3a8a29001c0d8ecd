import { UserError } from '../core/errors';
import type { Database, Queryable } from '../db/database';
import { ProcessorEntity } from '../db/entities/processor.entity';
import { confirmedPlan } from '../deletion/deletion';
import { erase } from '../deletion/erase';
import { impactOf, type Impact } from '../deletion/impact';
import type { Plan } from '../deletion/plan';
import { updateProcessor } from '../funnels/edit-processor';
import { openFunnel } from '../funnels/save-funnel';
import { checkFilter } from '../language/check';
import { describeProblem } from '../language/problems';
import { packetsById, type LivePacket } from '../packets/read-packets';
import { ofAnySettings, OUTCOME } from '../store/chunk';
import { funnelIdOf, loadGraphAround, type Graph } from '../store/graph';
import { refuseIfRunning } from '../store/locks';
import { likelyCostOf } from './estimate';
import { loadOutcomes, splitBy } from './outcomes';
import { eraseAndOutdateReaders } from './table-readers';
import { planUndoing, rejectedInputs } from './undo';

const SAMPLES = 5;

export interface FilterWhatIf {
  nowPassing: number;
  nowFailing: number;
  nowPassingSamples: LivePacket[];
  nowFailingSamples: LivePacket[];
  impact: Impact;
  likelyCost: number | null;
}

/** Input ids, by what the new filter makes of them. */
interface Difference {
  /** Filtered so far. */
  nowPassing: number[];
  /** Processed so far. */
  nowFailing: number[];
  /** They fail it, and were not processed: filtered ones, duplicates and errors. */
  otherFailing: number[];
  /** Any of them can have outputs: a repeated search that fails keeps its earlier hits. */
  allFailing: number[];
}

async function differenceOf(db: Queryable, graph: Graph, processorId: number, filter: string | null) {
  const processor = graph.get(processorId);
  const [problem] = checkFilter(filter ?? '', graph.scopeOf(processor.sourceIds));
  if (problem) throw new UserError('INVALID_FILTER', describeProblem(problem), ['filter']);

  const inputsWith = await loadOutcomes(db, processor);
  const filtered = inputsWith(ofAnySettings(OUTCOME.filtered));
  const processed = inputsWith(ofAnySettings(OUTCOME.processed, OUTCOME.skipped));
  const fruitless = inputsWith(ofAnySettings(OUTCOME.duplicate, OUTCOME.error));
  // One pass, as each kind alone is scattered and would take a probe for every few packets.
  const allFailing = (await splitBy(db, graph, processor, filter, filtered.concat(processed, fruitless))).failing;
  const failing = new Set(allFailing);
  const rejected = await rejectedInputs(db, processor);
  return {
    nowPassing: filtered.filter((id) => !failing.has(id)),
    nowFailing: processed.filter((id) => failing.has(id) && !rejected.has(id)),
    otherFailing: filtered.concat(fruitless).filter((id) => failing.has(id)),
    allFailing,
  } satisfies Difference;
}

/** Nothing is stored or called. */
export function filterWhatIf(db: Database, processorId: number, filter: string | null): Promise<FilterWhatIf> {
  return db.transaction(async (tx) => {
    const graph = await loadGraphAround(tx, processorId);
    const { nowPassing, nowFailing, allFailing } = await differenceOf(tx, graph, processorId, filter);
    const samplesOf = async (ids: number[]) =>
      (await packetsById(tx, ids.slice(0, SAMPLES))).filter((found) => !!found);
    return {
      nowPassing: nowPassing.length,
      nowFailing: nowFailing.length,
      nowPassingSamples: await samplesOf(nowPassing),
      nowFailingSamples: await samplesOf(nowFailing),
      impact: await impactOf(tx, graph, await planUndoing(tx, processorId, allFailing)),
      likelyCost: await likelyCostOf(tx, graph, processorId, nowPassing),
    };
  }, 'REPEATABLE READ');
}

export interface ApplyOptions {
  /** The what-if's, to delete the outputs of the inputs that now fail. */
  confirmation?: string | null;
  version?: number | null;
}

export function applyFilter(
  db: Database,
  processorId: number,
  filter: string | null,
  { confirmation, version }: ApplyOptions,
): Promise<ProcessorEntity> {
  return db.transaction(async (tx) => {
    const { funnel, graph } = await openFunnel(tx, await funnelIdOf(tx, processorId), version);
    await refuseIfRunning(tx, [processorId]);
    const { nowPassing, nowFailing, otherFailing, allFailing } = await differenceOf(tx, graph, processorId, filter);

    let plan: Plan = { ids: [] };
    if (confirmation != null) {
      const undoing = {
        funnelId: funnel.id,
        startsAt: () => [processorId],
        plan: () => planUndoing(tx, processorId, allFailing),
      };
      ({ plan } = await confirmedPlan(tx, undoing, confirmation));
    }
    // The edit makes all filtered inputs pending, so those that still fail are marked after it.
    await updateProcessor(tx, processorId, { filter });
    const packetIds = confirmation == null ? otherFailing : otherFailing.concat(nowFailing);
    plan.marks = [{ consumerId: processorId, packetIds, letters: OUTCOME.filtered }];
    if (plan.ids.length + nowPassing.length > 0) await eraseAndOutdateReaders(tx, graph, processorId, plan);
    else await erase(tx, graph, plan);
    return tx.orm.findOneByOrFail(ProcessorEntity, { id: processorId });
  });
}
