import type { ApolloClient } from '@apollo/client';
import {
  insertCompletionText,
  pickedCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { graphql } from '@/lib/graphql';
import { FieldsQuery } from './fields-query';
import { expectationAt, quoted, type Expectation, type Mode } from './syntax';

const ValuesQuery = graphql(`
  query FrequentValues($funnelId: ID!, $sourceIds: [ID!]!, $reference: String!) {
    frequentValues(funnelId: $funnelId, sourceIds: $sourceIds, reference: $reference) {
      value
      count
    }
  }
`);

const OPERATORS = [
  '==',
  '!=',
  'CONTAINS',
  'IS NOT NULL',
  'IS NULL',
  '>',
  '>=',
  '<',
  '<=',
  'IN',
  'NOT IN',
  'EXACTLY',
] as const;
const CONJUNCTIONS = ['AND', 'OR'] as const;
type Keyword = (typeof OPERATORS | typeof CONJUNCTIONS)[number];

/** After an option of this type the next suggestions open by themselves. */
export const LEADS_ON = 'leads-on';

export interface CompletionScope {
  client: ApolloClient;
  mode: Mode;
  funnelId: string;
  sourceIds: string[];
  describe: (keyword: Keyword) => string;
}

/** Inserts `text`, which takes the place of a closing quote or braces that stand after the cursor. */
function replacing(closing: RegExp, text: string): Completion['apply'] {
  return (view, completion, from, to) => {
    const replaced = closing.exec(view.state.sliceDoc(to))?.[0].length ?? 0;
    view.dispatch({
      ...insertCompletionText(view.state, text, from, to + replaced),
      annotations: pickedCompletion.of(completion),
    });
  };
}

async function optionsFor(expected: Expectation, scope: CompletionScope): Promise<Completion[]> {
  const { client, mode, funnelId, sourceIds, describe } = scope;
  const variables = { funnelId, sourceIds };
  switch (expected.what) {
    case 'operator':
    case 'conjunction':
      return (expected.what === 'operator' ? OPERATORS : CONJUNCTIONS).map((keyword) => ({
        label: keyword,
        detail: describe(keyword),
        apply: keyword + (keyword.endsWith('IN') ? ' (' : ' '),
        type: keyword.endsWith('NULL') ? undefined : LEADS_ON,
      }));
    case 'value': {
      const { reference } = expected;
      const { data } = await client.query({
        query: ValuesQuery,
        variables: { ...variables, reference },
        fetchPolicy: 'no-cache',
      });
      return (data?.frequentValues ?? [])
        .filter(({ value }) => typeof value !== 'object')
        .map(({ value, count }) => {
          const label = typeof value === 'string' ? quoted(value) : String(value);
          return { label, detail: String(count), apply: replacing(/^"/, label) };
        });
    }
    default: {
      const { data } = await client.query({ query: FieldsQuery, variables, fetchPolicy: 'no-cache' });
      const [opening, ending] = [expected.what === 'field' ? '' : '{{', mode === 'filter' ? '}} ' : '}}'];
      return (data?.availableFields ?? []).map((field) => ({
        label: field,
        apply: replacing(mode === 'filter' ? /^[^{}"]*\}\} ?/ : /^[^{}"]*\}\}/, opening + field + ending),
        type: mode === 'filter' ? LEADS_ON : undefined,
      }));
    }
  }
}

export async function complete(context: CompletionContext, scope: CompletionScope): Promise<CompletionResult | null> {
  const expected = expectationAt(context.state.sliceDoc(0, context.pos), scope.mode);
  if (!expected) return null;
  // Unasked, AND would take the Enter that was meant to finish the filter.
  if (expected.what === 'conjunction' && !expected.typed && !context.explicit) return null;
  // Suggestions are a convenience: the preview below the editor reports a failing server.
  const options = await optionsFor(expected, scope).catch(() => []);
  return {
    from: context.pos - expected.typed.length,
    options: options.map((option, index) => ({ ...option, sortText: String(index).padStart(5, '0') })),
    validFor: expected.what === 'field' ? /^[^{}]*$/ : /^"?[\p{L}\p{N}_.]+$/u,
  };
}
