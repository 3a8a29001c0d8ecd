import sql from 'sql-template-tag';
import type { Tx } from '../db/database';
import { sourcesWithOutcomes } from '../funnels/waiting';
import { forgetSearchTexts } from '../packets/search-text';
import { totalOf } from '../store/chunk';
import type { Graph } from '../store/graph';
import { forgetMemories } from '../store/memories';
import { writeChanges, type Marks } from '../store/write-changes';
import { freeKeys } from './dedupe-keys';
import { withdrawQuotes } from './lost-references';
import { countsByProcessor, type Plan } from './plan';
import { bury, isAmong } from './tombstones';

/** Carries out a plan that was made under `confirmedPlan`'s locks. It ends with `writeChanges`. */
export async function erase(tx: Tx, graph: Graph, plan: Plan): Promise<void> {
  const { ids, undoneIds, cleared = [], marks = [] } = plan;
  const clearedIds = cleared.map(({ id }) => id);
  await forgetMemories(tx, clearedIds);

  const released: Marks[] = [];
  if (undoneIds) {
    const makerIds = [...countsByProcessor(undoneIds).keys()].filter((id) => graph.has(id));
    for (const { id, kind } of graph.withDownstream(makerIds)) {
      if (kind === 'dedupe' && !clearedIds.includes(id)) released.push(await freeKeys(tx, id, undoneIds));
    }
  }

  if (plan.detaches) await withdrawQuotes(tx, graph, ids);
  await bury(tx, plan);
  // A note may quote its packet.
  await tx.rows(sql`delete from outcome_note where ${isAmong('outcome_note', 'packet_id', ids)}`);
  for (const { consumerId, packetIds } of marks) {
    await tx.rows(sql`
      delete from outcome_note where consumer_id = ${consumerId} and ${isAmong('outcome_note', 'packet_id', packetIds)}`);
  }
  await forgetSearchTexts(tx, ids);

  const rewrites = [...(plan.rewrites ?? [])];
  for (const id of clearedIds) rewrites.push({ consumerId: id, sourceIds: await sourcesWithOutcomes(tx, id) });
  await writeChanges(tx, {
    deletedIds: ids,
    marks: [...released, ...marks],
    rewrites,
    clearedIds: [...clearedIds, ...(undoneIds ? emptiedBy(ids, graph) : [])],
  });
}

/** These start afresh with their columns, which the work done again may not have. */
function emptiedBy(ids: number[], graph: Graph): number[] {
  return [...countsByProcessor(ids)].filter(([id, count]) => count === totalOf(graph.get(id))).map(([id]) => id);
}
