import { graphql, type FragmentOf, type ResultOf } from '@/lib/graphql';

const RowFragment = graphql(`
  fragment YieldFigures on YieldRow {
    origin
    packet {
      id
      processor {
        id
      }
    }
    reached
    calls
    cost
    leads
    costPerLead
  }
`);

export const YieldQuery = graphql(
  `
    query Yield($funnelId: ID!, $by: String, $first: Int!) {
      yieldReport(funnelId: $funnelId, by: $by, first: $first) {
        processors {
          id
          name
        }
        rows {
          ...YieldFigures
        }
        total {
          ...YieldFigures
        }
        originCount
      }
    }
  `,
  [RowFragment],
);

export const YieldFunnelQuery = graphql(`
  query YieldFunnel($id: ID!) {
    funnel(id: $id) {
      id
      name
      processors {
        id
        name
        columns {
          name
        }
      }
    }
  }
`);

export type YieldRow = FragmentOf<typeof RowFragment>;
export type YieldReport = ResultOf<typeof YieldQuery>['yieldReport'];
