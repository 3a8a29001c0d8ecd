import { ArgsType, Field, Float, ID, Int, ObjectType } from 'type-graphql';
import type { ProcessorEntity } from '../../db/entities/processor.entity';
import type { LivePacket } from '../../packets/read-packets';
import { Processor } from '../funnels/processor.types';
import { Packet } from '../packets/packet.types';
import { DeletionImpact } from './deletion.types';

@ObjectType({ description: 'What another filter would make of the inputs that a processor has already taken.' })
export class FilterWhatIf {
  @Field(() => Int, { description: 'Filtered inputs that would pass.' }) nowPassing!: number;
  @Field(() => Int, { description: 'Processed inputs that would fail.' }) nowFailing!: number;
  @Field(() => [Packet], { description: 'The first five.' }) nowPassingSamples!: LivePacket[];
  @Field(() => [Packet], { description: 'The first five.' }) nowFailingSamples!: LivePacket[];
  @Field(() => DeletionImpact, { description: 'The outputs of those that would fail, with their descendants.' })
  impact!: DeletionImpact;
  @Field(() => Float, { nullable: true, description: 'Of the newcomers, here and in all steps below. Null: unknown.' })
  likelyCost!: number | null;
}

@ArgsType()
export class FilterArgs {
  @Field(() => ID) processorId!: string;
  @Field(() => String, { nullable: true, description: 'Null lets everything through.' }) filter?: string | null;
}

@ArgsType()
export class ApplyFilterArgs extends FilterArgs {
  @Field(() => String, {
    nullable: true,
    description: "`FilterWhatIf.impact`'s, to delete the outputs of the inputs that now fail. Without it they stay.",
  })
  confirmation?: string | null;
  @Field(() => Int, { nullable: true, description: 'The `Funnel.version` that the edit was made on.' })
  version?: number | null;
}

@ObjectType({ description: 'What came of one origin, and what it cost.' })
export class YieldRow {
  @Field(() => String, {
    nullable: true,
    description: "The field's value, or the root's first values. Null where there is none, or it was deleted.",
  })
  origin!: string | null;
  @Field(() => [Int], {
    description: 'Packets made by each of `YieldReport.processors`: deleted ones too, but not cleared or redone ones.',
  })
  reached!: number[];
  @Field(() => Int, { description: 'Without those answered from the cache.' }) calls!: number;
  @Field(() => Float, { description: 'With the branches that were later filtered or deleted.' }) cost!: number;
  @Field(() => Int, { description: 'Undeleted packets of the last steps.' }) leads!: number;
  @Field(() => Float, { nullable: true, description: 'Null without leads.' }) costPerLead!: number | null;
}

@ObjectType({ description: 'Its export is `GET /api/funnels/ID/yield?format=csv|xlsx|json|jsonl&by=REFERENCE`.' })
export class YieldReport {
  @Field(() => [Processor], { description: 'The steps on the way to a lead; tables are left out.' })
  processors!: ProcessorEntity[];
  @Field(() => [YieldRow], { description: 'Most leads first, then highest cost.' }) rows!: YieldRow[];
  @Field(() => YieldRow, { description: 'Of all origins, those past `first` too. It equals the ledger.' })
  total!: YieldRow;
  @Field(() => Int) originCount!: number;
}

@ArgsType()
export class EstimateArgs {
  @Field(() => ID) funnelId!: string;
  @Field(() => ID, { nullable: true, description: 'For a run of this processor alone.' }) processorId?: string | null;
  @Field(() => Int, { nullable: true }) maxPackets?: number | null;
  @Field(() => Boolean, { nullable: true }) searchAgain?: boolean | null;
}

@ObjectType({ description: "A step's likely share of a run. Null means unknown: there is no history to go by." })
export class StepEstimate {
  @Field(() => Processor) processor!: ProcessorEntity;
  @Field(() => Int, { description: 'Inputs that are there now.' }) waiting!: number;
  @Field(() => Int, { description: 'Those of them that it would take, and that pass its filter.' }) passing!: number;
  @Field(() => Int, { nullable: true, description: '`passing`, and those likely to come and pass during the run.' })
  inputs!: number | null;
  @Field(() => Int, { nullable: true, description: 'As if no answer were in the cache.' }) calls!: number | null;
  @Field(() => Float, { nullable: true, description: 'In and out together.' }) tokens!: number | null;
  @Field(() => Float, { nullable: true, description: "At the connection's present prices." }) cost!: number | null;
}
