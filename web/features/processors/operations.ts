import { LiveFunnelFragment, ProcessorSettingsFragment } from '@/features/funnels/live-funnel';
import { graphql } from '@/lib/graphql';
import { UserErrorFragment } from '@/lib/use-action';

// The new processor's panel opens at once, so this answer alone brings the whole funnel.
export const AddProcessor = graphql(
  `
    mutation AddProcessor($funnelId: ID!, $input: ProcessorInput!) {
      result: addProcessor(funnelId: $funnelId, input: $input) {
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
    }
  `,
  [LiveFunnelFragment, UserErrorFragment],
);

export const UpdateProcessor = graphql(
  `
    mutation UpdateProcessor($id: ID!, $changes: ProcessorChanges!, $version: Int!) {
      result: updateProcessor(id: $id, changes: $changes, version: $version) {
        processor {
          ...ProcessorSettings
          funnel {
            id
            version
          }
        }
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [ProcessorSettingsFragment, UserErrorFragment],
);
