import type { ErrorRequestHandler } from 'express';
import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import { UserError } from '../core/errors';
import { log } from '../core/log';
import { databaseFault } from '../db/faults';
import { requestTooLarge } from './request-limits';

const STATUS_BY_CODE: Record<string, number> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  RUN_IN_PROGRESS: 409,
  INTERNAL_SERVER_ERROR: 500,
  DATABASE_UNAVAILABLE: 503,
  TIMEOUT: 504,
  DISK_FULL: 507,
};

/** What a client may learn of an error. The rest goes to the log. */
export function toPublicError(error: unknown): UserError {
  if (error instanceof UserError) return error;
  // Express and its body parser mark the client's mistakes with a status.
  const { status = 500, message } = Object(error) as Error & { status?: number };
  if (status === 413) return requestTooLarge();
  if (status < 500) return new UserError('BAD_REQUEST', message);
  const known = databaseFault(error);
  log[known ? 'warn' : 'error']({ err: error }, 'A request failed');
  return known ?? new UserError('INTERNAL_SERVER_ERROR', 'The server failed; the cause is in its log.');
}

export function formatGraphQLError(error: GraphQLError): GraphQLFormattedError {
  const formatted = error.toJSON();
  const cause = error.originalError;
  // Without a path, the error is about the query's text or variables, which the client sent itself.
  const aboutRequest = !error.path && (!cause || cause instanceof GraphQLError);
  if (aboutRequest) return { ...formatted, extensions: { code: error.extensions.code ?? 'BAD_USER_INPUT' } };
  const { message, code, field } = toPublicError(cause ?? error);
  return { ...formatted, message, extensions: { code, field } };
}

export function toGraphQLError(error: unknown): GraphQLError {
  if (error instanceof GraphQLError) return error;
  const { message, code } = toPublicError(error);
  return new GraphQLError(message, { extensions: { code } });
}

/** Answers with the error's status, and with the body that `bodyOf` makes of it. */
export function answerErrors(bodyOf: (error: UserError) => object): ErrorRequestHandler {
  return (thrown, _request, response, _next) => {
    if (response.destroyed) return;
    const error = toPublicError(thrown);
    // Breaking the connection is the only way left to say that a download is incomplete.
    if (response.headersSent) return void response.destroy();
    const status = STATUS_BY_CODE[error.code] ?? (error.code.endsWith('TOO_LARGE') ? 413 : 400);
    if (status === 401) response.set('WWW-Authenticate', 'Bearer');
    response.removeHeader('Content-Disposition');
    response.status(status).type('json').json(bodyOf(error));
  };
}
