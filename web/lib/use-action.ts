import { useState } from 'react';
import type { UserError } from './errors';
import { graphql } from './graphql';

export const UserErrorFragment = graphql(`
  fragment Refusal on UserError {
    code
    message
    field
  }
`);

type Answer<Payload> = Promise<{ data?: { result: Payload } }>;

/**
 * Sends mutations whose payload is aliased `result`. `send` gives the payload if it was accepted; refusals and
 * failed requests alike end up in `errors`.
 */
export function useAction(onError?: (error: UserError) => void) {
  const [busy, setBusy] = useState(false);
  const [errors, setErrors] = useState<readonly UserError[]>([]);

  async function send<Payload extends { userErrors: readonly UserError[] }>(answer: Answer<Payload>) {
    setBusy(true);
    const { payload, found } = await answer.then(
      ({ data }) => ({ payload: data?.result, found: data?.result.userErrors ?? [] }),
      (failure: UserError) => ({ payload: undefined, found: [failure] }),
    );
    setBusy(false);
    setErrors(found);
    if (found[0]) onError?.(found[0]);
    return found.length === 0 ? payload : undefined;
  }

  return { send, busy, errors, clearErrors: () => setErrors([]) };
}
