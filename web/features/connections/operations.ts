import { graphql, type ResultOf } from '@/lib/graphql';
import { UserErrorFragment } from '@/lib/use-action';

export const ConnectionsQuery = graphql(`
  query Connections {
    connections {
      id
      name
      baseUrl
      hasSecret
      secretPlacement
      secretName
      requestsPerSecond
      pricePerCall
      pricePerMillionTokensIn
      pricePerMillionTokensOut
    }
  }
`);

export const SaveConnection = graphql(
  `
    mutation SaveConnection($input: ConnectionInput!) {
      result: saveConnection(input: $input) {
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);

export const DeleteConnection = graphql(
  `
    mutation DeleteConnection($name: String!) {
      result: deleteConnection(name: $name) {
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);

export const TestConnection = graphql(`
  mutation TestConnection($name: String!, $path: String) {
    testConnection(name: $name, path: $path) {
      ok
      status
      message
    }
  }
`);

export const refetchConnections = { refetchQueries: [ConnectionsQuery], awaitRefetchQueries: true };

export type Connection = ResultOf<typeof ConnectionsQuery>['connections'][number];

export const PRICES = ['pricePerCall', 'pricePerMillionTokensIn', 'pricePerMillionTokensOut'] as const;
