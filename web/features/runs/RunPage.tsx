import { Container, Paper, Stack, Text } from '@mantine/core';
import { useSearchParams } from 'next/navigation';
import { useNow } from 'use-intl';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { useViewer } from '@/lib/viewer';
import { PageHeader } from '@/ui/PageHeader';
import { MissingState } from '@/ui/states';
import { ActiveRunButtons } from './ActiveRunButtons';
import { ErrorGroups } from './ErrorGroups';
import { useLiveRun, type Run } from './live-run';
import { messages } from './messages';
import { secondsBetween } from './progress';
import { ResultsButton } from './ResultsButton';
import classes from './runs.module.css';
import { RunStatusBadge, StopNotice } from './RunStatus';
import { StepTable } from './StepTable';

function Figure({ label, value, notes = [] }: { label: string; value: string; notes?: (string | false)[] }) {
  return (
    <Paper withBorder p="sm" role="group" aria-label={label}>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text fw={650}>{value}</Text>
      <Text size="xs" c="dimmed">
        {notes.filter(Boolean).join(' · ')}
      </Text>
    </Paper>
  );
}

function RunView({ run }: { run: Run }) {
  const t = useMessages(messages);
  const formats = useFormats();
  const { canEdit } = useViewer();
  const paused = run.status === 'PAUSED';
  const now = useNow({ updateInterval: run.finishedAt ? undefined : 1000 }).getTime();
  const { spending, budget, funnel } = run;
  const lastStep = run.steps.at(-1);
  const outOf = (limit?: number | null, show = formats.count) => limit != null && t('ofBudget', { limit: show(limit) });

  return (
    <Container size={1400} py="md">
      <Stack>
        <PageHeader
          title={t('runNumber', { id: run.id })}
          within={funnel}
          badge={<RunStatusBadge status={run.status} size="lg" />}
        >
          {canEdit && !run.finishedAt && <ActiveRunButtons run={run} />}
          {run.finishedAt && lastStep && <ResultsButton processorId={lastStep.processor.id} />}
        </PageHeader>
        <StopNotice run={run} />
        <div className={classes.summary}>
          <Figure label={t('started')} value={formats.moment(run.createdAt)} notes={[t(run.trigger)]} />
          <Figure
            label={t('duration')}
            value={paused ? '—' : formats.duration(secondsBetween(run.createdAt, run.finishedAt, now))}
            notes={[paused && t('PAUSED')]}
          />
          <Figure
            label={t('calls')}
            value={formats.count(spending.calls)}
            notes={[outOf(budget?.calls), spending.cachedCalls > 0 && t('cached', { count: spending.cachedCalls })]}
          />
          <Figure
            label={t('tokens')}
            value={formats.count(spending.tokensIn + spending.tokensOut)}
            notes={[outOf(budget?.tokens)]}
          />
          <Figure label={t('cost')} value={formats.cost(spending.cost)} notes={[outOf(budget?.cost, formats.cost)]} />
        </div>
        <StepTable run={run} now={now} />
        <ErrorGroups run={run} />
      </Stack>
    </Container>
  );
}

export function RunPage() {
  const { run, error, refetch } = useLiveRun(useSearchParams().get('id') ?? '0');
  return run ? (
    <RunView key={run.id} run={run} />
  ) : (
    <MissingState found={run} error={error} onRetry={() => refetch()} />
  );
}
