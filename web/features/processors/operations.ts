import { graphql } from '@/lib/graphql';
import { UserErrorFragment } from '@/lib/use-action';
import { LiveFunnelFragment } from '@/features/funnels/live-funnel';

const ProcessorAnswer = graphql(
  `
    fragment ProcessorAnswer on ProcessorPayload {
      processor {
        id
        funnel {
          ...LiveFunnel
        }
      }
      userErrors {
        ...Refusal
      }
    }
  `,
  [LiveFunnelFragment, UserErrorFragment],
);

export const AddProcessor = graphql(
  `
    mutation AddProcessor($funnelId: ID!, $input: ProcessorInput!) {
      result: addProcessor(funnelId: $funnelId, input: $input) {
        ...ProcessorAnswer
      }
    }
  `,
  [ProcessorAnswer],
);

export const UpdateProcessor = graphql(
  `
    mutation UpdateProcessor($id: ID!, $changes: ProcessorChanges!, $version: Int!) {
      result: updateProcessor(id: $id, changes: $changes, version: $version) {
        ...ProcessorAnswer
      }
    }
  `,
  [ProcessorAnswer],
);
