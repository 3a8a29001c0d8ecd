import { Field, Float, ID, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';
import { SecretPlacement, type ConnectionEntity } from '../../db/entities/outbound';
import { Payload } from '../common.types';

registerEnumType(SecretPlacement, {
  name: 'SecretPlacement',
  description: "How a connection's secret is sent.",
  valuesConfig: {
    AUTO: { description: "As the processor's ready-made service expects it, else as BEARER." },
    BEARER: { description: '`Authorization: Bearer SECRET`' },
    TOKEN: { description: '`Authorization: Token SECRET`' },
    BASIC: { description: 'HTTP Basic. The secret is `user:password`.' },
    HEADER: { description: 'As the whole value of the header that `secretName` names.' },
    QUERY: { description: 'As the query parameter that `secretName` names.' },
  },
});

@ObjectType()
@InputType('ConnectionSettingsInput')
abstract class ConnectionSettings {
  @Field(() => String, { description: 'Processors name it in their `connection` setting.' }) name!: string;
  @Field(() => String, { description: 'Its origin alone gets the secret, and may be a private address.' })
  baseUrl!: string;
  @Field(() => String, { nullable: true, description: 'For HEADER and QUERY.' }) secretName?: string | null;
  @Field(() => Float, {
    nullable: true,
    description: "Across all runs and workers. Null: the ready-made service's own limit, or none.",
  })
  requestsPerSecond?: number | null;
  @Field(() => Float, { nullable: true, description: 'For each answered call. Give all prices in one currency.' })
  pricePerCall?: number | null;
  @Field(() => Float, { nullable: true }) pricePerMillionTokensIn?: number | null;
  @Field(() => Float, { nullable: true }) pricePerMillionTokensOut?: number | null;
}

/** Resolvers return a ConnectionEntity for it. */
@ObjectType({ description: 'An outside service. Its secret cannot be read.' })
export class Connection extends ConnectionSettings {
  @Field(() => ID) id!: number;
  @Field(() => SecretPlacement) secretPlacement!: SecretPlacement;
}

@InputType({ description: 'An omitted field stays, and null clears it.' })
export class ConnectionInput extends ConnectionSettings {
  @Field(() => String, {
    nullable: true,
    description: 'Write-only. Moving `baseUrl` to another origin needs it again, or null: SECRET_REQUIRED.',
  })
  secret?: string | null;
  @Field(() => SecretPlacement, { nullable: true, description: 'AUTO by default.' })
  secretPlacement?: SecretPlacement | null;
}

@ObjectType()
export class ConnectionPayload extends Payload {
  @Field(() => Connection, { nullable: true, description: 'Null when it was refused or deleted.' })
  connection?: ConnectionEntity;
}

@ObjectType()
export class ConnectionTest {
  @Field(() => Boolean, { description: 'The service answered with 2xx.' }) ok!: boolean;
  @Field(() => Int, { nullable: true, description: 'The HTTP status; null where no answer came.' })
  status!: number | null;
  @Field(() => String) message!: string;
}
