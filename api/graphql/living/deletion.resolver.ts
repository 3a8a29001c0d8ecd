import { Arg, Ctx, ID, Mutation, Query, Resolver } from 'type-graphql';
import { parseId } from '../../db/ids';
import { clearResults, clearResultsImpact } from '../../deletion/clear-results';
import { deletePackets, deletionImpact } from '../../deletion/delete-packets';
import { deleteFunnel, deleteProcessor, funnelRemovalImpact, processorRemovalImpact } from '../../deletion/remove';
import { payloadOf } from '../common.types';
import type { Context } from '../context';
import { DeletePacketsPayload, DeletionImpact, DeletionInput, RemovalPayload } from './deletion.types';

const requestOf = (input: DeletionInput) => ({ ...input, processorId: parseId(input.processorId) });

const removalPayload = (remove: () => Promise<number>) =>
  payloadOf(async () => ({ deleted: await remove() }), { deleted: 0 });

@Resolver()
export class DeletionResolver {
  @Query(() => DeletionImpact, { description: 'The preview of `deletePackets`.' })
  deletionImpact(@Ctx() { db }: Context, @Arg('input', () => DeletionInput) input: DeletionInput) {
    return deletionImpact(db, requestOf(input));
  }

  @Mutation(() => DeletePacketsPayload, {
    description: 'One transaction, which cannot be undone. Refused while the processor or one below it is in a run.',
  })
  deletePackets(
    @Ctx() { db }: Context,
    @Arg('input', () => DeletionInput) input: DeletionInput,
    @Arg('confirmation', () => String) confirmation: string,
  ) {
    return removalPayload(() => deletePackets(db, requestOf(input), confirmation));
  }

  @Query(() => DeletionImpact, { description: 'The preview of `clearResults`.' })
  clearResultsImpact(@Ctx() { db }: Context, @Arg('funnelId', () => ID) funnelId: string) {
    return clearResultsImpact(db, parseId(funnelId));
  }

  @Mutation(() => RemovalPayload, { description: 'Clears every processor but the inputs: the next run starts over.' })
  clearResults(
    @Ctx() { db }: Context,
    @Arg('funnelId', () => ID) funnelId: string,
    @Arg('confirmation', () => String) confirmation: string,
  ) {
    return removalPayload(() => clearResults(db, parseId(funnelId), confirmation));
  }

  @Query(() => DeletionImpact, { description: 'The preview of `deleteProcessor`, with the same refusal.' })
  processorRemovalImpact(@Ctx() { db }: Context, @Arg('id', () => ID) id: string) {
    return processorRemovalImpact(db, parseId(id));
  }

  @Mutation(() => RemovalPayload, {
    description: 'With its packets. Refused with PROCESSOR_IN_USE while another has it as a source or a table.',
  })
  deleteProcessor(
    @Ctx() { db }: Context,
    @Arg('id', () => ID) id: string,
    @Arg('confirmation', () => String) confirmation: string,
  ) {
    return removalPayload(() => deleteProcessor(db, parseId(id), confirmation));
  }

  @Query(() => DeletionImpact, { description: 'The preview of `deleteFunnel`.' })
  funnelRemovalImpact(@Ctx() { db }: Context, @Arg('id', () => ID) id: string) {
    return funnelRemovalImpact(db, parseId(id));
  }

  @Mutation(() => RemovalPayload, { description: 'With its processors, packets and runs. Cached answers stay.' })
  deleteFunnel(
    @Ctx() { db }: Context,
    @Arg('id', () => ID) id: string,
    @Arg('confirmation', () => String) confirmation: string,
  ) {
    return removalPayload(() => deleteFunnel(db, parseId(id), confirmation));
  }
}
