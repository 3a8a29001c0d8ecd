import type { ApolloClient } from '@apollo/client';
import { graphql, type VariablesOf } from '@/lib/graphql';
import type { Outcome } from '../lineage/OutcomeReason';
import { isAbsent, type Payload } from '../values';
import { REASON } from './column-layout';
import type { Slice } from './page';

const PageQuery = graphql(`
  query Page(
    $id: ID!
    $where: PacketWhere
    $orderBy: PacketOrder
    $first: Int
    $after: String
    $last: Int
    $before: String
    $references: [String!]!
    $inherits: Boolean!
    $withReason: Boolean!
  ) {
    processor(id: $id) {
      packets(where: $where, orderBy: $orderBy, first: $first, after: $after, last: $last, before: $before) {
        offset
        changesCursor
        pageInfo {
          hasPreviousPage
          hasNextPage
        }
        edges {
          cursor
          node {
            id
            status
            error
            stale
            payload
            values(references: $references) @include(if: $inherits)
            outcomes @include(if: $withReason) {
              status
              reason
              failedConditions {
                condition
                values {
                  reference
                  value
                }
              }
            }
          }
        }
      }
    }
  }
`);

export const CountQuery = graphql(`
  query ViewCount($id: ID!, $where: PacketWhere) {
    processor(id: $id) {
      packets(where: $where) {
        totalCount
      }
    }
  }
`);

export const RowChanges = graphql(`
  subscription RowChanges($processorId: ID!, $after: String, $ids: [ID!]) {
    packetStatusChanged(processorId: $processorId, after: $after, ids: $ids) {
      cursor
      reset
      deletedIds
      packets {
        id
        status
        error
        stale
      }
    }
  }
`);

/** For a query that passes the cache by, and ends with `signal`. */
export const afresh = (signal?: AbortSignal) =>
  ({ fetchPolicy: 'no-cache', context: { fetchOptions: { signal } } }) as const;

/** On one line, and for a filter in no language: each failed condition with the values that it saw. */
function reasonOf({ reason, failedConditions }: Pick<Outcome, 'reason' | 'failedConditions'>): string {
  const failures = failedConditions.map(({ condition, values }) => {
    const seen = values.filter(({ value }) => !isAbsent(value)).map(({ value }) => JSON.stringify(value));
    return seen.length > 0 ? `✗ ${condition} (${seen.join(', ')})` : `✗ ${condition}`;
  });
  return failures.join(' ') || (reason ?? '');
}

export async function readSlice(
  client: ApolloClient,
  variables: Omit<VariablesOf<typeof PageQuery>, 'inherits'>,
  revisionSeen: string,
  signal?: AbortSignal,
): Promise<Slice> {
  const { references } = variables;
  const { data } = await client.query({
    query: PageQuery,
    variables: { ...variables, inherits: references.length > 0 },
    ...afresh(signal),
  });
  if (!data?.processor) throw Object.assign(new Error('The processor has been deleted.'), { code: 'NOT_FOUND' });
  const { edges, offset, pageInfo, changesCursor } = data.processor.packets;
  const rows = edges.map(({ cursor, node: { values, payload, outcomes, ...packet } }) => ({
    ...packet,
    cursor,
    payload: payload as Payload,
    inherited: {
      ...Object.fromEntries(references.map((reference, index) => [reference, values?.[index]])),
      ...(outcomes && {
        [REASON]: outcomes
          .filter(({ status }) => status === packet.status)
          .map(reasonOf)
          .join('; '),
      }),
    },
  }));
  return {
    rows,
    offset,
    hasPrevious: pageInfo.hasPreviousPage,
    hasNext: pageInfo.hasNextPage,
    changesCursor,
    revisionSeen,
  };
}
