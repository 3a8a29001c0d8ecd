import type { GraphQLSchema } from 'graphql';
import type { Services } from '../db/services';
import { Context } from '../graphql/context';
import { wrapResolvers } from './wrap-resolvers';

/** Each mutation gets a context of its own on `services`, and its payload is read with fresh loaders. */
export function runMutationsOn(services: Services, schema: GraphQLSchema): void {
  wrapResolvers(schema.getMutationType(), (resolve) => (source, args, context, info) => {
    context.forget();
    return resolve(source, args, new Context(services, context.viewer), info);
  });
}
