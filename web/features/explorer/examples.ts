const LINEAGE = `# Where did these packets come from,
# and what became of them?
query Lineage($processorId: ID!) {
  processor(id: $processorId) {
    name
    packets(first: 3) {
      nodes {
        id
        status
        payload
        ancestors {
          processor { name }
          payload
        }
        outcomes {
          processor { name }
          status
          reason
        }
      }
    }
  }
}
`;

const SUBSCRIPTION = `# Start this, then run the funnel in another tab.
subscription LiveCounts($funnelId: ID!) {
  funnelUpdated(id: $funnelId) {
    name
    processors {
      name
      counts { created processed filtered error }
    }
  }
}
`;

const DELETION_PREVIEW = `# This deletes nothing.
# deletePackets takes the same input and the confirmation.
query DeletionPreview($processorId: ID!) {
  deletionImpact(
    input: {
      processorId: $processorId
      mode: ALL_OF_PROCESSOR
      alsoDownstream: true
    }
  ) {
    total
    byProcessor {
      processor { name }
      count
    }
    confirmation
  }
}
`;

interface ExampleFunnel {
  id: string;
  processors: { id: string; sources: unknown[]; counts: { total: number } }[];
}

/** GraphiQL's first tabs, with the ids of a funnel that has results, if there is one. */
export function exampleTabs(funnels: ExampleFunnel[]) {
  const filled = ({ processors }: ExampleFunnel) =>
    processors.findLast(({ sources, counts }) => sources.length > 0 && counts.total > 0);
  const funnel = funnels.find(filled) ?? funnels[0];
  const processorId = (funnel && (filled(funnel) ?? funnel.processors.at(-1)))?.id ?? '1';
  const tab = (query: string, variables: object) => ({ query, variables: JSON.stringify(variables, null, 2) });
  return [
    tab(LINEAGE, { processorId }),
    tab(SUBSCRIPTION, { funnelId: funnel?.id ?? '1' }),
    tab(DELETION_PREVIEW, { processorId }),
  ];
}
