import { Anchor, Group, Paper, Progress, Table, Text } from '@mantine/core';
import Link from 'next/link';
import { KindIcon } from '@/features/processors/KindIcon';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { statusColors } from '@/ui/StatusBadge';
import type { Run, Step } from './live-run';
import { messages } from './messages';
import { doneBy, isWorking, secondsBetween, sharesDone } from './progress';
import classes from './runs.module.css';

const COLUMNS = [
  'processor',
  'progress',
  'processed',
  'filtered',
  'errorColumn',
  'created',
  'rate',
  'timeLeft',
  'calls',
  'tokens',
  'cost',
] as const;
const NONE = '—';

function StepProgress({ step, share, working }: { step: Step; share: number; working: boolean }) {
  const t = useMessages(messages);
  const done = doneBy(step);
  const total = done + step.remaining;
  const parts = [
    ['PROCESSED', step.processed],
    ['FILTERED', step.filtered],
    ['ERROR', step.error],
  ] as const;
  return (
    <>
      <Progress.Root size="md" miw={80} aria-hidden>
        {parts.map(([status, count]) => (
          <Progress.Section
            key={status}
            value={done && (100 * share * count) / done}
            color={`${statusColors[status]}.6`}
            animated={working}
          />
        ))}
      </Progress.Root>
      <Text size="xs" c="dimmed" mt={2}>
        {t(!working || step.remaining > 0 ? 'doneOf' : done === 0 ? 'stepWaiting' : 'doneSoFar', { done, total })}
      </Text>
    </>
  );
}

function StepRow({ run, step, share, now }: { run: Run; step: Step; share: number; now: number }) {
  const formats = useFormats();
  const { processor, spending } = step;
  const working = isWorking(run) && !step.finishedAt;
  const seconds = step.startedAt ? secondsBetween(step.startedAt, step.finishedAt ?? run.finishedAt, now) : 0;
  const rate = seconds > 0 && (step.finishedAt || run.status !== 'PAUSED') ? doneBy(step) / seconds : 0;
  const tokens = spending.tokensIn + spending.tokensOut;
  return (
    <Table.Tr>
      <Table.Td>
        <Group gap="xs" wrap="nowrap">
          <KindIcon kind={processor.kind} />
          <Anchor
            component={Link}
            href={routes.data(processor.id, { run: run.id })}
            size="sm"
            fw={600}
            truncate
            maw={200}
          >
            {processor.name}
          </Anchor>
        </Group>
      </Table.Td>
      <Table.Td w="20%">
        <StepProgress step={step} share={share} working={working} />
      </Table.Td>
      <Table.Td>{formats.count(step.processed)}</Table.Td>
      <Table.Td>{formats.count(step.filtered)}</Table.Td>
      <Table.Td c={step.error ? 'var(--mantine-color-error)' : undefined}>{formats.count(step.error)}</Table.Td>
      <Table.Td>{formats.count(step.created)}</Table.Td>
      <Table.Td>{rate ? formats.rate(rate) : NONE}</Table.Td>
      <Table.Td>
        {working && share > 0 && share < 1 ? formats.duration(Math.ceil((seconds * (1 - share)) / share)) : NONE}
      </Table.Td>
      <Table.Td>{spending.calls ? formats.count(spending.calls) : NONE}</Table.Td>
      <Table.Td>{tokens ? formats.count(tokens) : NONE}</Table.Td>
      <Table.Td>{spending.calls ? formats.cost(spending.cost) : NONE}</Table.Td>
    </Table.Tr>
  );
}

export function StepTable({ run, now }: { run: Run; now: number }) {
  const t = useMessages(messages);
  const shares = sharesDone(run);
  return (
    <Paper withBorder className={classes.frame}>
      <Table className={`${classes.figures} ${classes.steps}`}>
        <Table.Thead>
          <Table.Tr>
            {COLUMNS.map((column) => (
              <Table.Th key={column}>{t(column)}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {run.steps.map((step) => (
            <StepRow key={step.id} run={run} step={step} share={shares.get(step.processor.id) ?? 0} now={now} />
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
