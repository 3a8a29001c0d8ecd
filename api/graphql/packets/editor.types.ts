import { GraphQLJSON } from 'graphql-scalars';
import { ArgsType, Field, ID, Int, ObjectType } from 'type-graphql';
import type { Json } from '../../core/json';
import type { LivePacket } from '../../packets/read-packets';
import { Packet } from './packet.types';

@ArgsType()
export class SourcesArgs {
  @Field(() => ID) funnelId!: string;
  @Field(() => [ID], { description: 'The processors whose packets will be read.' }) sourceIds!: string[];
}

@ObjectType({ description: 'A mistake in a filter or template, with the place to underline.' })
export class FilterProblem {
  @Field(() => String, { description: 'In English.' }) message!: string;
  @Field(() => Int, { description: 'The offset in the text, from 0, in UTF-16 units.' }) position!: number;
  @Field(() => Int, { description: '0 where something is missing at the end.' }) length!: number;
  @Field(() => String, { description: 'Stable. With `params`, it lets a client translate the message.' }) code!: string;
  @Field(() => GraphQLJSON) params!: object;
}

@ObjectType()
abstract class Preview {
  @Field(() => [FilterProblem], { description: 'With any of these, nothing is tried.' }) problems!: FilterProblem[];
  @Field(() => [FilterProblem], { description: 'Fields that no packet has. They do not prevent saving.' })
  hints!: FilterProblem[];
}

@ObjectType()
export class FilterPreview extends Preview {
  @Field(() => Int, { description: 'How many packets were tried.' }) total!: number;
  @Field(() => Int) passing!: number;
  @Field(() => Boolean, { description: 'The sources hold more, and only their first packets were tried.' })
  sampled!: boolean;
  @Field(() => [Packet]) passingSamples!: LivePacket[];
  @Field(() => [Packet]) failingSamples!: LivePacket[];
}

@ObjectType()
export class TemplatePreview extends Preview {
  @Field(() => Packet, { nullable: true, description: 'What it was tried on; null while the sources are empty.' })
  packet?: LivePacket | null;
  @Field(() => GraphQLJSON, { nullable: true }) result?: Json;
}

@ObjectType()
export class FrequentValue {
  @Field(() => GraphQLJSON) value!: Json;
  @Field(() => Int, { description: "Among the sources' first packets." }) count!: number;
}
