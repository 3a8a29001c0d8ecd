import { CombinedGraphQLErrors, ServerError } from '@apollo/client';

export interface UserError {
  code: string;
  message: string;
  field?: readonly string[] | null;
}

/** The server's code for a failed request or a refusal; NETWORK when it did not answer. */
export function errorCode(error: unknown): string | undefined {
  if (CombinedGraphQLErrors.is(error)) return error.errors[0]?.extensions?.code as string | undefined;
  if (ServerError.is(error)) return error.statusCode === 401 ? 'UNAUTHENTICATED' : undefined;
  if (error instanceof TypeError) return 'NETWORK';
  return (error as Partial<UserError> | null)?.code;
}
