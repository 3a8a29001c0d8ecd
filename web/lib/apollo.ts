import { ApolloClient, ApolloLink, HttpLink, InMemoryCache, makeVar } from '@apollo/client';
import { ErrorLink } from '@apollo/client/link/error';
import { GraphQLWsLink } from '@apollo/client/link/subscriptions';
import { CloseCode, createClient, type Client } from 'graphql-ws';
import { OperationTypeNode } from 'graphql';
import { errorCode } from './errors';

const RETRY_MILLISECONDS = { first: 250, longest: 3000 };

export const socketState = makeVar<'connecting' | 'connected' | 'lost'>('connecting');
export const reconnectCount = makeVar(0);
export const signedOut = makeVar(false);

let socket: Client | undefined;

/** The app's one socket. It opens on first use, and retries for as long as the page is open. */
export function openSocket(): Client {
  return (socket ??= createClient({
    url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
    lazy: false,
    keepAlive: 15_000,
    retryAttempts: Infinity,
    shouldRetry: () => !signedOut(),
    retryWait: (retries) =>
      new Promise((resolve) =>
        setTimeout(resolve, Math.min(RETRY_MILLISECONDS.first * 2 ** retries, RETRY_MILLISECONDS.longest)),
      ),
    onNonLazyError: () => socketState('lost'),
    on: {
      connected() {
        if (socketState() === 'lost') reconnectCount(reconnectCount() + 1);
        socketState('connected');
      },
      closed(event) {
        if ((event as CloseEvent).code === CloseCode.Forbidden) signedOut(true);
        socketState('lost');
      },
    },
  }));
}

export function createApolloClient(): ApolloClient {
  const noticeSignOut = new ErrorLink(({ error }) => {
    if (errorCode(error) === 'UNAUTHENTICATED') signedOut(true);
  });
  const transport = ApolloLink.split(
    ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
    new ApolloLink((operation) => new GraphQLWsLink(openSocket()).request(operation)),
    new HttpLink({ uri: '/graphql' }),
  );
  return new ApolloClient({
    link: noticeSignOut.concat(transport),
    cache: new InMemoryCache({
      typePolicies: {
        StatusCounts: { merge: true },
        Spending: { merge: true },
        AutoRun: { merge: true },
        // Packets are many and short-lived on screen; normalising them would only grow the cache.
        Packet: { keyFields: false },
      },
    }),
    // An equal request that is on its way may be older than the change that asks for this one.
    queryDeduplication: false,
    devtools: { enabled: false },
  });
}
