import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import { oneRow, type Database, type Queryable, type Tx } from '../db/database';
import { purgeCachedAnswers } from '../outbound/cache';
import { PacketView, type PacketWhere } from '../packets/view';
import { funnelIdOf, type Graph } from '../store/graph';
import { packetsBy } from '../store/spans';
import { confirmedPlan, preview, type Deletion } from './deletion';
import { erase } from './erase';
import type { Impact } from './impact';
import { withDescendants, type Plan } from './plan';
import { allOf, packetsOf } from './walk';

export enum DeletionMode {
  ALL_OF_PROCESSOR = 'ALL_OF_PROCESSOR',
  WITH_DESCENDANTS = 'WITH_DESCENDANTS',
  CURRENT_ONLY = 'CURRENT_ONLY',
}

export interface DeletionRequest {
  processorId: number;
  mode: DeletionMode;
  packetIds?: readonly (number | string)[] | null;
  where?: PacketWhere | null;
  alsoDownstream?: boolean | null;
  purgeCache?: boolean | null;
}

export async function deletionImpact(db: Database, request: DeletionRequest): Promise<Impact> {
  return preview(db, await deletionOf(db, request));
}

/** Gives the number of packets deleted. */
export async function deletePackets(db: Database, request: DeletionRequest, confirmation: string): Promise<number> {
  const deletion = await deletionOf(db, request);
  return db.transaction(async (tx) => {
    const { graph, plan } = await confirmedPlan(tx, deletion, confirmation);
    if (request.purgeCache) {
      // A packet's data is in the answer that made it, as well as in those that were asked for with it.
      const packets = packetsBy('id', plan.undoneIds ?? plan.ids.concat(plan.crossedIds ?? []));
      await purgeCachedAnswers(tx, sql`select unnest(array[p.id, p.parent_id]) from ${packets}`);
    }
    await erase(tx, graph, plan);
    return plan.ids.length;
  });
}

async function deletionOf(db: Queryable, request: DeletionRequest): Promise<Deletion> {
  refuseBadSelection(request);
  const clears = request.mode === DeletionMode.ALL_OF_PROCESSOR;
  return {
    funnelId: await funnelIdOf(db, request.processorId),
    startsAt: () => [request.processorId],
    stopsInput: clears,
    plan: (tx, graph) => (clears ? planClearing(tx, graph, request) : planChosen(tx, graph, request)),
  };
}

/** An argument that a mode would ignore is refused: its sender expects something else to go. */
function refuseBadSelection({ mode, packetIds, where, alsoDownstream }: DeletionRequest): void {
  const refuse = (message: string, field: string) => {
    throw new UserError('BAD_SELECTION', message, ['input', field]);
  };
  if (mode === DeletionMode.ALL_OF_PROCESSOR) {
    if (packetIds || where) refuse(`${mode} deletes every packet, and takes neither packetIds nor where.`, 'mode');
    return;
  }
  if (!packetIds === !where) refuse(`${mode} needs exactly one of packetIds and where.`, 'packetIds');
  if (alsoDownstream && mode === DeletionMode.CURRENT_ONLY) {
    refuse(`${mode} keeps the descendants. Use WITH_DESCENDANTS to delete them too.`, 'alsoDownstream');
  }
}

async function planClearing(tx: Tx, graph: Graph, { processorId, alsoDownstream }: DeletionRequest): Promise<Plan> {
  const own = await packetsOf(tx, processorId);
  const found = alsoDownstream ? await withDescendants(tx, own) : own;
  return { ids: found.live, undoneIds: allOf(found), detaches: !alsoDownstream, cleared: [graph.get(processorId)] };
}

async function planChosen(tx: Tx, graph: Graph, request: DeletionRequest): Promise<Plan> {
  const view = new PacketView(graph, request.processorId, request.where ?? { ids: request.packetIds });
  const { chosen } = await oneRow<{ chosen: number[] }>(tx, sql`select array(${view.select()}) as chosen`);
  if (request.mode === DeletionMode.CURRENT_ONLY) return { ids: chosen, detaches: true };
  const { live, deleted } = await withDescendants(tx, { live: chosen, deleted: [] });
  return { ids: live, crossedIds: deleted };
}
