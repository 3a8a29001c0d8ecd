import { defaultFieldResolver, type GraphQLField, type GraphQLObjectType, type GraphQLSchema } from 'graphql';
import { refuseBelow, Role } from '../access/roles';
import type { Context } from '../graphql/context';

const ADMIN_FIELDS = new Set([
  'saveConnection',
  'deleteConnection',
  'testConnection',
  'tokens',
  'createToken',
  'revokeToken',
]);

function fieldsOf(type: GraphQLObjectType | null | undefined): GraphQLField<unknown, Context>[] {
  return Object.values(type?.getFields() ?? {});
}

/**
 * Puts the role check into the schema itself, where neither transport can pass it by. Subscriptions need VIEWER, which
 * every token has.
 */
export function guardRoles(schema: GraphQLSchema): void {
  for (const field of fieldsOf(schema.getQueryType())) guard(field, Role.VIEWER);
  for (const field of fieldsOf(schema.getMutationType())) {
    forgetAfter(field);
    guard(field, Role.EDITOR);
  }
}

function guard(field: GraphQLField<unknown, Context>, usualRole: Role): void {
  const { resolve = defaultFieldResolver } = field;
  const role = ADMIN_FIELDS.has(field.name) ? Role.ADMIN : usualRole;
  field.resolve = (source, args, context, info) => {
    refuseBelow(role, context.viewer);
    return resolve(source, args, context, info);
  };
}

function forgetAfter(field: GraphQLField<unknown, Context>): void {
  const { resolve = defaultFieldResolver } = field;
  field.resolve = async (source, args, context, info) => {
    try {
      return await resolve(source, args, context, info);
    } finally {
      context.forget();
    }
  };
}
