import sql from 'sql-template-tag';
import type { Tx } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { firstIdOf, idList } from '../db/ids';
import { erase } from '../deletion/erase';
import type { Plan } from '../deletion/plan';
import { rewritesFor } from '../funnels/edit-effects';
import { tableOf } from '../processors/registry';
import type { Graph } from '../store/graph';
import { refuseIfRunning } from '../store/locks';

function readersBelow(graph: Graph, processorId: number): ProcessorEntity[] {
  const names = graph.withDownstream([processorId]).map(({ name }) => name);
  return graph.processors.filter((reader) => names.includes(tableOf(reader) ?? ''));
}

/** Carries out a plan that changes a processor's results. What was matched against them, as a table, becomes stale. */
export async function eraseAndOutdateReaders(tx: Tx, graph: Graph, processorId: number, plan: Plan): Promise<void> {
  const readers = readersBelow(graph, processorId);
  const readerIds = readers.map(({ id }) => id);
  await refuseIfRunning(
    tx,
    graph.withDownstream(readerIds).map(({ id }) => id),
  );
  const effects = { filterChanged: false, changedSettings: ['table'] };
  const rewrites = readers.flatMap((reader) => rewritesFor(reader, effects, reader.sourceIds));
  await erase(tx, graph, { ...plan, rewrites });
  await tx.rows(sql`
    update processor set stale_below = id * ${firstIdOf(1)} + next_number where id = any(${idList(readerIds)})`);
}
