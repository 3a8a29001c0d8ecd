import type { ApolloClient } from '@apollo/client';
import { graphql, type FragmentOf, type VariablesOf } from '@/lib/graphql';
import { UserErrorFragment } from '@/lib/use-action';

export const ImpactFragment = graphql(`
  fragment Impact on DeletionImpact {
    total
    detached
    wouldDuplicate
    confirmation
    byProcessor {
      processor {
        id
        name
      }
      count
    }
    lostReferences {
      processor {
        id
        name
      }
      reference
    }
  }
`);

export type Impact = FragmentOf<typeof ImpactFragment>;

const PacketsImpact = graphql(
  `
    query PacketsImpact($input: DeletionInput!) {
      impact: deletionImpact(input: $input) {
        ...Impact
      }
    }
  `,
  [ImpactFragment],
);
const ResultsImpact = graphql(
  `
    query ResultsImpact($id: ID!) {
      impact: clearResultsImpact(funnelId: $id) {
        ...Impact
      }
    }
  `,
  [ImpactFragment],
);
const ProcessorImpact = graphql(
  `
    query ProcessorImpact($id: ID!) {
      impact: processorRemovalImpact(id: $id) {
        ...Impact
      }
    }
  `,
  [ImpactFragment],
);
const FunnelImpact = graphql(
  `
    query FunnelImpact($id: ID!) {
      impact: funnelRemovalImpact(id: $id) {
        ...Impact
      }
    }
  `,
  [ImpactFragment],
);
const StaleImpact = graphql(
  `
    query StaleImpact($id: ID!) {
      impact: redoStaleImpact(processorId: $id) {
        ...Impact
      }
    }
  `,
  [ImpactFragment],
);

const DeletePackets = graphql(
  `
    mutation DeletePackets($input: DeletionInput!, $confirmation: String!) {
      result: deletePackets(input: $input, confirmation: $confirmation) {
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);
const ClearResults = graphql(
  `
    mutation ClearResults($id: ID!, $confirmation: String!) {
      result: clearResults(funnelId: $id, confirmation: $confirmation) {
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);
const DeleteProcessor = graphql(
  `
    mutation DeleteProcessor($id: ID!, $confirmation: String!) {
      result: deleteProcessor(id: $id, confirmation: $confirmation) {
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);
const DeleteFunnel = graphql(
  `
    mutation DeleteFunnel($id: ID!, $confirmation: String!) {
      result: deleteFunnel(id: $id, confirmation: $confirmation) {
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);
const RedoStale = graphql(
  `
    mutation RedoStale($id: ID!, $confirmation: String!, $budget: BudgetInput) {
      result: redoStale(processorId: $id, confirmation: $confirmation, budget: $budget) {
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);

type DeletionInput = VariablesOf<typeof PacketsImpact>['input'];
type Budget = VariablesOf<typeof RedoStale>['budget'];

export type DeletionTarget =
  | { type: 'clearResults'; funnelId: string }
  | { type: 'processor' | 'funnel'; id: string; name: string }
  | { type: 'redoStale'; processorId: string; name: string }
  /** Without `chosen`, the whole processor is cleared. */
  | {
      type: 'packets';
      processorId: string;
      name: string;
      isInput: boolean;
      chosen?: Pick<DeletionInput, 'packetIds' | 'where'>;
    };

/** What the dialog lets the user decide about packets. */
export interface Choices {
  mode: DeletionInput['mode'];
  alsoDownstream: boolean;
  purgeCache: boolean;
}

const OF_ONE_ID = {
  clearResults: { query: ResultsImpact, mutation: ClearResults },
  processor: { query: ProcessorImpact, mutation: DeleteProcessor },
  funnel: { query: FunnelImpact, mutation: DeleteFunnel },
};

/** How to preview the deletion, and how to carry it out. */
export function operationsFor(client: ApolloClient, target: DeletionTarget, choices: Choices) {
  const fetchPolicy = 'no-cache';
  if (target.type === 'packets') {
    const { mode, alsoDownstream, purgeCache } = choices;
    const scope = mode === 'ALL_OF_PROCESSOR' ? { alsoDownstream } : target.chosen;
    const input = { processorId: target.processorId, mode, purgeCache, ...scope };
    return {
      preview: () => client.query({ query: PacketsImpact, variables: { input }, fetchPolicy }),
      confirm: (confirmation: string) => client.mutate({ mutation: DeletePackets, variables: { input, confirmation } }),
    };
  }
  if (target.type === 'redoStale') {
    const id = target.processorId;
    return {
      preview: () => client.query({ query: StaleImpact, variables: { id }, fetchPolicy }),
      confirm: (confirmation: string, budget: Budget) =>
        client.mutate({ mutation: RedoStale, variables: { id, confirmation, budget } }),
    };
  }
  const id = target.type === 'clearResults' ? target.funnelId : target.id;
  const { query, mutation } = OF_ONE_ID[target.type];
  return {
    preview: () => client.query({ query, variables: { id }, fetchPolicy }),
    confirm: (confirmation: string) => client.mutate({ mutation, variables: { id, confirmation } }),
  };
}
