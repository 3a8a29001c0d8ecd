import { useQuery } from '@apollo/client/react';
import { graphql, type FragmentOf } from '@/lib/graphql';
import { useLive, useRefetchOnReconnect } from '@/lib/live';
import { RunSummaryFragment } from './fragments';

const RunDetailsFragment = graphql(
  `
    fragment RunDetails on Run {
      ...RunSummary
      funnel {
        id
        name
      }
      spending {
        calls
        cachedCalls
        tokensIn
        tokensOut
        cost
      }
      steps {
        id
        processor {
          id
          kind
        }
        spending {
          calls
          tokensIn
          tokensOut
          cost
        }
        errorGroups {
          cause
          count
          source {
            id
          }
        }
      }
    }
  `,
  [RunSummaryFragment],
);

const RunQuery = graphql(
  `
    query Run($id: ID!) {
      run(id: $id) {
        ...RunDetails
      }
    }
  `,
  [RunDetailsFragment],
);

const RunUpdates = graphql(
  `
    subscription RunUpdates($id: ID!) {
      runUpdated(id: $id) {
        ...RunDetails
      }
    }
  `,
  [RunDetailsFragment],
);

type RunDetails = FragmentOf<typeof RunDetailsFragment>;
export type Step = RunDetails['steps'][number];
// Two selections of `steps` give an intersection of arrays, whose methods would see only the first.
export type Run = Omit<RunDetails, 'steps'> & { steps: Step[] };

export function useLiveRun(id: string) {
  const { data, error, refetch } = useQuery(RunQuery, { variables: { id } });
  useLive(RunUpdates, { key: data?.run ? id : null, variables: () => ({ id }) });
  useRefetchOnReconnect(error && refetch);
  return { run: data?.run as Run | null | undefined, error, refetch };
}
