import { setTimeout as sleep } from 'node:timers/promises';
import { GraphQLJSON } from 'graphql-scalars';
import { Arg, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root, Subscription } from 'type-graphql';
import type { SubscribeResolverData } from 'type-graphql';
import { notFound, UserError } from '../../core/errors';
import { FunnelEntity } from '../../db/entities/funnel.entity';
import { parseId } from '../../db/ids';
import { wakeUps } from '../../db/notifications';
import { createFromExample } from '../../files/create-from-example';
import { applyFunnel } from '../../funnels/apply-funnel';
import { copyFunnel, createFunnel, updateFunnel } from '../../funnels/edit-funnel';
import { funnelFileOf, yamlOf } from '../../funnels/funnel-file';
import { payloadOf } from '../common.types';
import type { Context } from '../context';
import { funnelById, graphByFunnelId } from '../loaders';
import { eventStream } from '../subscribe';
import { Funnel, FunnelChanges, FunnelPayload } from './funnel.types';
import { Processor, VERSION } from './processor.types';

/** A fast run commits hundreds of times a second. */
const PAUSE_BETWEEN_EVENTS_MS = 150;

async function statesOf({ args, context }: SubscribeResolverData<unknown, { id: string }, Context>) {
  const id = parseId(args.id);
  const load = async () => {
    const [funnel] = await funnelById(context.db, [id]);
    if (!funnel) throw notFound('funnel', args.id);
    return funnel;
  };
  await load();
  return eventStream(context, async function* (signal) {
    for await (const _ of wakeUps(context.services.notifications, `funnel:${id}`, signal)) {
      yield await load();
      await sleep(PAUSE_BETWEEN_EVENTS_MS);
    }
  });
}

@Resolver(() => Funnel)
export class FunnelResolver {
  @Query(() => [Funnel], { description: 'Oldest first.' })
  funnels(@Ctx() { db }: Context): Promise<FunnelEntity[]> {
    return db.orm.find(FunnelEntity, { order: { id: 'ASC' } });
  }

  @Query(() => Funnel, { nullable: true })
  funnel(@Ctx() context: Context, @Arg('id', () => ID) id: string): Promise<FunnelEntity | null> {
    return context.load(funnelById, parseId(id));
  }

  @FieldResolver(() => [Processor], { description: 'Sources and tables come before their readers.' })
  async processors(@Root() { id }: FunnelEntity, @Ctx() context: Context) {
    return (await context.load(graphByFunnelId, id)).processors;
  }

  @FieldResolver(() => GraphQLJSON, { description: 'What `applyFunnel` takes. It holds no secret.' })
  async definition(@Root() funnel: FunnelEntity, @Ctx() context: Context): Promise<object> {
    return funnelFileOf(funnel, await context.load(graphByFunnelId, funnel.id));
  }

  @FieldResolver(() => String, { description: 'The funnel file.' })
  async yaml(@Root() funnel: FunnelEntity, @Ctx() context: Context): Promise<string> {
    return yamlOf(funnel, await context.load(graphByFunnelId, funnel.id));
  }

  @Mutation(() => FunnelPayload, {
    description: 'Creates the funnel of that name, or updates it. It never deletes packets.',
  })
  applyFunnel(
    @Ctx() { db }: Context,
    @Arg('definition', () => GraphQLJSON, { description: "A funnel file's content, as JSON or as YAML text." })
    definition: unknown,
  ): Promise<FunnelPayload> {
    return payloadOf(async () => ({ funnel: await applyFunnel(db, definition) }));
  }

  @Mutation(() => FunnelPayload, { description: 'A taken name gives NAME_TAKEN.' })
  createFunnel(
    @Ctx() { db }: Context,
    @Arg('name', () => String) name: string,
    @Arg('definition', () => GraphQLJSON, { nullable: true, description: 'As in `applyFunnel`. Its name is ignored.' })
    definition?: unknown,
    @Arg('example', () => String, { nullable: true, description: 'One of `examples`, with its data if it has any.' })
    example?: string | null,
  ): Promise<FunnelPayload> {
    return payloadOf(async () => {
      if (example == null) return { funnel: await createFunnel(db, name, definition) };
      if (definition == null) return { funnel: await createFromExample(db, name, example) };
      throw new UserError('INVALID_FUNNEL', 'Give a definition or an example, not both.', ['example']);
    });
  }

  @Mutation(() => FunnelPayload, { description: 'The copy has no packets.' })
  copyFunnel(
    @Ctx() { db }: Context,
    @Arg('id', () => ID) id: string,
    @Arg('name', () => String) name: string,
  ): Promise<FunnelPayload> {
    return payloadOf(async () => ({ funnel: await copyFunnel(db, parseId(id), name) }));
  }

  @Mutation(() => FunnelPayload)
  updateFunnel(
    @Ctx() { db }: Context,
    @Arg('id', () => ID) id: string,
    @Arg('changes', () => FunnelChanges) changes: FunnelChanges,
    @Arg('version', () => Int, VERSION) version?: number | null,
  ): Promise<FunnelPayload> {
    return payloadOf(async () => ({ funnel: await updateFunnel(db, parseId(id), changes, version) }));
  }

  @Subscription(() => Funnel, {
    description:
      'The current state first, then each change to its processors, counts or runs, coalesced. It ends with NOT_FOUND when the funnel is deleted.',
    subscribe: statesOf,
  })
  funnelUpdated(@Root() funnel: FunnelEntity, @Arg('id', () => ID) _id: string): FunnelEntity {
    return funnel;
  }
}
