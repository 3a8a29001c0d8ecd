import { GraphQLJSON } from 'graphql-scalars';
import { ArgsType, Field, ID, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';
import type { Json } from '../../core/json';
import { LIMITS } from '../../core/limits';
import type { ProcessorEntity } from '../../db/entities/processor.entity';
import type { LivePacket } from '../../packets/read-packets';
import type { Direction } from '../../packets/sort-key';
import type { Status } from '../../store/chunk';
import { PageInfo } from '../common.types';
import { Processor } from '../funnels/processor.types';

export const PacketStatus = { CREATED: 'created', PROCESSED: 'processed', ERROR: 'error', FILTERED: 'filtered' };
registerEnumType(PacketStatus, {
  name: 'PacketStatus',
  description: 'What the next processors made of a packet: the first of ERROR, PROCESSED and FILTERED that any gave.',
  valuesConfig: {
    CREATED: { description: "No consumer has taken it. The last processor's packets stay so." },
    PROCESSED: { description: 'A consumer handled it, perhaps without any output.' },
    FILTERED: { description: "It failed a consumer's filter, or was a duplicate there." },
  },
});

const OrderDirection = { ASC: 'ASC', DESC: 'DESC' };
registerEnumType(OrderDirection, { name: 'OrderDirection' });

/** Resolvers return a LivePacket for it. */
@ObjectType({ description: 'One record. Its payload never changes.', simpleResolvers: true })
export class Packet {
  @Field(() => ID) id!: number;
  @Field(() => Date) createdAt!: Date;
  @Field(() => ID, { nullable: true, description: 'Stays set when the parent has been deleted.' })
  parentId!: number | null;
}

@ObjectType()
export class SeenValue {
  @Field(() => String, { description: 'Without braces.' }) reference!: string;
  @Field(() => GraphQLJSON, { nullable: true, description: 'Null where there is none, or it has been deleted.' })
  value!: Json;
}

@ObjectType()
export class FailedCondition {
  @Field(() => String, { description: 'As it is written in the filter.' }) condition!: string;
  @Field(() => [SeenValue]) values!: SeenValue[];
}

@ObjectType({ description: 'What one processor made of one input packet.' })
export class Outcome {
  @Field(() => Processor) processor!: ProcessorEntity;
  @Field(() => PacketStatus) status!: Status;
  @Field(() => String, {
    nullable: true,
    description: 'The error, the conditions that failed with the values that they saw, or a remark.',
  })
  reason!: string | null;
  @Field(() => [FailedCondition], { description: 'Empty unless it failed the filter.' })
  failedConditions!: FailedCondition[];
  @Field(() => Boolean, { description: 'It failed `when` and was passed on unchanged.' }) skipped!: boolean;
}

@ObjectType()
export class PacketEdge {
  @Field(() => String) cursor!: string;
  @Field(() => Packet) node!: LivePacket;
}

@ObjectType()
export class PacketConnection {
  @Field(() => [Packet]) nodes!: LivePacket[];
  @Field(() => [PacketEdge]) edges!: PacketEdge[];
  @Field(() => PageInfo) pageInfo!: PageInfo;
  @Field(() => Int, { description: 'On all pages together.' }) totalCount!: number;
  @Field(() => Int, { description: 'How many packets of the view come before this page.' }) offset!: number;
  @Field(() => String, {
    description: 'Taken before the page was read. Subscribe with it as `after`, and no change is missed.',
  })
  changesCursor!: string;
}

@InputType({ description: 'All that is given must hold. An empty list matches nothing.' })
export class PacketWhere {
  @Field(() => [PacketStatus], { nullable: true }) status?: Status[] | null;
  @Field(() => String, { nullable: true, description: 'Text to find in any value, ignoring letter case.' })
  search?: string | null;
  @Field(() => String, { nullable: true, description: 'An expression in the filter language.' }) filter?: string | null;
  @Field(() => ID, { nullable: true, description: 'Created by this run.' }) runId?: string | null;
  @Field(() => Date, { nullable: true }) createdAfter?: Date | null;
  @Field(() => [ID], { nullable: true }) ids?: string[] | null;
  @Field(() => String, { nullable: true, description: 'Failed in a consumer with this `ErrorGroup.cause`.' })
  errorCause?: string | null;
  @Field(() => Boolean, { nullable: true, description: 'Made by older settings.' }) stale?: boolean | null;
}

@InputType({ description: 'Numbers by value, then texts in dictionary order, then absent values. Ties: oldest first.' })
export class PacketOrder {
  @Field(() => String, { description: 'A reference without braces, such as `revenue` or `search.region`.' })
  field!: string;
  @Field(() => OrderDirection, { nullable: true, description: 'ASC by default.' }) direction?: Direction | null;
}

@ArgsType()
export class ForwardPageArgs {
  @Field(() => Int, {
    nullable: true,
    description: `${LIMITS.defaultPageSize} by default, ${LIMITS.pageSize} at most.`,
  })
  first?: number | null;
  @Field(() => String, { nullable: true }) after?: string | null;
}

@ArgsType()
export class TableArgs extends ForwardPageArgs {
  @Field(() => PacketWhere, { nullable: true }) where?: PacketWhere | null;
  @Field(() => PacketOrder, { nullable: true }) orderBy?: PacketOrder | null;
  @Field(() => Int, { nullable: true, description: 'Pages backwards. Alone, it gives the last page.' })
  last?: number | null;
  @Field(() => String, { nullable: true }) before?: string | null;
}

@ObjectType()
export class PacketChanges {
  @Field(() => String, { description: 'Pass it as `after` to go on from here.' }) cursor!: string;
  @Field(() => [Packet], { description: 'In their current state. With `deletedIds`, at most 500 a message.' })
  packets!: LivePacket[];
  @Field(() => [ID]) deletedIds!: number[];
  @Field(() => Boolean, { description: 'The processor was cleared, or `after` is too old: query afresh.' })
  reset!: boolean;
}
