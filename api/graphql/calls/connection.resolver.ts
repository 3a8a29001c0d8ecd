import { Arg, Ctx, FieldResolver, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { ConnectionEntity } from '../../db/entities/outbound';
import { deleteConnection, listConnections, saveConnection } from '../../outbound/connections';
import { testConnection } from '../../outbound/test-connection';
import { serviceKinds } from '../../processors/services';
import { payloadOf } from '../common.types';
import type { Context } from '../context';
import { Connection, ConnectionInput, ConnectionPayload, ConnectionTest } from './connection.types';

@Resolver(() => Connection)
export class ConnectionResolver {
  @Query(() => [Connection], { description: 'By name.' })
  connections(@Ctx() { db }: Context): Promise<ConnectionEntity[]> {
    return listConnections(db);
  }

  @FieldResolver(() => Boolean)
  hasSecret(@Root() { sealedSecret }: ConnectionEntity): boolean {
    return sealedSecret !== null;
  }

  @Mutation(() => ConnectionPayload, {
    description: 'Creates the connection of that name, or updates it. Running steps follow at once. Needs ADMIN.',
  })
  saveConnection(
    @Ctx() { services }: Context,
    @Arg('input', () => ConnectionInput) input: ConnectionInput,
  ): Promise<ConnectionPayload> {
    return payloadOf(async () => ({ connection: await saveConnection(services, input) }));
  }

  @Mutation(() => ConnectionPayload, { description: 'A run that needs it pauses with BAD_CONNECTION. Needs ADMIN.' })
  deleteConnection(@Ctx() { db }: Context, @Arg('name', () => String) name: string): Promise<ConnectionPayload> {
    return payloadOf(async () => {
      await deleteConnection(db, name);
      return {};
    });
  }

  @Mutation(() => ConnectionTest, {
    description:
      'Sends one GET to the base URL plus `path`, with the secret. Without a path, a ready-made service gets a small request that it knows. Needs ADMIN.',
  })
  testConnection(
    @Ctx() { services }: Context,
    @Arg('name', () => String) name: string,
    @Arg('path', () => String, { nullable: true }) path?: string | null,
  ): Promise<ConnectionTest> {
    return testConnection(services, name, path, serviceKinds);
  }
}
