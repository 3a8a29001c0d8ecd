import { defaultFieldResolver, type GraphQLField, type GraphQLFieldResolver, type GraphQLObjectType } from 'graphql';
import type { Context } from '../graphql/context';

type Resolver = GraphQLFieldResolver<unknown, Context>;

/** Replaces the resolver of each of the type's fields with what `wrap` makes of it. */
export function wrapResolvers(
  type: GraphQLObjectType | null | undefined,
  wrap: (resolve: Resolver, field: GraphQLField<unknown, Context>) => Resolver,
): void {
  for (const field of Object.values(type?.getFields() ?? {})) {
    field.resolve = wrap(field.resolve ?? defaultFieldResolver, field);
  }
}
