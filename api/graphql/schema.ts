import 'reflect-metadata';
import type { GraphQLSchema } from 'graphql';
import { GraphQLDateTime } from 'graphql-scalars';
import { buildSchemaSync, type NonEmptyArray } from 'type-graphql';
import { accessResolvers } from './access';
import { callsResolvers } from './calls';
import { funnelsResolvers } from './funnels';
import { livingResolvers } from './living';
import { packetsResolvers } from './packets';
import { runsResolvers } from './runs';

const resolvers = [
  ...funnelsResolvers,
  ...packetsResolvers,
  ...runsResolvers,
  ...livingResolvers,
  ...callsResolvers,
  ...accessResolvers,
] as unknown as NonEmptyArray<new () => object>;

export function createSchema(): GraphQLSchema {
  return buildSchemaSync({
    resolvers,
    scalarsMap: [{ type: Date, scalar: GraphQLDateTime }],
    // TypeGraphQL asks for one; every subscription here brings its own `subscribe`.
    pubSub: { publish() {}, async *subscribe() {} },
  });
}
