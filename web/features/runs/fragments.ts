import { graphql, type FragmentOf } from '@/lib/graphql';

export const BudgetFragment = graphql(`
  fragment BudgetLimits on Budget {
    calls
    tokens
    cost
  }
`);

export const RunSummaryFragment = graphql(
  `
    fragment RunSummary on Run {
      id
      status
      trigger
      createdAt
      finishedAt
      stopCode
      stopReason
      budget {
        ...BudgetLimits
      }
      steps {
        id
        processor {
          id
          name
          sources {
            id
          }
        }
        processed
        filtered
        error
        created
        remaining
        startedAt
        finishedAt
      }
    }
  `,
  [BudgetFragment],
);

export type RunSummary = FragmentOf<typeof RunSummaryFragment>;
export type StepSummary = RunSummary['steps'][number];
