import type { Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import type { Graph } from '../store/graph';
import { lostReferences, type LostReference } from './lost-references';
import { confirmationOf, countsByProcessor, type Plan } from './plan';
import { childrenOf, descendantsOf } from './walk';

export interface Impact {
  total: number;
  byProcessor: { processor: ProcessorEntity; count: number }[];
  detached: number;
  wouldDuplicate: number;
  lostReferences: LostReference[];
  confirmation: string;
}

export async function impactOf(db: Queryable, graph: Graph, plan: Plan): Promise<Impact> {
  const counts = countsByProcessor(plan.ids);
  const orphans = plan.detaches ? (await childrenOf(db, plan.ids)).live : [];
  const survivors = plan.detaches ? (await descendantsOf(db, plan.undoneIds ?? plan.ids)).live : [];
  return {
    total: plan.ids.length,
    byProcessor: graph.processors
      .map((processor) => ({ processor, count: counts.get(processor.id) ?? 0 }))
      .filter(({ count }) => count > 0),
    detached: orphans.length,
    wouldDuplicate: plan.cleared ? survivors.length : 0,
    lostReferences: lostReferences(graph, counts, countsByProcessor(survivors)),
    confirmation: confirmationOf(plan),
  };
}
