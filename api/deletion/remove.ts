import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import type { Database, Queryable, Tx } from '../db/database';
import { FunnelEntity } from '../db/entities/funnel.entity';
import { chunkOf, madeBy, processorIdIn } from '../db/ids';
import { notify } from '../db/notifications';
import { dropProcessor } from '../funnels/edit-processor';
import { forgetSearchTexts } from '../packets/search-text';
import { tableOf } from '../processors/registry';
import { funnelIdOf, type Graph } from '../store/graph';
import { forgetMemories } from '../store/memories';
import { confirmedPlan, preview, type Deletion } from './deletion';
import { erase } from './erase';
import type { Impact } from './impact';
import { packetsOfAll } from './plan';
import { allOf, packetsOf } from './walk';

async function processorRemoval(db: Queryable, processorId: number): Promise<Deletion> {
  return {
    funnelId: await funnelIdOf(db, processorId),
    startsAt: () => [processorId],
    stopsInput: true,
    async plan(tx, graph) {
      refuseIfRead(graph, processorId);
      const own = await packetsOf(tx, processorId);
      return { ids: own.live, undoneIds: allOf(own), detaches: true, cleared: [graph.get(processorId)] };
    },
  };
}

/** Rewiring its readers to its sources would have them take every input again, so that is left to the user. */
function refuseIfRead(graph: Graph, processorId: number): void {
  const { name } = graph.get(processorId);
  const readers = graph.processors.filter((other) => other.sourceIds.includes(processorId) || tableOf(other) === name);
  if (readers.length === 0) return;
  const names = readers.map((reader) => `"${reader.name}"`).join(', ');
  throw new UserError('PROCESSOR_IN_USE', `"${name}" is read by ${names}. Disconnect or delete its readers first.`);
}

export async function processorRemovalImpact(db: Database, processorId: number): Promise<Impact> {
  return { ...(await preview(db, await processorRemoval(db, processorId))), wouldDuplicate: 0 };
}

/** Gives the number of packets deleted. */
export async function deleteProcessor(db: Database, processorId: number, confirmation: string): Promise<number> {
  const removal = await processorRemoval(db, processorId);
  return db.transaction(async (tx) => {
    const { graph, plan } = await confirmedPlan(tx, removal, confirmation);
    await erase(tx, graph, plan);
    await dropProcessor(tx, processorId);
    return plan.ids.length;
  });
}

const funnelRemoval = (funnelId: number): Deletion => ({
  funnelId,
  startsAt: (graph) => graph.processors.map(({ id }) => id),
  stopsInput: true,
  plan: async (tx, { processors }) => ({ ids: (await packetsOfAll(tx, processors)).live, cleared: processors }),
});

export function funnelRemovalImpact(db: Database, funnelId: number): Promise<Impact> {
  return preview(db, funnelRemoval(funnelId));
}

/** Leaves no tombstones, as nothing could reach them. Gives the number of packets deleted. */
export function deleteFunnel(db: Database, funnelId: number, confirmation: string): Promise<number> {
  return db.transaction(async (tx) => {
    const { graph, plan } = await confirmedPlan(tx, funnelRemoval(funnelId), confirmation);
    // Processors that were dropped earlier are found through the tombstones that they left.
    const processorIds = new Set(graph.processors.map(({ id }) => id));
    for (const id of processorIds) for (const relative of await removeRows(tx, id)) processorIds.add(relative);
    await forgetMemories(tx, [...processorIds]);
    await forgetSearchTexts(tx, plan.ids);
    await tx.orm.delete(FunnelEntity, funnelId);
    await notify(tx, `funnel:${funnelId}`, ...graph.processors.map(({ id }) => `processor:${id}` as const));
    return plan.ids.length;
  });
}

/** Gives the processors that made the removed packets' parents and children. */
async function removeRows(tx: Tx, processorId: number): Promise<number[]> {
  const relatives = await tx.rows<{ id: number }>(sql`
    with chunks as (delete from chunk where ${chunkOf('id', processorId)}),
    removed as (delete from packet where ${madeBy('id', processorId)} returning parent_id)
    select distinct ${processorIdIn('parent_id')} as id from removed where parent_id is not null
    union select distinct ${processorIdIn('id')} from packet where ${madeBy('parent_id', processorId)}`);
  return relatives.map(({ id }) => id);
}
