import { Arg, Args, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { ProcessorEntity } from '../../db/entities/processor.entity';
import { parseId } from '../../db/ids';
import { estimate } from '../../living/estimate';
import { redoStale, redoStaleImpact } from '../../living/stale';
import { stalenessOf } from '../../living/staleness';
import { applyFilter, filterWhatIf } from '../../living/what-if';
import { yieldReport, type YieldRow as ReportRow } from '../../living/yield-report';
import { pageSizeOf } from '../../packets/paging';
import { packetsById } from '../../packets/read-packets';
import { payloadOf } from '../common.types';
import type { Context } from '../context';
import { Processor, ProcessorPayload } from '../funnels/processor.types';
import { Packet } from '../packets/packet.types';
import { Budget, RunPayload } from '../runs/run.types';
import { DeletionImpact } from './deletion.types';
import {
  ApplyFilterArgs,
  EstimateArgs,
  FilterArgs,
  FilterWhatIf,
  StepEstimate,
  YieldReport,
  YieldRow,
} from './living.types';

@Resolver()
export class LivingResolver {
  @Query(() => FilterWhatIf, { description: 'The preview of `applyFilter`. Nothing is stored or called.' })
  filterWhatIf(@Ctx() { db }: Context, @Args(() => FilterArgs) { processorId, filter }: FilterArgs) {
    return filterWhatIf(db, parseId(processorId), filter ?? null);
  }

  @Mutation(() => ProcessorPayload, { description: 'Saves the filter. Only the inputs that now pass become pending.' })
  applyFilter(
    @Ctx() { db }: Context,
    @Args(() => ApplyFilterArgs) { processorId, filter, ...options }: ApplyFilterArgs,
  ) {
    return payloadOf(async () => ({ processor: await applyFilter(db, parseId(processorId), filter ?? null, options) }));
  }

  @Query(() => DeletionImpact, { description: 'The preview of `redoStale`.' })
  redoStaleImpact(@Ctx() { db }: Context, @Arg('processorId', () => ID) processorId: string) {
    return redoStaleImpact(db, parseId(processorId));
  }

  @Mutation(() => RunPayload, {
    description: 'Deletes what older settings made, with its descendants, and runs the processor and those below it.',
  })
  redoStale(
    @Ctx() { db }: Context,
    @Arg('processorId', () => ID) processorId: string,
    @Arg('confirmation', () => String) confirmation: string,
    @Arg('budget', () => Budget, { nullable: true }) budget?: Budget | null,
  ) {
    return payloadOf(async () => ({ run: await redoStale(db, parseId(processorId), confirmation, budget) }));
  }

  @Query(() => YieldReport, { description: 'Records, cost and leads for each origin.' })
  yieldReport(
    @Ctx() { db }: Context,
    @Arg('funnelId', () => ID) funnelId: string,
    @Arg('by', () => String, { nullable: true, description: 'A reference without braces. Default: each root packet.' })
    by?: string | null,
    @Arg('first', () => Int, { nullable: true, description: 'How many rows, as for a page.' }) first?: number | null,
  ) {
    return yieldReport(db, parseId(funnelId), { by, first: pageSizeOf(first) });
  }

  @Query(() => [StepEstimate], { description: 'What a run with these arguments would likely take, step by step.' })
  estimate(@Ctx() { db }: Context, @Args(() => EstimateArgs) { funnelId, processorId, ...options }: EstimateArgs) {
    return estimate(db, parseId(funnelId), {
      ...options,
      processorId: processorId == null ? null : parseId(processorId),
    });
  }
}

@Resolver(() => YieldRow)
export class YieldRowResolver {
  @FieldResolver(() => Packet, { nullable: true, description: 'The root. Null with `by`, or once it is deleted.' })
  packet(@Root() { packetId }: ReportRow, @Ctx() context: Context) {
    return packetId === null ? null : context.load(packetsById, packetId);
  }
}

@Resolver(() => Processor)
export class StalenessResolver {
  @FieldResolver(() => Int, { description: 'Its packets that were made by older settings.' })
  async staleCount(@Root() { id, staleBelow }: ProcessorEntity, @Ctx() context: Context) {
    return staleBelow === 0 ? 0 : (await context.load(stalenessOf, id)).staleCount;
  }

  @FieldResolver(() => Boolean, {
    description: 'Some outcome was reached under older settings, even if it gave no packet.',
  })
  async isStale(@Root() { id, staleBelow }: ProcessorEntity, @Ctx() context: Context) {
    return staleBelow !== 0 && (await context.load(stalenessOf, id)).isStale;
  }
}
