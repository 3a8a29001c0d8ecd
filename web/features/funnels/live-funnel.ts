import { useQuery } from '@apollo/client/react';
import { BudgetFragment, RunSummaryFragment } from '@/features/runs/fragments';
import { graphql, type FragmentOf } from '@/lib/graphql';
import { useLive, useRefetchOnReconnect } from '@/lib/live';

export const LiveFunnelFragment = graphql(
  `
    fragment LiveFunnel on Funnel {
      id
      name
      version
      schedule {
        cron
        timeZone
        budget {
          ...BudgetLimits
        }
      }
      nextTickAt
      autoRun {
        budget {
          ...BudgetLimits
        }
      }
      processors {
        id
        name
        kind
        config
        filter
        when
        maxPackets
        packetsPerSecond
        sources {
          id
        }
        counts {
          total
          created
          processed
          error
          filtered
        }
        waiting {
          source {
            id
          }
          count
        }
        staleCount
        isStale
      }
      activeRuns {
        ...RunSummary
      }
      latest: runs(first: 1) {
        totalCount
        nodes {
          ...RunSummary
        }
      }
    }
  `,
  [BudgetFragment, RunSummaryFragment],
);

const FunnelQuery = graphql(
  `
    query Funnel($id: ID!) {
      funnel(id: $id) {
        ...LiveFunnel
      }
    }
  `,
  [LiveFunnelFragment],
);

const FunnelUpdates = graphql(
  `
    subscription FunnelUpdates($id: ID!) {
      funnelUpdated(id: $id) {
        ...LiveFunnel
      }
    }
  `,
  [LiveFunnelFragment],
);

export type Funnel = FragmentOf<typeof LiveFunnelFragment>;
export type Processor = Funnel['processors'][number];

export function useLiveFunnel(id: string) {
  const { data, error, refetch } = useQuery(FunnelQuery, { variables: { id } });
  const funnel = data?.funnel;
  const reload = () => void refetch().catch(() => undefined);
  // It starts after the query has answered, so that an older answer never overwrites a newer message.
  useLive(FunnelUpdates, { key: funnel ? id : null, variables: () => ({ id }), onEnd: reload });
  useRefetchOnReconnect(error && refetch);
  return { funnel, error, reload };
}

export const activeRunOf = (funnel: Funnel, processorId: string) =>
  funnel.activeRuns.find((run) => run.steps.some((step) => step.processor.id === processorId));
