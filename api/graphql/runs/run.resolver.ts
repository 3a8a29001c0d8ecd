import {
  Arg,
  Args,
  Ctx,
  FieldResolver,
  ID,
  Int,
  Query,
  Resolver,
  Root,
  Subscription,
  type SubscribeResolverData,
} from 'type-graphql';
import { notFound, UserError } from '../../core/errors';
import type { FunnelEntity } from '../../db/entities/funnel.entity';
import type { RunStepEntity } from '../../db/entities/run-step.entity';
import type { RunEntity } from '../../db/entities/run.entity';
import { parseId } from '../../db/ids';
import { pageSizeOf } from '../../packets/paging';
import * as runs from '../../runs/read-runs';
import { watchRun } from '../../runs/watch-run';
import { pageByIds } from '../common.types';
import type { Context } from '../context';
import { Funnel } from '../funnels/funnel.types';
import { Processor } from '../funnels/processor.types';
import { funnelById, processorById, runById } from '../loaders';
import { ForwardPageArgs } from '../packets/packet.types';
import { eventStream } from '../subscribe';
import { ErrorGroup, Run, RunConnection, RunStep } from './run.types';

async function subscribe({ args, context }: SubscribeResolverData<unknown, { id: string }, Context>) {
  const id = parseId(args.id);
  if (!(await context.load(runById, id))) throw notFound('run', args.id);
  return eventStream(context, (signal) => watchRun(context.services, id, signal));
}

@Resolver(() => Run)
export class RunResolver {
  @Query(() => Run, { nullable: true })
  run(@Arg('id', () => ID) id: string, @Ctx() context: Context) {
    return context.load(runById, parseId(id));
  }

  @Subscription(() => Run, {
    subscribe,
    description: "The current state first, then each change, coalesced. Completes after the run's final state.",
  })
  runUpdated(@Root() run: RunEntity, @Arg('id', () => ID) _id: string) {
    return run;
  }

  @FieldResolver(() => Funnel)
  funnel(@Root() { funnelId }: RunEntity, @Ctx() context: Context) {
    return context.load(funnelById, funnelId);
  }

  @FieldResolver(() => [RunStep], { description: 'Sources come before their consumers.' })
  steps(@Root() { id }: RunEntity, @Ctx() context: Context) {
    return context.load(runs.stepsOfRuns, id);
  }
}

@Resolver(() => RunStep)
export class RunStepResolver {
  @FieldResolver(() => Processor)
  processor(@Root() { processorId }: RunStepEntity, @Ctx() context: Context) {
    return context.load(processorById, processorId);
  }

  @FieldResolver(() => Int, { description: 'Inputs known to be left. It grows while its sources still work.' })
  async remaining(@Root() step: RunStepEntity, @Ctx() context: Context) {
    const processor = await context.load(processorById, step.processorId);
    return runs.remainingOf(step, processor?.sourceIds ?? [], await context.load(runs.stepsOfRuns, step.runId));
  }

  @FieldResolver(() => [ErrorGroup], { description: 'The most frequent cause first; at most 100.' })
  async errorGroups(@Root() step: RunStepEntity, @Ctx() context: Context) {
    const groups = await context.load(runs.errorGroupsOf, step);
    const sources = await Promise.all(groups.map(({ sourceId }) => context.load(processorById, sourceId)));
    return groups.map((group, index) => ({ ...group, source: sources[index] })).filter(({ source }) => source);
  }
}

@Resolver(() => Funnel)
export class FunnelRunsResolver {
  @FieldResolver(() => RunConnection, { description: 'Newest first.' })
  async runs(
    @Root() { id }: FunnelEntity,
    @Args(() => ForwardPageArgs) { first, after }: ForwardPageArgs,
    @Ctx() context: Context,
  ) {
    const size = pageSizeOf(first);
    const below = after == null ? Number.MAX_SAFE_INTEGER : parseId(after);
    if (below < 0) throw new UserError('BAD_CURSOR', 'This cursor is not from a list of runs.');
    const found = await context.load(runs.runsOfPages, { funnelId: id, below, limit: size + 1 });
    return {
      ...pageByIds(found, size, after != null),
      get totalCount() {
        return context.load(runs.runCountsOf, id);
      },
    };
  }

  @FieldResolver(() => [Run], { description: 'Unfinished runs, paused ones included.' })
  activeRuns(@Root() { id }: FunnelEntity, @Ctx() context: Context) {
    return context.load(runs.unfinishedRunsOf, id);
  }
}
