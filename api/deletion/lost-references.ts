import sql from 'sql-template-tag';
import type { Tx } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { idList } from '../db/ids';
import { referencesOf, tableFieldsOf } from '../funnels/references-of';
import { resolveReference } from '../language/references';
import { tableOf } from '../processors/registry';
import type { Graph } from '../store/graph';
import { countsByProcessor } from './plan';

export interface LostReference {
  processor: ProcessorEntity;
  reference: string;
}

/** Packet counts by processor id. */
type Counts = Map<number, number>;

function naming(losing: Counts, graph: Graph, readIds: number[], references: string[]): string[] {
  const scope = graph.scopeOf(readIds);
  return references.filter((reference) => {
    const resolved = resolveReference(reference, scope);
    return resolved.type === 'chain' && losing.has(resolved.processor.id);
  });
}

/** References to the processors that lose packets, in the steps that will read the descendants that stay. */
export function lostReferences(graph: Graph, losing: Counts, surviving: Counts): LostReference[] {
  const below = new Set(graph.withDownstream([...surviving.keys()]).map(({ id }) => id));
  return graph.processors.flatMap((processor) => {
    const tableId = graph.named(tableOf(processor) ?? '')?.id ?? -1;
    const lostOn = (readIds: number[], references: string[]) =>
      readIds.some((id) => below.has(id)) ? naming(losing, graph, readIds, references) : [];
    const onTable = tableFieldsOf(processor).map(({ reference }) => reference);
    const lost = new Set([...lostOn(processor.sourceIds, referencesOf(processor)), ...lostOn([tableId], onTable)]);
    return [...lost].map((reference) => ({ processor, reference }));
  });
}

/** An error's details may quote an ancestor that the step read, so the descendants of these keep only the cause. */
export async function withdrawQuotes(tx: Tx, graph: Graph, ids: number[]): Promise<void> {
  const losing = countsByProcessor(ids);
  const readers = graph.processors.filter(
    // What older settings read is not known.
    (step) => step.settingsVersion > 1 || naming(losing, graph, step.sourceIds, referencesOf(step)).length > 0,
  );
  if (readers.length === 0) return;
  await tx.rows(sql`
    update outcome_note set message = null
    where consumer_id = any(${idList(readers.map(({ id }) => id))}) and message is not null
      and (select bool_or(link = any(${idList(ids)})) from packet p, unnest(p.path) link where p.id = packet_id)`);
}
