import { Field, ID, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';
import type { ProcessorEntity } from '../../db/entities/processor.entity';
import { DeletionMode } from '../../deletion/delete-packets';
import { Payload } from '../common.types';
import { Processor } from '../funnels/processor.types';
import { PacketWhere } from '../packets/packet.types';

registerEnumType(DeletionMode, {
  name: 'DeletionMode',
  valuesConfig: {
    ALL_OF_PROCESSOR: { description: 'All its packets and outcomes: the next run takes all its inputs again.' },
    WITH_DESCENDANTS: { description: 'The chosen packets and all made from them. No run brings them back.' },
    CURRENT_ONLY: { description: 'The chosen packets alone. Their children stay, without a parent.' },
  },
});

@InputType({ description: 'WITH_DESCENDANTS and CURRENT_ONLY take exactly one of `packetIds` and `where`.' })
export class DeletionInput {
  @Field(() => ID) processorId!: string;
  @Field(() => DeletionMode) mode!: DeletionMode;
  @Field(() => [ID], { nullable: true, description: "Ids of another processor's packets choose nothing." })
  packetIds?: string[] | null;
  @Field(() => PacketWhere, { nullable: true, description: 'Chooses all that match.' }) where?: PacketWhere | null;
  @Field(() => Boolean, {
    nullable: true,
    description: 'With ALL_OF_PROCESSOR: all that was ever made from its packets goes too.',
  })
  alsoDownstream?: boolean | null;
  @Field(() => Boolean, {
    nullable: true,
    description: 'Also drops the cached answers to the calls that were made for these packets and for their parents.',
  })
  purgeCache?: boolean | null;
}

@ObjectType()
export class ProcessorImpact {
  @Field(() => Processor) processor!: ProcessorEntity;
  @Field(() => Int) count!: number;
}

@ObjectType({ description: 'A later filter or template that reads the deleted packets, and would lose its value.' })
export class LostReference {
  @Field(() => Processor, { description: 'The one whose filter or template it is.' }) processor!: ProcessorEntity;
  @Field(() => String, { description: 'Without braces.' }) reference!: string;
}

@ObjectType({ description: 'What a deletion would do now.' })
export class DeletionImpact {
  @Field(() => Int) total!: number;
  @Field(() => [ProcessorImpact], { description: "Those that lose packets, in the funnel's order." })
  byProcessor!: ProcessorImpact[];
  @Field(() => Int, { description: 'Packets that stay but lose their parent.' }) detached!: number;
  @Field(() => Int, { description: 'Descendants that outlive a clearing, and that a rerun would make once more.' })
  wouldDuplicate!: number;
  @Field(() => [LostReference]) lostReferences!: LostReference[];
  @Field(() => String, { description: 'Accepted only while exactly these packets would go; else IMPACT_CHANGED.' })
  confirmation!: string;
}

@ObjectType()
export class RemovalPayload extends Payload {
  @Field(() => Int, { description: 'Packets, in all processors together.' }) deleted!: number;
}

@ObjectType()
export class DeletePacketsPayload extends RemovalPayload {}
