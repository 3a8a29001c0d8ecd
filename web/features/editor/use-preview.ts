import { skipToken, useQuery } from '@apollo/client/react';
import { useDebouncedValue } from '@mantine/hooks';
import { PacketLinkFragment } from '@/features/packets/PacketLink';
import { graphql, type ResultOf } from '@/lib/graphql';
import { ProblemFragment } from './problem-text';
import { referencesIn, type Mode } from './syntax';

const TYPING_PAUSE_MILLISECONDS = 300;
const SAMPLE_COLUMNS = 3;

const FilterPreviewQuery = graphql(
  `
    query FilterPreview($funnelId: ID!, $sourceIds: [ID!]!, $text: String!, $references: [String!]!) {
      previewFilter(funnelId: $funnelId, sourceIds: $sourceIds, expression: $text) {
        problems {
          ...EditorProblem
        }
        hints {
          ...EditorProblem
        }
        total
        passing
        sampled
        passingSamples {
          ...PacketLink
          values(references: $references)
        }
        failingSamples {
          ...PacketLink
          values(references: $references)
        }
      }
    }
  `,
  [ProblemFragment, PacketLinkFragment],
);

const TemplatePreviewQuery = graphql(
  `
    query TemplatePreview($funnelId: ID!, $sourceIds: [ID!]!, $text: String!) {
      previewTemplate(funnelId: $funnelId, sourceIds: $sourceIds, template: $text) {
        problems {
          ...EditorProblem
        }
        hints {
          ...EditorProblem
        }
        packet {
          id
        }
        result
      }
    }
  `,
  [ProblemFragment],
);

export type FilterPreview = ResultOf<typeof FilterPreviewQuery>['previewFilter'];
export type TemplatePreview = ResultOf<typeof TemplatePreviewQuery>['previewTemplate'];

/** The server's verdict on the text. While a newer one is on its way, the last stays, with `current` false. */
export function usePreview(mode: Mode, value: string, scope: { funnelId: string; sourceIds: string[] }) {
  const [text] = useDebouncedValue(value, TYPING_PAUSE_MILLISECONDS);
  const references = referencesIn(text).slice(0, SAMPLE_COLUMNS);
  const wanted = mode === 'filter' ? text.trim() !== '' : text.includes('{{');
  const filter = useQuery(
    FilterPreviewQuery,
    wanted && mode === 'filter' ? { variables: { ...scope, text, references }, fetchPolicy: 'no-cache' } : skipToken,
  );
  const template = useQuery(
    TemplatePreviewQuery,
    wanted && mode === 'template' ? { variables: { ...scope, text }, fetchPolicy: 'no-cache' } : skipToken,
  );
  if (!wanted) return { references, current: true };
  return {
    references,
    filter: (filter.data ?? filter.previousData)?.previewFilter,
    template: (template.data ?? template.previousData)?.previewTemplate,
    failure: filter.error ?? template.error,
    current: text === value && Boolean(filter.data ?? template.data),
  };
}
