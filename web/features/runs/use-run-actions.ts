import { useApolloClient } from '@apollo/client/react';
import { graphql, type VariablesOf } from '@/lib/graphql';
import { useAction, UserErrorFragment } from '@/lib/use-action';
import { useNotifyError } from '@/ui/error-text';

// The subscriptions bring the run's state; an answer that carried it too could arrive later and undo a newer one.
const RunAnswer = graphql(
  `
    fragment RunAnswer on RunPayload {
      run {
        id
      }
      userErrors {
        ...Refusal
      }
    }
  `,
  [UserErrorFragment],
);

const RunFunnel = graphql(
  `
    mutation RunFunnel($id: ID!, $maxPackets: Int, $searchAgain: Boolean, $fresh: Boolean, $budget: BudgetInput) {
      result: runFunnel(id: $id, maxPackets: $maxPackets, searchAgain: $searchAgain, fresh: $fresh, budget: $budget) {
        ...RunAnswer
      }
    }
  `,
  [RunAnswer],
);

const RunProcessor = graphql(
  `
    mutation RunProcessor($id: ID!, $maxPackets: Int, $searchAgain: Boolean, $fresh: Boolean, $budget: BudgetInput) {
      result: runProcessor(
        id: $id
        maxPackets: $maxPackets
        searchAgain: $searchAgain
        fresh: $fresh
        budget: $budget
      ) {
        ...RunAnswer
      }
    }
  `,
  [RunAnswer],
);

const CancelRun = graphql(
  `
    mutation CancelRun($id: ID!) {
      result: cancelRun(id: $id) {
        ...RunAnswer
      }
    }
  `,
  [RunAnswer],
);

const ResumeRun = graphql(
  `
    mutation ResumeRun($id: ID!, $budget: BudgetInput) {
      result: resumeRun(id: $id, budget: $budget) {
        ...RunAnswer
      }
    }
  `,
  [RunAnswer],
);

const RetryErrors = graphql(
  `
    mutation RetryErrors($id: ID!) {
      result: retryErrors(processorId: $id) {
        ...RunAnswer
      }
    }
  `,
  [RunAnswer],
);

export type RunOptions = Omit<VariablesOf<typeof RunFunnel>, 'id'>;

/** The whole funnel, or one processor of it. */
export interface RunTarget {
  funnelId: string;
  processorId?: string;
}

export function useRunActions() {
  const client = useApolloClient();
  const { send, busy } = useAction(useNotifyError());
  return {
    busy,
    start: ({ funnelId, processorId }: RunTarget, options: RunOptions = {}) =>
      send(
        client.mutate({
          mutation: processorId ? RunProcessor : RunFunnel,
          variables: { id: processorId ?? funnelId, ...options },
        }),
      ),
    cancel: (id: string) => send(client.mutate({ mutation: CancelRun, variables: { id } })),
    resume: (id: string, budget: RunOptions['budget']) =>
      send(client.mutate({ mutation: ResumeRun, variables: { id, budget } })),
    retryErrors: (id: string) => send(client.mutate({ mutation: RetryErrors, variables: { id } })),
  };
}
