import {
  Args,
  ArgsType,
  Ctx,
  Field,
  ID,
  Query,
  Resolver,
  Root,
  Subscription,
  type SubscribeResolverData,
} from 'type-graphql';
import { parseId } from '../../db/ids';
import { nextChange, watchChanges, type Change } from '../../packets/change-feed';
import type { Context } from '../context';
import { eventStream } from '../subscribe';
import { loadPackets } from './loaders';
import { PacketChanges } from './packet.types';

@ArgsType()
class ChangesArgs {
  @Field(() => ID) processorId!: string;
  @Field(() => String, {
    nullable: true,
    description: "A message's `cursor` or a page's `changesCursor`. Default: now.",
  })
  after?: string | null;
}

@ArgsType()
class WatchArgs extends ChangesArgs {
  @Field(() => [ID], { nullable: true, description: 'Only these packets, such as the rows on a screen.' })
  ids?: string[] | null;
}

async function subscribe({ args, context }: SubscribeResolverData<unknown, WatchArgs, Context>) {
  const { processorId, after, ids } = args;
  const changes = await watchChanges(context.services, parseId(processorId), { after, ids: ids?.map(parseId) });
  return eventStream(context, changes);
}

@Resolver()
export class ChangesResolver {
  @Query(() => PacketChanges, {
    description: 'The next message of `packetStatusChanged`, for clients that poll. Without `after`: a cursor for now.',
  })
  async packetChanges(@Args(() => ChangesArgs) { processorId, after }: ChangesArgs, @Ctx() context: Context) {
    return messageOf(context, await nextChange(context.db, parseId(processorId), after));
  }

  @Subscription(() => PacketChanges, {
    subscribe,
    description: 'Every packet of this processor that appears, changes status or is deleted, with none missed.',
  })
  packetStatusChanged(@Root() change: Change, @Args(() => WatchArgs) _args: WatchArgs, @Ctx() context: Context) {
    return messageOf(context, change);
  }
}

async function messageOf(context: Context, { cursor, ids, reset }: Change): Promise<PacketChanges> {
  const packets = await loadPackets(context, ids);
  const undeleted = new Set(packets.map(({ id }) => id));
  return { cursor, packets, deletedIds: ids.filter((id) => !undeleted.has(id)), reset };
}
