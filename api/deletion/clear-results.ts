import type { Database } from '../db/database';
import type { Graph } from '../store/graph';
import { confirmedPlan, preview, type Deletion } from './deletion';
import { erase } from './erase';
import type { Impact } from './impact';
import { packetsOfAll } from './plan';
import { allOf } from './walk';

const stepsOf = (graph: Graph) => graph.processors.filter(({ kind }) => kind !== 'input');

const clearing = (funnelId: number): Deletion => ({
  funnelId,
  startsAt: (graph) => stepsOf(graph).map(({ id }) => id),
  async plan(tx, graph) {
    const found = await packetsOfAll(tx, stepsOf(graph));
    return { ids: found.live, undoneIds: allOf(found), cleared: stepsOf(graph) };
  },
});

export function clearResultsImpact(db: Database, funnelId: number): Promise<Impact> {
  return preview(db, clearing(funnelId));
}

/** Clears every processor but the inputs, and gives the number of packets deleted. */
export function clearResults(db: Database, funnelId: number, confirmation: string): Promise<number> {
  return db.transaction(async (tx) => {
    const { graph, plan } = await confirmedPlan(tx, clearing(funnelId), confirmation);
    await erase(tx, graph, plan);
    return plan.ids.length;
  });
}
