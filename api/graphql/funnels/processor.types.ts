import { GraphQLJSON } from 'graphql-scalars';
import { Field, Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { ProcessorEntity } from '../../db/entities/processor.entity';
import { Payload } from '../common.types';

@ObjectType()
@InputType('ProcessorRulesInput')
abstract class ProcessorRules {
  @Field(() => String, { nullable: true, description: 'Inputs that fail it are filtered.' }) filter?: string | null;
  @Field(() => String, { nullable: true, description: 'Inputs that fail it are passed on unchanged, without a call.' })
  when?: string | null;
  @Field(() => Int, { nullable: true, description: 'How many inputs it takes in one run.' }) maxPackets?: number | null;
  @Field(() => Float, { nullable: true, description: 'The pace at which it takes inputs.' })
  packetsPerSecond?: number | null;
}

/** Resolvers return a ProcessorEntity for it. */
@ObjectType({ description: 'A step of a funnel. It turns the packets of its sources into child packets.' })
export class Processor extends ProcessorRules {
  @Field(() => ID) id!: number;
  @Field(() => String) name!: string;
  @Field(() => String, { description: 'The name of one of `processorKinds`.' }) kind!: string;
  @Field(() => GraphQLJSON, { description: "Settings, as its kind's schema describes them." }) config!: object;
}

@InputType()
export class ProcessorInput extends ProcessorRules {
  @Field(() => String) name!: string;
  @Field(() => String) kind!: string;
  @Field(() => [ID], { nullable: true }) sourceIds?: string[] | null;
  @Field(() => GraphQLJSON, { nullable: true }) config?: unknown;
}

@InputType({ description: 'An omitted field stays, and null clears it.' })
export class ProcessorChanges extends ProcessorRules {
  @Field(() => String, { nullable: true, description: 'References to the old name are rewritten.' }) name?:
    string | null;
  @Field(() => [ID], { nullable: true }) sourceIds?: string[] | null;
  @Field(() => GraphQLJSON, { nullable: true, description: 'Replaces all settings.' }) config?: unknown;
}

@ObjectType()
export class ProcessorPayload extends Payload {
  @Field(() => Processor, { nullable: true, description: 'Null when the change was refused.' })
  processor?: ProcessorEntity;
}

@ObjectType()
export class Column {
  @Field(() => String) name!: string;
}

@ObjectType()
export class StatusCounts {
  @Field(() => Int) total!: number;
  @Field(() => Int) created!: number;
  @Field(() => Int) processed!: number;
  @Field(() => Int) error!: number;
  @Field(() => Int) filtered!: number;
}

@ObjectType({ description: "A source's packets that have no outcome from this processor yet." })
export class Waiting {
  @Field(() => Processor) source!: ProcessorEntity;
  @Field(() => Int) count!: number;
}

/** The `version` argument of every edit. */
export const VERSION = {
  nullable: true,
  description: 'The `Funnel.version` that the edit was made on. Another one gives EDIT_CONFLICT.',
};
