import { Arg, Ctx, ID, Mutation, Query, Resolver } from 'type-graphql';
import { Role } from '../../access/roles';
import { createToken, listTokens, revokeToken, signInPathFor } from '../../access/tokens';
import { parseId } from '../../db/ids';
import { payloadOf } from '../common.types';
import type { Context } from '../context';
import { AccessToken, CreateTokenPayload, RevokeTokenPayload, ViewerType } from './access.types';

@Resolver()
export class AccessResolver {
  @Query(() => ViewerType, { description: 'Who is asking.' })
  viewer(@Ctx() { viewer }: Context): ViewerType {
    return viewer;
  }

  @Query(() => [AccessToken], { description: 'Oldest first. Needs ADMIN.' })
  tokens(@Ctx() { db }: Context): Promise<AccessToken[]> {
    return listTokens(db);
  }

  @Mutation(() => CreateTokenPayload, { description: 'Needs ADMIN.' })
  createToken(
    @Ctx() { db }: Context,
    @Arg('name', () => String) name: string,
    @Arg('role', () => Role) role: Role,
  ): Promise<CreateTokenPayload> {
    return payloadOf(async () => {
      const { token, secret } = await createToken(db, name, role);
      return { token, secret, signInPath: signInPathFor(secret) };
    });
  }

  @Mutation(() => RevokeTokenPayload, {
    description: 'Signs its browsers out and closes its sockets, on every server. Needs ADMIN.',
  })
  revokeToken(@Ctx() { db }: Context, @Arg('id', () => ID) id: string): Promise<RevokeTokenPayload> {
    return payloadOf(async () => {
      await revokeToken(db, parseId(id));
      return {};
    });
  }
}
