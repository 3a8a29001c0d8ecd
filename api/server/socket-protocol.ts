import { type GraphQLError, parse, specifiedRules, validate, type GraphQLSchema } from 'graphql';
import { CloseCode, makeServer, type Server } from 'graphql-ws';
import type { WebSocket } from 'ws';
import type { Viewer } from '../access/roles';
import { UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Services } from '../db/services';
import { Context } from '../graphql/context';
import { subscribeSharing } from '../graphql/shared-replies';
import { formatGraphQLError, toGraphQLError } from './errors';
import { exactIntegers, PARSE_OPTIONS, refuseCostlyQuery } from './query-limits';

/** graphql-ws clients reconnect after this close code, and give up after their own code for a server's fault. */
export const TRY_AGAIN_LATER = 1013;

export interface Client {
  socket: WebSocket;
  viewer?: Viewer;
  signIn(authorization: string | undefined): Promise<boolean>;
}

/** The graphql-ws protocol, with the checks that Apollo Server makes for HTTP. */
export function socketProtocol(services: Services, schema: GraphQLSchema): Server<Client> {
  function format({ socket }: Client, errors: readonly GraphQLError[]) {
    const formatted = errors.map(formatGraphQLError);
    // An error would end a subscription for good. A closed socket makes the client take it up again.
    if (formatted.some(({ extensions }) => extensions?.code === 'DATABASE_UNAVAILABLE')) {
      socket.close(TRY_AGAIN_LATER, 'PostgreSQL cannot be reached');
    }
    return formatted;
  }

  return makeServer<Record<string, unknown>, Client>({
    connectionInitWaitTimeout: 10_000,
    subscribe: subscribeSharing,
    onConnect({ connectionParams, extra }) {
      const authorization = connectionParams?.authorization ?? connectionParams?.Authorization;
      return extra.signIn(typeof authorization === 'string' ? authorization : undefined);
    },
    onSubscribe({ extra, subscriptions }, _id, { query, variables, operationName }) {
      try {
        if (!extra.viewer) {
          extra.socket.close(CloseCode.Forbidden, 'Forbidden');
          throw new UserError('UNAUTHENTICATED', 'This token was revoked.');
        }
        if (Object.keys(subscriptions).length > LIMITS.subscriptionsPerClient) {
          const message = `A socket may hold at most ${LIMITS.subscriptionsPerClient} operations at a time.`;
          throw new UserError('TOO_MANY_SUBSCRIPTIONS', message);
        }
        const document = parse(query, PARSE_OPTIONS);
        const mistakes = validate(schema, document, [...specifiedRules, exactIntegers]);
        if (mistakes.length > 0) return mistakes;
        const contextValue = new Context(services, extra.viewer);
        const args = { schema, document, operationName, variableValues: variables, contextValue };
        refuseCostlyQuery(args);
        return args;
      } catch (error) {
        return [toGraphQLError(error)];
      }
    },
    onNext: ({ extra }, _id, _payload, _args, { data, errors }) => ({ data, errors: errors && format(extra, errors) }),
    onError: ({ extra }, _id, _payload, errors) => format(extra, errors),
  });
}
