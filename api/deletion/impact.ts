import type { Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { referencesOf } from '../funnels/references-of';
import { resolveReference } from '../language/references';
import type { Graph } from '../store/graph';
import { confirmationOf, processorsOf, type Plan } from './plan';
import { childrenOf, descendantsOf } from './walk';

export interface LostReference {
  processor: ProcessorEntity;
  reference: string;
}

export interface Impact {
  total: number;
  byProcessor: { processor: ProcessorEntity; count: number }[];
  detached: number;
  wouldDuplicate: number;
  lostReferences: LostReference[];
  confirmation: string;
}

export async function impactOf(db: Queryable, graph: Graph, plan: Plan): Promise<Impact> {
  const counts = processorsOf(plan.ids);
  const orphans = plan.detaches ? (await childrenOf(db, plan.ids)).live : [];
  const survivors = plan.detaches ? (await descendantsOf(db, plan.undoneIds ?? plan.ids)).live : [];
  return {
    total: plan.ids.length,
    byProcessor: graph.processors
      .map((processor) => ({ processor, count: counts.get(processor.id) ?? 0 }))
      .filter(({ count }) => count > 0),
    detached: orphans.length,
    wouldDuplicate: plan.cleared ? survivors.length : 0,
    lostReferences: lostReferences(graph, counts, [...processorsOf(survivors).keys()]),
    confirmation: confirmationOf(plan),
  };
}

/** References to the processors that lose packets, in the steps that will read the descendants that stay. */
function lostReferences(graph: Graph, losing: Map<number, number>, holderIds: number[]): LostReference[] {
  const readerIds = holderIds.flatMap((id) => graph.consumersOf(id)).map(({ id }) => id);
  return graph.withDownstream(readerIds).flatMap((processor) => {
    const scope = graph.scopeOf(processor.sourceIds);
    return referencesOf(processor)
      .filter((reference) => {
        const resolved = resolveReference(reference, scope);
        return resolved.type === 'chain' && losing.has(resolved.processor.id);
      })
      .map((reference) => ({ processor, reference }));
  });
}
