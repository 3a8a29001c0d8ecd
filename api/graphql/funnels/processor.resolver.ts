import { Arg, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { ProcessorEntity } from '../../db/entities/processor.entity';
import { parseId } from '../../db/ids';
import { addProcessor, updateProcessor } from '../../funnels/edit-processor';
import { waitingFor } from '../../funnels/waiting';
import { totalOf } from '../../store/chunk';
import { payloadOf } from '../common.types';
import type { Context } from '../context';
import { funnelById, graphByFunnelId, processorById } from '../loaders';
import { Funnel } from './funnel.types';
import {
  Column,
  Processor,
  ProcessorChanges,
  ProcessorInput,
  ProcessorPayload,
  StatusCounts,
  VERSION,
  Waiting,
} from './processor.types';

const withParsedIds = <Input extends ProcessorChanges>({ sourceIds, ...input }: Input) => ({
  ...input,
  sourceIds: sourceIds && sourceIds.map(parseId),
});

@Resolver(() => Processor)
export class ProcessorResolver {
  @Query(() => Processor, { nullable: true })
  processor(@Ctx() context: Context, @Arg('id', () => ID) id: string): Promise<ProcessorEntity | null> {
    return context.load(processorById, parseId(id));
  }

  @FieldResolver(() => Funnel)
  funnel(@Root() { funnelId }: ProcessorEntity, @Ctx() context: Context) {
    return context.load(funnelById, funnelId);
  }

  @FieldResolver(() => [Processor])
  async sources(@Root() { funnelId, sourceIds }: ProcessorEntity, @Ctx() context: Context) {
    const graph = await context.load(graphByFunnelId, funnelId);
    return sourceIds.filter((id) => graph.has(id)).map((id) => graph.get(id));
  }

  @FieldResolver(() => [Processor])
  async consumers(@Root() { funnelId, id }: ProcessorEntity, @Ctx() context: Context) {
    return (await context.load(graphByFunnelId, funnelId)).consumersOf(id);
  }

  @FieldResolver(() => [Column], { description: 'Payload fields of its packets, in the order first seen.' })
  columns(@Root() { columns }: ProcessorEntity): Column[] {
    return columns.map((name) => ({ name }));
  }

  @FieldResolver(() => StatusCounts, { description: 'The packets that it created, by status.' })
  counts(@Root() processor: ProcessorEntity): StatusCounts {
    return { ...processor, total: totalOf(processor) };
  }

  @FieldResolver(() => [Waiting], { description: 'One for each source.' })
  async waiting(@Root() processor: ProcessorEntity, @Ctx() context: Context): Promise<Waiting[]> {
    const [sources, counts] = await Promise.all([
      this.sources(processor, context),
      context.load(waitingFor, processor.id),
    ]);
    return sources.map((source) => ({ source, count: counts.get(source.id) ?? 0 }));
  }

  @Mutation(() => ProcessorPayload)
  addProcessor(
    @Ctx() { db }: Context,
    @Arg('funnelId', () => ID) funnelId: string,
    @Arg('input', () => ProcessorInput) input: ProcessorInput,
    @Arg('version', () => Int, VERSION) version?: number | null,
  ): Promise<ProcessorPayload> {
    return payloadOf(async () => ({
      processor: await db.transaction((tx) => addProcessor(tx, parseId(funnelId), withParsedIds(input), version)),
    }));
  }

  @Mutation(() => ProcessorPayload, {
    description: 'A user error\'s `field` is like `["filter"]` or `["config", "fields", "label"]`.',
  })
  updateProcessor(
    @Ctx() { db }: Context,
    @Arg('id', () => ID) id: string,
    @Arg('changes', () => ProcessorChanges) changes: ProcessorChanges,
    @Arg('version', () => Int, VERSION) version?: number | null,
  ): Promise<ProcessorPayload> {
    return payloadOf(async () => ({
      processor: await db.transaction((tx) => updateProcessor(tx, parseId(id), withParsedIds(changes), version)),
    }));
  }
}
