import { Field, ID, ObjectType, registerEnumType } from 'type-graphql';
import { Role } from '../../access/roles';
import { Payload } from '../common.types';

registerEnumType(Role, {
  name: 'Role',
  description: 'What a token may do. Each role includes those before it.',
  valuesConfig: {
    VIEWER: { description: 'Queries, subscribes and exports.' },
    EDITOR: { description: 'Builds, imports, runs and deletes.' },
    ADMIN: { description: 'Manages connections and tokens.' },
  },
});

@ObjectType('Viewer', { description: 'The token that this request came with.' })
export class ViewerType {
  @Field(() => String) name!: string;
  @Field(() => Role) role!: Role;
}

@ObjectType({ description: 'A way in. Only a hash of its secret is stored.' })
export class AccessToken {
  @Field(() => ID) id!: number;
  @Field(() => String) name!: string;
  @Field(() => Role) role!: Role;
  @Field(() => Date) createdAt!: Date;
}

@ObjectType({ description: '`secret` and `signInPath` are shown this once. All is null when the token was refused.' })
export class CreateTokenPayload extends Payload {
  @Field(() => AccessToken, { nullable: true }) token?: AccessToken;
  @Field(() => String, { nullable: true, description: 'Send it as `Authorization: Bearer SECRET`.' }) secret?: string;
  @Field(() => String, { nullable: true, description: "Append it to the server's origin for a sign-in link." })
  signInPath?: string;
}

@ObjectType()
export class RevokeTokenPayload extends Payload {}
