import { Anchor, Button, Group, Stack, Text, Title } from '@mantine/core';
import { IconChartBar } from '@tabler/icons-react';
import Link from 'next/link';
import { sumOf } from '@/features/runs/progress';
import { ResultsButton } from '@/features/runs/ResultsButton';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import classes from './funnels.module.css';
import type { Funnel, Processor } from './live-funnel';
import { messages } from './messages';

/** How many records survive each step. Tables that are only looked up in are no steps. */
export function FunnelChart({ funnel: { id, processors } }: { funnel: Funnel }) {
  const t = useMessages(messages);
  const formats = useFormats();
  const feeds = (source: Processor, consumer: Processor) => consumer.sources.some((one) => one.id === source.id);
  const linked = processors.filter((step) => step.sources.length > 0 || processors.some((other) => feeds(step, other)));
  const steps = linked.length > 0 ? linked : processors;
  const last = steps.at(-1);
  const widest = Math.max(1, ...steps.map(({ counts }) => counts.total));

  return (
    <Stack p="md" gap="sm">
      <div>
        <Title order={2} size="h6">
          {t('chart')}
        </Title>
        <Text size="xs" c="dimmed">
          {t('chartHint')}
        </Text>
      </div>
      <ol className={classes.chart} aria-label={t('chart')}>
        {steps.map((step) => {
          const { total } = step.counts;
          const offered = sumOf(
            processors.filter((source) => feeds(source, step)),
            ({ counts }) => counts.total,
          );
          return (
            <li key={step.id}>
              <Group gap="xs" wrap="nowrap" fz="sm">
                <Anchor
                  component={Link}
                  href={routes.data(step.id)}
                  prefetch={false}
                  inherit
                  c="inherit"
                  truncate
                  mr="auto"
                >
                  {step.name}
                </Anchor>
                {total > 0 && offered > 0 && (
                  <Text span size="xs" c="dimmed">
                    {total > offered ? `×${formats.rate(total / offered)}` : formats.percent(total / offered)}
                  </Text>
                )}
                <b>{formats.count(total)}</b>
              </Group>
              <div className={classes.track}>
                <div className={classes.bar} style={{ width: `${(100 * total) / widest}%`, minWidth: total && 3 }} />
              </div>
            </li>
          );
        })}
      </ol>
      {last && last.sources.length > 0 && last.counts.total > 0 && (
        <ResultsButton processorId={last.id} variant="light" />
      )}
      <Button component={Link} href={routes.yield(id)} variant="default" leftSection={<IconChartBar size={16} />}>
        {t('yield')}
      </Button>
    </Stack>
  );
}
