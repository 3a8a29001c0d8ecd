import { Args, Ctx, FieldResolver, Resolver, Root } from 'type-graphql';
import { UserError } from '../../core/errors';
import type { PacketEntity } from '../../db/entities/packet.entity';
import type { RunStepEntity } from '../../db/entities/run-step.entity';
import type { RunEntity } from '../../db/entities/run.entity';
import { parseId } from '../../db/ids';
import * as ledger from '../../outbound/ledger';
import { pageSizeOf } from '../../packets/paging';
import { pageByIds } from '../common.types';
import type { Context } from '../context';
import { Processor } from '../funnels/processor.types';
import { processorById, runById } from '../loaders';
import { ForwardPageArgs, Packet } from '../packets/packet.types';
import { Run, RunStep } from '../runs/run.types';
import { LedgerConnection, LedgerEntry, Spending } from './ledger.types';

@Resolver(() => LedgerEntry)
export class LedgerEntryResolver {
  @FieldResolver(() => Processor, { nullable: true, description: 'The caller. Null once it has been deleted.' })
  processor(@Root() { processorId }: ledger.LedgerEntry, @Ctx() context: Context) {
    return context.load(processorById, processorId);
  }

  @FieldResolver(() => Run, { nullable: true })
  run(@Root() { runId }: ledger.LedgerEntry, @Ctx() context: Context) {
    return context.load(runById, runId);
  }
}

@Resolver(() => Run)
export class RunSpendingResolver {
  @FieldResolver(() => Spending)
  spending(@Root() { id }: RunEntity, @Ctx() context: Context): Promise<Spending> {
    return context.load(ledger.spendingOfRuns, id);
  }

  @FieldResolver(() => LedgerConnection, { description: 'Every call of the run, oldest first.' })
  async ledger(
    @Root() { id }: RunEntity,
    @Ctx() { db }: Context,
    @Args(() => ForwardPageArgs) { first, after }: ForwardPageArgs,
  ): Promise<LedgerConnection> {
    const size = pageSizeOf(first);
    const afterId = parseId(after ?? '0');
    if (afterId < 0) throw new UserError('BAD_CURSOR', 'This cursor is not from a ledger.');
    return pageByIds(await ledger.entriesOfRun(db, id, afterId, size + 1), size, afterId > 0);
  }
}

@Resolver(() => RunStep)
export class StepSpendingResolver {
  @FieldResolver(() => Spending)
  spending(@Root() step: RunStepEntity, @Ctx() context: Context): Promise<Spending> {
    return context.load(ledger.spendingOfSteps, step);
  }
}

@Resolver(() => Packet)
export class PacketCallsResolver {
  @FieldResolver(() => [LedgerEntry], { description: 'The calls made with this packet as input, oldest first.' })
  calls(@Root() { id }: PacketEntity, @Ctx() context: Context): Promise<LedgerEntry[]> {
    return context.load(ledger.entriesOfPackets, id);
  }
}
