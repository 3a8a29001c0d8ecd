import { GraphQLJSON } from 'graphql-scalars';
import { Arg, Args, Ctx, FieldResolver, ID, Query, Resolver, Root } from 'type-graphql';
import { UserError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import type { ProcessorEntity } from '../../db/entities/processor.entity';
import { parseId, processorIdOf } from '../../db/ids';
import { errorsAmong, reasonAmong, statusesOf, type Outcome as PacketOutcome } from '../../packets/outcomes';
import { packetsById, type LivePacket } from '../../packets/read-packets';
import { tablePage } from '../../packets/table-page';
import { PacketView } from '../../packets/view';
import type { Context } from '../context';
import { Processor } from '../funnels/processor.types';
import { runById } from '../loaders';
import { Run } from '../runs/run.types';
import { connectionOf } from './connection';
import { graphAround, graphByProcessorId, loadOutcomes, loadPayload, loadValues } from './loaders';
import { Outcome, Packet, PacketConnection, PacketStatus, TableArgs } from './packet.types';

@Resolver(() => Packet)
export class PacketResolver {
  @Query(() => Packet, { nullable: true, description: 'Null if it is unknown or has been deleted.' })
  packet(@Arg('id', () => ID) id: string, @Ctx() context: Context) {
    return context.load(packetsById, parseId(id));
  }

  @FieldResolver(() => GraphQLJSON, {
    description: "An object, with its keys in the order of its processor's columns.",
  })
  payload(@Root() packet: LivePacket, @Ctx() context: Context) {
    return loadPayload(context, packet);
  }

  @FieldResolver(() => [GraphQLJSON], {
    nullable: 'items',
    description: 'The value of each reference (without braces), in order; null where there is none.',
  })
  values(@Root() packet: LivePacket, @Arg('references', () => [String]) references: string[], @Ctx() context: Context) {
    if (references.length > LIMITS.columnsPerProcessor) {
      throw new UserError('TOO_MANY_REFERENCES', `Ask for at most ${LIMITS.columnsPerProcessor} references.`);
    }
    return references.length === 0 ? [] : loadValues(context, packet, references);
  }

  @FieldResolver(() => PacketStatus)
  status(@Root() packet: LivePacket, @Ctx() context: Context) {
    return context.load(statusesOf, packet.id);
  }

  @FieldResolver(() => String, { nullable: true, description: 'Why the status is ERROR.' })
  async error(@Root() packet: LivePacket, @Ctx() context: Context) {
    if ((await this.status(packet, context)) !== 'error') return null;
    return reasonAmong(errorsAmong(await this.outcomes(packet, context)));
  }

  @FieldResolver(() => [Outcome], { description: 'One for each consumer that has taken it.' })
  outcomes(@Root() packet: LivePacket, @Ctx() context: Context) {
    return loadOutcomes(context, packet, null);
  }

  @FieldResolver(() => Processor, { description: 'The processor that created it.' })
  async processor(@Root() packet: LivePacket, @Ctx() context: Context) {
    return (await graphAround(context, packet)).get(processorIdOf(packet.id));
  }

  @FieldResolver(() => Run, { nullable: true, description: 'Null for a packet that was imported or added.' })
  run(@Root() { runId }: LivePacket, @Ctx() context: Context) {
    return runId === null ? null : context.load(runById, runId);
  }

  @FieldResolver(() => Boolean, { description: "Its processor's settings have changed since it was made." })
  async stale(@Root() packet: LivePacket, @Ctx() context: Context) {
    return packet.id < (await this.processor(packet, context)).staleBelow;
  }
}

@Resolver(() => Outcome)
export class OutcomeResolver {
  @FieldResolver(() => Packet, { nullable: true, description: 'For a duplicate: the first input, unless deleted.' })
  duplicateOf(@Root() { duplicateOfId }: PacketOutcome, @Ctx() context: Context) {
    return duplicateOfId === null ? null : context.load(packetsById, duplicateOfId);
  }
}

@Resolver(() => Processor)
export class TableResolver {
  @FieldResolver(() => PacketConnection, { description: 'The packets that it created; oldest first unless ordered.' })
  async packets(@Root() { id }: ProcessorEntity, @Args(() => TableArgs) args: TableArgs, @Ctx() context: Context) {
    const view = new PacketView(await context.load(graphByProcessorId, id), id, args.where ?? {}, args.orderBy);
    return connectionOf(context, await tablePage(context.db, view, args), () => [view.processor]);
  }
}
