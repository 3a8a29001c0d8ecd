import { ApolloServer, type ApolloServerPlugin } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { expressMiddleware } from '@as-integrations/express5';
import express, { Router, type RequestHandler } from 'express';
import type { GraphQLSchema } from 'graphql';
import { Role } from '../access/roles';
import { UserError } from '../core/errors';
import { parseExactJson } from '../core/exact-json';
import { log } from '../core/log';
import type { Services } from '../db/services';
import { Context } from '../graphql/context';
import { requireRole, viewerOf } from './authenticate';
import { answerErrors, formatGraphQLError, toGraphQLError } from './errors';
import { exactIntegers, PARSE_OPTIONS, refuseCostlyQuery } from './query-limits';
import { JSON_BODY } from './request-limits';

const queryLimits: ApolloServerPlugin<Context> = {
  requestDidStart: async () => ({
    async didResolveOperation({ schema, document, request, operation }) {
      if (!operation) return;
      try {
        if (operation.operation === 'subscription') {
          throw new UserError('BAD_REQUEST', 'Subscriptions need a WebSocket: use graphql-ws on this same address.');
        }
        refuseCostlyQuery({
          schema,
          document,
          variableValues: request.variables,
          operationName: request.operationName,
        });
      } catch (thrown) {
        const error = toGraphQLError(thrown);
        error.extensions.http = { status: 400 };
        throw error;
      }
    },
  }),
};

const parseBody: RequestHandler = (request, _response, next) => {
  try {
    request.body = typeof request.body === 'string' ? parseExactJson(request.body) : {};
  } catch {
    throw new UserError('BAD_REQUEST', 'The request body is not valid JSON.');
  }
  next();
};

export async function serveGraphQLOverHttp(
  services: Services,
  schema: GraphQLSchema,
): Promise<{ router: Router; stop(): Promise<void> }> {
  const apollo = new ApolloServer<Context>({
    schema,
    logger: log,
    introspection: true,
    persistedQueries: false,
    stopOnTerminationSignals: false,
    includeStacktraceInErrorResponses: false,
    parseOptions: PARSE_OPTIONS,
    validationRules: [exactIntegers],
    formatError: (_formatted, error) => formatGraphQLError(toGraphQLError(error)),
    plugins: [
      queryLimits,
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
      ApolloServerPluginCacheControlDisabled(),
    ],
  });
  await apollo.start();

  const router = Router().use(
    requireRole(services, Role.VIEWER),
    express.text(JSON_BODY),
    parseBody,
    expressMiddleware(apollo, { context: async ({ res }) => new Context(services, viewerOf(res)) }),
    answerErrors(({ message, code }) => ({ errors: [{ message, extensions: { code } }] })),
  );
  return { router, stop: () => apollo.stop() };
}
