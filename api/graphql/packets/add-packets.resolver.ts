import { GraphQLJSON } from 'graphql-scalars';
import { Args, ArgsType, Ctx, Field, ID, Int, Mutation, ObjectType, Resolver } from 'type-graphql';
import { LIMITS } from '../../core/limits';
import { parseId } from '../../db/ids';
import { addPackets } from '../../packets/add-packets';
import { Payload, payloadOf } from '../common.types';
import type { Context } from '../context';

@ArgsType()
class AddPacketsArgs {
  @Field(() => ID, { description: 'An input processor.' }) processorId!: string;
  @Field(() => [GraphQLJSON], { description: `JSON objects, at most ${LIMITS.packetsPerAdd}.` }) payloads!: unknown[];
  @Field(() => String, {
    nullable: true,
    description: 'A repeated call with this key adds nothing. With other payloads it is refused.',
  })
  idempotencyKey?: string | null;
}

@ObjectType()
class AddPacketsPayload extends Payload {
  @Field(() => Int, { description: '0 for a repeated key.' }) added!: number;
  @Field(() => [ID], { description: "In the order of `payloads`. A repeated key gives the first call's." })
  ids!: number[];
}

@Resolver()
export class AddPacketsResolver {
  @Mutation(() => AddPacketsPayload, { description: 'Stores all of them, or none.' })
  addPackets(@Args(() => AddPacketsArgs) args: AddPacketsArgs, @Ctx() { db }: Context) {
    const { processorId, payloads, idempotencyKey } = args;
    return payloadOf(() => addPackets(db, parseId(processorId), payloads, idempotencyKey), { added: 0, ids: [] });
  }
}
