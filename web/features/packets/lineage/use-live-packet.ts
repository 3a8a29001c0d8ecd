import { useApolloClient } from '@apollo/client/react';
import { graphql, type FragmentOf } from '@/lib/graphql';
import { useLive, useRefetchOnReconnect } from '@/lib/live';
import { useRequest } from '@/lib/use-request';
import { PacketLinkFragment } from '../PacketLink';
import { afresh, RowChanges } from '../table/page-queries';
import { OutcomeFragment } from './OutcomeReason';

const DetailsFragment = graphql(
  `
    fragment PacketDetails on Packet {
      ...PacketLink
      createdAt
      stale
      parentId
      run {
        id
      }
      calls {
        cost
      }
      ancestors {
        ...PacketLink
      }
      outcomes {
        ...Outcome
      }
    }
  `,
  [PacketLinkFragment, OutcomeFragment],
);

// Read as a page of one, the packet comes with a cursor that misses none of its changes.
const DetailsQuery = graphql(
  `
    query PacketDetails($id: ID!) {
      packet(id: $id) {
        processor {
          packets(where: { ids: [$id] }, first: 1) {
            changesCursor
            nodes {
              ...PacketDetails
            }
          }
        }
      }
    }
  `,
  [DetailsFragment],
);

export type PacketDetails = FragmentOf<typeof DetailsFragment>;

/** `packet` is null when there is no such packet. While another is loading, the previous one stays. */
export function useLivePacket(id: string) {
  const client = useApolloClient();
  const { data, latest, loading, error, reload } = useRequest(id, async (signal) => {
    const answer = await client.query({ query: DetailsQuery, variables: { id }, ...afresh(signal) });
    const page = answer.data?.packet?.processor.packets;
    return { packet: page?.nodes[0] ?? null, cursor: page?.changesCursor };
  });
  useRefetchOnReconnect(error ? async () => reload() : undefined);
  useLive(RowChanges, {
    key: data?.packet ? `${id} ${data.cursor}` : null,
    variables: () => ({ processorId: data?.packet?.processor.id ?? '', after: data?.cursor, ids: [id] }),
    onData: reload,
    noCache: true,
  });
  return { packet: latest?.packet, loading, error, reload };
}
