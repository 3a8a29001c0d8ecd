import 'graphiql/setup-workers/webpack';
import 'graphiql/style.css';
import './explorer.css';
import { useQuery } from '@apollo/client/react';
import { createTransport } from '@graphiql/toolkit';
import { useComputedColorScheme, VisuallyHidden } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { GraphiQL } from 'graphiql';
import { useState } from 'react';
import { messages } from '@/features/shell/messages';
import { openSocket } from '@/lib/apollo';
import { graphql } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { MissingState } from '@/ui/states';
import { exampleTabs } from './examples';

const ExampleIdsQuery = graphql(`
  query ExampleIds {
    funnels {
      id
      processors {
        id
        sources {
          id
        }
        counts {
          total
        }
      }
    }
  }
`);

export function ExplorerPage() {
  const title = useMessages(messages)('explorer');
  const scheme = useComputedColorScheme();
  const [transport] = useState(() =>
    createTransport({ url: '/graphql', subscriptionClient: openSocket(), enableIncrementalDelivery: false }),
  );
  const { data, error, refetch } = useQuery(ExampleIdsQuery, { fetchPolicy: 'no-cache' });
  useDocumentTitle(`${title} · DataPackets`);
  if (!data) return <MissingState error={error} onRetry={() => refetch()} />;
  return (
    <>
      <VisuallyHidden component="h1">{title}</VisuallyHidden>
      <GraphiQL
        transport={transport}
        forcedTheme={scheme}
        defaultTabs={exampleTabs(data.funnels)}
        defaultEditorToolsVisibility="variables"
      />
    </>
  );
}
