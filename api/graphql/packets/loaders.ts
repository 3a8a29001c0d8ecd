import { notFound } from '../../core/errors';
import type { Json, JsonObject } from '../../core/json';
import type { Queryable } from '../../db/database';
import { ProcessorEntity } from '../../db/entities/processor.entity';
import { parseId, processorIdOf } from '../../db/ids';
import { offspringPages, type Offspring } from '../../packets/lineage';
import { outcomesOf, type Outcome } from '../../packets/outcomes';
import type { Page, PageArgs } from '../../packets/paging';
import { packetsById, payloadsById, valuesOf, type LivePacket } from '../../packets/read-packets';
import { PacketView } from '../../packets/view';
import { Graph } from '../../store/graph';
import type { Context } from '../context';
import { funnelById, graphByFunnelId } from '../loaders';

/** The graph of the funnel that each processor is in; an empty one for an unknown processor. */
export async function graphByProcessorId(db: Queryable, ids: readonly number[]): Promise<Graph[]> {
  const all = await db.orm
    .createQueryBuilder(ProcessorEntity, 'p')
    .where('p.funnelId in (select funnel_id from processor where id = any(:ids))', { ids })
    .orderBy('p.position')
    .getMany();
  const graphs = [...groupsOf(all, ({ funnelId }) => funnelId).values()].map((processors) => new Graph(processors));
  return ids.map((id) => graphs.find((graph) => graph.has(id)) ?? new Graph([]));
}

export function graphAround(context: Context, packet: { id: number }): Promise<Graph> {
  return context.load(graphByProcessorId, processorIdOf(packet.id));
}

/** Deleted ones are left out. */
export async function loadPackets(context: Context, ids: readonly number[]): Promise<LivePacket[]> {
  const packets = await Promise.all(ids.map((id) => context.load(packetsById, id)));
  return packets.filter((packet) => packet !== null);
}

/** No promise where it is at hand: in a reply of thousands of packets, promises would take most of the memory. */
export function loadPayload(context: Context, packet: LivePacket): JsonObject | Promise<JsonObject> {
  return packet.smallPayload ?? context.load(payloadsById, packet.id);
}

function groupsOf<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(item);
  }
  return groups;
}

/** A loader for a field with arguments: one batch for all the packets of a processor that were asked the same. */
function packetLoader<Args, Value>(
  batch: (db: Queryable, ids: number[], args: Args, graph: () => Promise<Graph>) => Promise<Value[]>,
) {
  // Keys are text so that equal requests are answered once, also across subscribers.
  async function loadAll(db: Queryable, keys: readonly string[]): Promise<(Value | Error | undefined)[]> {
    const requests = keys.map((key) => ({ key, id: parseInt(key), args: key.slice(key.indexOf(' ')) }));
    const groups = [...groupsOf(requests, ({ id, args }) => processorIdOf(id) + args).entries()];
    const processorIds = groups.map(([name]) => parseInt(name));
    let graphs: Promise<Graph[]> | undefined;
    const answers = new Map<string, Value | Error | undefined>();
    await Promise.all(
      groups.map(async ([name, group], index) => {
        const args = JSON.parse(name.slice(name.indexOf(' '))) as Args;
        const ids = group.map(({ id }) => id);
        const graph = async () => (await (graphs ??= graphByProcessorId(db, processorIds)))[index] ?? new Graph([]);
        // An error fails its own keys alone: the batch may hold other subscribers' requests.
        const values = await batch(db, ids, args, graph).catch((error: Error) => ids.map(() => error));
        group.forEach(({ key }, place) => answers.set(key, values[place]));
      }),
    );
    return keys.map((key) => answers.get(key));
  }
  return (context: Context, packet: { id: number }, args: Args) =>
    context.load(loadAll, `${packet.id} ${JSON.stringify(args)}`) as Promise<Value>;
}

export const loadOutcomes = packetLoader<null, Outcome[]>(async (db, ids, _args, graph) =>
  outcomesOf(db, await graph(), ids),
);

export const loadValues = packetLoader<string[], Json[]>(async (db, ids, references, graph) => {
  const values = await valuesOf(db, new PacketView(await graph(), processorIdOf(ids[0] ?? 0), { ids }), references);
  return ids.map((id) => values.get(id) ?? references.map(() => null));
});

export const loadOffspring = packetLoader<[Offspring, PageArgs], Page>((db, ids, [offspring, args]) =>
  offspringPages(db, ids, offspring, args),
);

export async function graphOfFunnel(context: Context, funnelId: string): Promise<Graph> {
  const id = parseId(funnelId);
  const [funnel, graph] = await Promise.all([context.load(funnelById, id), context.load(graphByFunnelId, id)]);
  if (!funnel) throw notFound('funnel', funnelId);
  return graph;
}
