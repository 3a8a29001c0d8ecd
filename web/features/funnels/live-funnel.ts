import { useQuery } from '@apollo/client/react';
import { BudgetFragment, RunSummaryFragment } from '@/features/runs/fragments';
import { graphql, type FragmentOf } from '@/lib/graphql';
import { useLive, useRefetchOnReconnect } from '@/lib/live';

// An edit answers with settings alone. Counts and runs in a late answer would undo the subscription's newer ones.
export const FunnelSettingsFragment = graphql(
  `
    fragment FunnelSettings on Funnel {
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
    }
  `,
  [BudgetFragment],
);

export const ProcessorSettingsFragment = graphql(`
  fragment ProcessorSettings on Processor {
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
  }
`);

export const LiveFunnelFragment = graphql(
  `
    fragment LiveFunnel on Funnel {
      ...FunnelSettings
      processors {
        ...ProcessorSettings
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
  [FunnelSettingsFragment, ProcessorSettingsFragment, RunSummaryFragment],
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
export type SavedProcessor = FragmentOf<typeof ProcessorSettingsFragment>;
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
