import type { OperationVariables, TypedDocumentNode } from '@apollo/client';
import { useApolloClient, useReactiveVar } from '@apollo/client/react';
import { useDidUpdate } from '@mantine/hooks';
import { useEffect, useEffectEvent } from 'react';
import { defer, map, retry, tap } from 'rxjs';
import { socketState, reconnectCount } from './apollo';

const RESUBSCRIBE_MILLISECONDS = 3000;

export function useSocket() {
  return { state: useReactiveVar(socketState), reconnects: useReactiveVar(reconnectCount) };
}

interface LiveOptions<Data, Variables> {
  /** A new key starts the subscription afresh; null pauses it. */
  key: string | null;
  /** Read at each start, reconnects included, so it can give the latest cursor. */
  variables: () => Variables;
  onData?: (data: Data) => void;
  /** The server ended it, or refused it with `error`: what it watched may be gone. */
  onEnd?: (error?: unknown) => void;
  /** Keeps the messages out of Apollo's cache. */
  noCache?: boolean;
}

/** A subscription that outlives lost connections and server faults. */
export function useLive<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  { key, variables, onData, onEnd, noCache }: LiveOptions<Data, Variables>,
): void {
  const client = useApolloClient();
  const { state, reconnects } = useSocket();
  const start = useEffectEvent(() =>
    client.subscribe({ query, variables: variables(), fetchPolicy: noCache ? 'no-cache' : undefined }),
  );
  const deliver = useEffectEvent((data: Data) => onData?.(data));
  const end = useEffectEvent((error?: unknown) => onEnd?.(error));

  useEffect(() => {
    if (key === null || state !== 'connected') return;
    const subscription = defer(() => start())
      .pipe(
        map((result) => {
          if (result.error) throw result.error;
          return result.data as Data;
        }),
        tap({ error: (error) => end(error), complete: () => end() }),
        retry({ delay: RESUBSCRIBE_MILLISECONDS }),
      )
      .subscribe((data) => deliver(data));
    return () => subscription.unsubscribe();
  }, [key, state, reconnects]);
}

/** For data without a subscription, which may have changed or failed to load while the server was away. */
export function useRefetchOnReconnect(refetch: (() => Promise<unknown>) | undefined): void {
  const { reconnects } = useSocket();
  // A failure shows as the query's own error.
  useDidUpdate(() => void refetch?.().catch(() => undefined), [reconnects]);
}
