import type { GraphQLSchema } from 'graphql';
import { refuseBelow, Role } from '../access/roles';
import { wrapResolvers } from './wrap-resolvers';

const ADMIN_FIELDS = new Set([
  'saveConnection',
  'deleteConnection',
  'testConnection',
  'tokens',
  'createToken',
  'revokeToken',
]);

/**
 * Puts the role check into the schema itself, where neither transport can pass it by. Subscriptions need VIEWER, which
 * every token has.
 */
export function guardRoles(schema: GraphQLSchema): void {
  const roots = [
    [schema.getQueryType(), Role.VIEWER],
    [schema.getMutationType(), Role.EDITOR],
  ] as const;
  for (const [root, usualRole] of roots) {
    wrapResolvers(root, (resolve, { name }) => (source, args, context, info) => {
      refuseBelow(ADMIN_FIELDS.has(name) ? Role.ADMIN : usualRole, context.viewer);
      return resolve(source, args, context, info);
    });
  }
}
