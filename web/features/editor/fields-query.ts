import { graphql } from '@/lib/graphql';

export const FieldsQuery = graphql(`
  query AvailableFields($funnelId: ID!, $sourceIds: [ID!]!) {
    availableFields(funnelId: $funnelId, sourceIds: $sourceIds)
  }
`);
