import type { ProcessorEntity } from '../db/entities/processor.entity';
import { tableOf } from '../processors/registry';
import type { Graph } from '../store/graph';

/** For a processor whose packets are only matched against, as a `table`: the first processor that does so. */
export function readerOfTable(graph: Graph, processorId: number): ProcessorEntity | undefined {
  if (graph.consumersOf(processorId).length > 0) return undefined;
  const { name } = graph.get(processorId);
  return graph.processors.find((reader) => tableOf(reader) === name);
}

/** The processors whose packets are leads: the steps that no other reads, as a source or as a table. */
export function endsOf(graph: Graph): ProcessorEntity[] {
  const tables = graph.processors.map(tableOf);
  return graph.processors.filter(
    ({ id, name, kind }) => kind !== 'input' && graph.consumersOf(id).length === 0 && !tables.includes(name),
  );
}
