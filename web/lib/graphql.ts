import { initGraphQLTada } from 'gql.tada';
import type { introspection } from './graphql-env';

/** Types each operation from schema.graphql. Fragments are not masked. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: { ID: string; DateTime: string; JSON: unknown };
}>();

export type { FragmentOf, ResultOf, VariablesOf } from 'gql.tada';

export type PacketStatus = ReturnType<typeof graphql.scalar<'PacketStatus'>>;
export type RunStatus = ReturnType<typeof graphql.scalar<'RunStatus'>>;
export type Role = ReturnType<typeof graphql.scalar<'Role'>>;
