import { useQuery } from '@apollo/client/react';
import { Button, Group, Text } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { IconHistory } from '@tabler/icons-react';
import Link from 'next/link';
import { useState } from 'react';
import type { Funnel } from '@/features/funnels/live-funnel';
import { useFormats } from '@/lib/formats';
import { graphql, type ResultOf } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { EmptyState, ErrorState, LoadingState } from '@/ui/states';
import { RunSummaryFragment } from './fragments';
import { messages } from './messages';
import { foundNothingNew, secondsBetween, sumOf } from './progress';
import classes from './runs.module.css';
import { RunStatusBadge } from './RunStatus';

const HistoryQuery = graphql(
  `
    query RunHistory($id: ID!, $after: String) {
      funnel(id: $id) {
        id
        runs(first: 20, after: $after) {
          nodes {
            ...RunSummary
            spending {
              cost
            }
          }
          pageInfo {
            hasNextPage
            endCursor
          }
        }
      }
    }
  `,
  [RunSummaryFragment],
);

type PastRun = NonNullable<ResultOf<typeof HistoryQuery>['funnel']>['runs']['nodes'][number];

function Entry({ run }: { run: PastRun }) {
  const t = useMessages(messages);
  const formats = useFormats();
  const errors = sumOf(run.steps, (step) => step.error);
  const idle = foundNothingNew(run);
  const facts = [
    idle ? t('nothingNew') : t('made', { count: sumOf(run.steps, (step) => step.created) }),
    errors > 0 && t('errors', { count: errors }),
    !idle && run.finishedAt && formats.duration(secondsBetween(run.createdAt, run.finishedAt, 0)),
    run.spending.cost > 0 && `${t('cost')}: ${formats.cost(run.spending.cost)}`,
  ];
  return (
    <Link href={routes.run(run.id)} className={classes.entry}>
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" fw={600}>
          {t('runNumber', { id: run.id })}
        </Text>
        <RunStatusBadge status={run.status} />
      </Group>
      <Text size="xs">{facts.filter(Boolean).join(' · ')}</Text>
      <Text size="xs" c="dimmed">
        {formats.moment(run.createdAt)} · {t(run.trigger)}
      </Text>
    </Link>
  );
}

export function RunHistory({ funnel, after }: { funnel: Funnel; after?: string | null }) {
  const t = useMessages(messages);
  const [showOlder, setShowOlder] = useState(false);
  const { data, error, refetch } = useQuery(HistoryQuery, {
    variables: { id: funnel.id, after },
    fetchPolicy: 'no-cache',
  });
  const [newest] = funnel.latest.nodes;
  useDidUpdate(() => void refetch().catch(() => undefined), [newest?.id, newest?.finishedAt, funnel.activeRuns.length]);

  const runs = data?.funnel?.runs;
  if (error) return <ErrorState error={error} onRetry={() => refetch()} />;
  if (!runs) return <LoadingState />;
  if (runs.nodes.length === 0) return <EmptyState icon={<IconHistory />} title={t('noRuns')} hint={t('noRunsHint')} />;
  return (
    <>
      {runs.nodes.map((run) => (
        <Entry key={run.id} run={{ ...run, ...funnel.activeRuns.find(({ id }) => id === run.id) }} />
      ))}
      {showOlder && <RunHistory funnel={funnel} after={runs.pageInfo.endCursor} />}
      {!showOlder && runs.pageInfo.hasNextPage && (
        <Button variant="subtle" fullWidth radius={0} onClick={() => setShowOlder(true)}>
          {t('olderRuns')}
        </Button>
      )}
    </>
  );
}
