import { useQuery } from '@apollo/client/react';
import { graphql, type FragmentOf } from '@/lib/graphql';
import { useLive, useRefetchOnReconnect } from '@/lib/live';
import { RunSummaryFragment, type RunSummary } from './fragments';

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

export type Run = FragmentOf<typeof RunDetailsFragment>;
export type Step = RunSummary['steps'][number] & Run['steps'][number];

export function useLiveRun(id: string) {
  const { data, error, refetch } = useQuery(RunQuery, { variables: { id } });
  useLive(RunUpdates, { key: data?.run ? id : null, variables: () => ({ id }) });
  useRefetchOnReconnect(error && refetch);
  return { run: data?.run, error, refetch };
}
