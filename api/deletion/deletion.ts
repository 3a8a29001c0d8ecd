import { UserError } from '../core/errors';
import type { Database, Tx } from '../db/database';
import { openFunnel } from '../funnels/save-funnel';
import { loadExistingGraph, type Graph } from '../store/graph';
import { lockForAppend, refuseIfRunning } from '../store/locks';
import { impactOf, type Impact } from './impact';
import { confirmationOf, countsByProcessor, type Plan } from './plan';

/** What a user asks to delete. Its preview and the deletion itself work out the same plan. */
export interface Deletion {
  funnelId: number;
  /** The processors that it starts from. */
  startsAt(graph: Graph): number[];
  /** They are cleared or dropped, so no input may arrive in them meanwhile. */
  stopsInput?: boolean;
  plan(tx: Tx, graph: Graph): Promise<Plan>;
}

/** Reads one snapshot and locks nothing. */
export function preview(db: Database, deletion: Deletion): Promise<Impact> {
  return db.transaction(async (tx) => {
    const graph = await loadExistingGraph(tx, deletion.funnelId);
    return impactOf(tx, graph, await deletion.plan(tx, graph));
  }, 'REPEATABLE READ');
}

/** The plan that was previewed, under locks that keep it true until the transaction ends. */
export async function confirmedPlan(
  tx: Tx,
  deletion: Deletion,
  confirmation: string,
): Promise<{ graph: Graph; plan: Plan }> {
  const { graph } = await openFunnel(tx, deletion.funnelId);
  // Any step below may be reading these packets, as its inputs or as their ancestors.
  const refuseIfRead = (ids: number[]) => {
    const below = graph.withDownstream(ids).map(({ id }) => id);
    return refuseIfRunning(tx, below);
  };

  const startIds = deletion.startsAt(graph).toSorted((a, b) => a - b);
  await refuseIfRead(startIds);
  if (deletion.stopsInput) for (const id of startIds) await lockForAppend(tx, id);
  const plan = await deletion.plan(tx, graph);
  // After a rewiring, descendants can be in processors that are no longer downstream.
  await refuseIfRead([...countsByProcessor(plan.ids).keys()]);

  if (confirmation !== confirmationOf(plan)) {
    throw new UserError(
      'IMPACT_CHANGED',
      'The packets that would go are not those of the preview. Nothing was deleted; look at a new preview.',
      ['confirmation'],
    );
  }
  return { graph, plan };
}
