import { UserError } from '../core/errors';
import type { Tx } from '../db/database';
import { ProcessorEntity } from '../db/entities/processor.entity';
import { funnelIdOf, type Graph } from '../store/graph';
import { checkFunnel } from './check-funnel';
import { definitionOf, processorName, type ProcessorDefinition } from './definition';
import { given } from './edit-funnel';
import { allReferencesOf, withRenamed } from './references-of';
import { openFunnel, saveFunnel } from './save-funnel';

/** An omitted field stays, and null clears it. */
export interface ProcessorChanges {
  name?: string | null;
  sourceIds?: number[] | null;
  config?: unknown;
  filter?: string | null;
  when?: string | null;
  maxPackets?: number | null;
  packetsPerSecond?: number | null;
}

export async function addProcessor(
  tx: Tx,
  funnelId: number,
  input: ProcessorChanges & { name: string; kind: string },
  version?: number | null,
): Promise<ProcessorEntity> {
  const open = await openFunnel(tx, funnelId, version);
  const { processors, ...rest } = definitionOf(open.funnel, open.graph);
  const name = input.name.trim();
  refuseCapture(open.graph, name);
  const added = writtenAs(input, open.graph);
  await saveFunnel(tx, open, checkFunnel({ ...rest, processors: [...processors, added] }, processors.length));
  return tx.orm.findOneByOrFail(ProcessorEntity, { funnelId, name });
}

export async function updateProcessor(
  tx: Tx,
  id: number,
  changes: ProcessorChanges,
  version?: number | null,
): Promise<ProcessorEntity> {
  const open = await openFunnel(tx, await funnelIdOf(tx, id), version);
  const { processors, ...rest } = definitionOf(open.funnel, open.graph);
  const from = open.graph.get(id).name;
  const index = processors.findIndex(({ name }) => name === from);

  // The others do not follow a wrong or taken name, or they would be blamed for it too.
  const to = processorName.safeParse(changes.name).data;
  const renames = to !== undefined && !open.graph.named(to);
  if (renames) refuseCapture(open.graph, to);
  const others = renames ? processors.map((processor) => following(processor, from, to)) : processors;
  const written = {
    ...rest,
    processors: (others as object[]).with(index, { ...processors[index], ...writtenAs(changes, open.graph) }),
  };
  await saveFunnel(tx, open, checkFunnel(written, index), new Map(renames ? [[from, to]] : []));
  return tx.orm.findOneByOrFail(ProcessorEntity, { id });
}

/** It must have no readers and no packets. */
export async function dropProcessor(tx: Tx, id: number): Promise<void> {
  const open = await openFunnel(tx, await funnelIdOf(tx, id));
  const { processors, ...rest } = definitionOf(open.funnel, open.graph);
  const dropped = open.graph.get(id);
  await saveFunnel(
    tx,
    open,
    checkFunnel({ ...rest, processors: processors.filter(({ name }) => name !== dropped.name) }),
  );
}

function writtenAs({ sourceIds, ...changes }: ProcessorChanges, graph: Graph): object {
  const nameOf = (id: number) => {
    if (graph.has(id)) return graph.get(id).name;
    throw new UserError('UNKNOWN_SOURCE', 'A source is not a processor of this funnel.', ['sourceIds']);
  };
  return given({ ...changes, sources: sourceIds && sourceIds.map(nameOf) });
}

function following(processor: ProcessorDefinition, from: string, to: string): ProcessorDefinition {
  return { ...withRenamed(processor, from, to), sources: processor.sources.map((name) => (name === from ? to : name)) };
}

/** `{{address.zip}}` reads a field until a processor is named `address`. */
function refuseCapture(graph: Graph, name: string): void {
  if (graph.named(name) || name.includes('.')) return;
  for (const reader of graph.processors) {
    const captured = allReferencesOf(reader).find((reference) => reference.startsWith(`${name}.`));
    if (captured === undefined) continue;
    const message = `"${reader.name}" reads the field {{${captured}}}, which would come to mean this processor. Choose another name.`;
    throw new UserError('NAME_HIDES_FIELD', message, ['name']);
  }
}
