import { Arg, Args, ArgsType, Ctx, Field, ID, Int, Mutation, Resolver } from 'type-graphql';
import type { Database } from '../../db/database';
import { parseId } from '../../db/ids';
import { startRun, type RunRequest } from '../../runs/start-run';
import { cancelRun, resumeRun } from '../../runs/stop-run';
import { funnelIdOf } from '../../store/graph';
import { payloadOf } from '../common.types';
import type { Context } from '../context';
import { Budget, RunPayload } from './run.types';

@ArgsType()
class RunArgs {
  @Field(() => ID) id!: string;
  @Field(() => Int, { nullable: true, description: "How many inputs each step takes. It overrides the processor's." })
  maxPackets?: number | null;
  @Field(() => Boolean, { nullable: true, description: 'Searches also repeat their finished queries, uncached.' })
  searchAgain?: boolean | null;
  @Field(() => Boolean, { nullable: true, description: 'No answer that was cached before this run is used.' })
  fresh?: boolean | null;
  @Field(() => Budget, { nullable: true }) budget?: Budget | null;
}

function runOne(db: Database, processorId: number, request: Omit<RunRequest, 'funnelId'>) {
  return payloadOf(async () => {
    const funnelId = await funnelIdOf(db, processorId);
    return { run: await db.transaction((tx) => startRun(tx, { ...request, funnelId, processorIds: [processorId] })) };
  });
}

@Resolver()
export class RunControlResolver {
  @Mutation(() => RunPayload, { description: 'Does what is new. Returns at once; the run goes on in the workers.' })
  runFunnel(@Args(() => RunArgs) { id, ...options }: RunArgs, @Ctx() { db }: Context) {
    const request = { ...options, funnelId: parseId(id) };
    return payloadOf(async () => ({ run: await db.transaction((tx) => startRun(tx, request)) }));
  }

  @Mutation(() => RunPayload, { description: 'Like `runFunnel`, for one processor.' })
  runProcessor(@Args(() => RunArgs) { id, ...options }: RunArgs, @Ctx() { db }: Context) {
    return runOne(db, parseId(id), options);
  }

  @Mutation(() => RunPayload, { description: 'Runs the processor on the inputs that failed in it, and on no others.' })
  retryErrors(@Arg('processorId', () => ID) processorId: string, @Ctx() { db }: Context) {
    return runOne(db, parseId(processorId), { retriesErrors: true });
  }

  @Mutation(() => RunPayload, { description: 'No new call starts, and answers in flight are kept.' })
  cancelRun(@Arg('id', () => ID) id: string, @Ctx() { db }: Context) {
    return payloadOf(async () => ({ run: await cancelRun(db, parseId(id)) }));
  }

  @Mutation(() => RunPayload, { description: 'Goes on with a paused run.' })
  resumeRun(
    @Arg('id', () => ID) id: string,
    @Arg('budget', () => Budget, {
      nullable: true,
      description: "From the run's start. Omitted, it stays; null lifts it.",
    })
    budget: Budget | null | undefined,
    @Ctx() { db }: Context,
  ) {
    return payloadOf(async () => ({ run: await resumeRun(db, parseId(id), budget) }));
  }
}
