import { graphql } from '@/lib/graphql';
import { UserErrorFragment } from '@/lib/use-action';
import { FunnelSettingsFragment } from './live-funnel';

const FunnelAnswer = graphql(
  `
    fragment FunnelAnswer on FunnelPayload {
      funnel {
        ...FunnelSettings
        processors {
          id
        }
      }
      userErrors {
        ...Refusal
      }
    }
  `,
  [FunnelSettingsFragment, UserErrorFragment],
);

export const CreateFunnel = graphql(
  `
    mutation CreateFunnel($name: String!, $definition: JSON, $example: String) {
      result: createFunnel(name: $name, definition: $definition, example: $example) {
        ...FunnelAnswer
      }
    }
  `,
  [FunnelAnswer],
);

export const CopyFunnel = graphql(
  `
    mutation CopyFunnel($id: ID!, $name: String!) {
      result: copyFunnel(id: $id, name: $name) {
        ...FunnelAnswer
      }
    }
  `,
  [FunnelAnswer],
);

export const UpdateFunnel = graphql(
  `
    mutation UpdateFunnel($id: ID!, $changes: FunnelChanges!, $version: Int!) {
      result: updateFunnel(id: $id, changes: $changes, version: $version) {
        ...FunnelAnswer
      }
    }
  `,
  [FunnelAnswer],
);
