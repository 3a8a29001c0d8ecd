import { GraphQLJSON } from 'graphql-scalars';
import { Field, ObjectType, Query, Resolver } from 'type-graphql';
import { listExamples } from '../../funnels/examples';
import { kinds } from '../../processors/registry';
import { jsonSchemaOf } from '../../processors/templates';

@ObjectType()
class ProcessorKind {
  @Field(() => String) name!: string;
  @Field(() => GraphQLJSON, { description: '`{en: {title, description}, ru: {title, description}}`' }) wording!: object;
  @Field(() => String, { description: '`input`, `local` or `call`.' }) type!: string;
  @Field(() => GraphQLJSON, {
    description: 'JSON Schema, with the further keys `ru`, `widget`, `advanced`, `operational` and `template`.',
  })
  settingsSchema!: object;
  @Field(() => String, { nullable: true, description: "The service's own address, for a new connection." })
  defaultBaseUrl?: string;
}

@ObjectType({ description: 'A funnel to start from. Pass its name to `createFunnel`.' })
class Example {
  @Field(() => String) name!: string;
  @Field(() => String) description!: string;
  @Field(() => GraphQLJSON) definition!: object;
}

@Resolver()
export class CatalogueResolver {
  @Query(() => [ProcessorKind])
  processorKinds(): ProcessorKind[] {
    return kinds.map((kind) => ({
      name: kind.name,
      wording: { en: kind.en, ru: kind.ru },
      type: kind.type,
      settingsSchema: jsonSchemaOf(kind),
      defaultBaseUrl: kind.type === 'call' ? kind.service?.baseUrl : undefined,
    }));
  }

  @Query(() => [Example])
  examples(): Promise<Example[]> {
    return listExamples();
  }
}
