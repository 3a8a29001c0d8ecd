import { GraphQLJSON } from 'graphql-scalars';
import { Arg, Args, Ctx, FieldResolver, Resolver, Root } from 'type-graphql';
import { UserError } from '../../core/errors';
import { processorIdOf } from '../../db/ids';
import type { Offspring } from '../../packets/lineage';
import { packetsById, type LivePacket } from '../../packets/read-packets';
import type { Graph } from '../../store/graph';
import type { Context } from '../context';
import { connectionOf } from './connection';
import { graphAround, loadOffspring, loadPackets, loadPayload } from './loaders';
import { ForwardPageArgs, Packet, PacketConnection } from './packet.types';

const BY_NAME = { description: "A processor's name." };

@Resolver(() => Packet)
export class LineageResolver {
  @FieldResolver(() => Packet, { nullable: true, description: 'Null for a root, and if the parent has been deleted.' })
  parent(@Root() { parentId }: LivePacket, @Ctx() context: Context) {
    return parentId === null ? null : context.load(packetsById, parentId);
  }

  @FieldResolver(() => [Packet], { description: 'Root first, parent last. Deleted ones are left out.' })
  ancestors(@Root() { path }: LivePacket, @Ctx() context: Context) {
    return loadPackets(context, path);
  }

  @FieldResolver(() => Packet, { nullable: true, description: 'Null if that processor made none, or it was deleted.' })
  async ancestor(
    @Root() packet: LivePacket,
    @Arg('processor', () => String, BY_NAME) name: string,
    @Ctx() context: Context,
  ) {
    const processorId = idOfNamed(await graphAround(context, packet), name);
    const id = packet.path.find((above) => processorIdOf(above) === processorId);
    return id === undefined ? null : context.load(packetsById, id);
  }

  @FieldResolver(() => GraphQLJSON, { description: 'Payloads of this packet and its ancestors, by processor name.' })
  async chainData(@Root() packet: LivePacket, @Ctx() context: Context) {
    const [graph, ancestors] = await Promise.all([graphAround(context, packet), this.ancestors(packet, context)]);
    const entries = [...ancestors, packet].map(
      async (link) => [graph.get(processorIdOf(link.id)).name, await loadPayload(context, link)] as const,
    );
    return Object.fromEntries(await Promise.all(entries));
  }

  @FieldResolver(() => PacketConnection, { description: 'By processor, then oldest first.' })
  children(@Root() packet: LivePacket, @Args(() => ForwardPageArgs) args: ForwardPageArgs, @Ctx() context: Context) {
    return offspringOf(context, packet, { depth: 'children' }, args);
  }

  @FieldResolver(() => PacketConnection, {
    description: 'All that was made from it, across deleted packets too. By processor, then oldest first.',
  })
  async descendants(
    @Root() packet: LivePacket,
    @Arg('processor', () => String, { ...BY_NAME, nullable: true }) name: string | null | undefined,
    @Args(() => ForwardPageArgs) args: ForwardPageArgs,
    @Ctx() context: Context,
  ) {
    const processorId = name == null ? undefined : idOfNamed(await graphAround(context, packet), name);
    return offspringOf(context, packet, { depth: 'any', processorId }, args);
  }
}

async function offspringOf(
  context: Context,
  packet: LivePacket,
  offspring: Offspring,
  { first, after }: ForwardPageArgs,
) {
  const graph = await graphAround(context, packet);
  const page = await loadOffspring(context, packet, [offspring, { first, after }]);
  return connectionOf(context, page, () => graph.withDownstream([processorIdOf(packet.id)]));
}

function idOfNamed(graph: Graph, name: string): number {
  const processor = graph.named(name);
  if (!processor) throw new UserError('NOT_FOUND', `This funnel has no processor named "${name}".`);
  return processor.id;
}
