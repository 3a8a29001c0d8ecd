import { useQuery } from '@apollo/client/react';
import { Paper, Stack, Table, Text } from '@mantine/core';
import { useFormats } from '@/lib/formats';
import { graphql, type VariablesOf } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { ErrorState, LoadingState } from '@/ui/states';
import { messages } from './messages';
import { sumOf } from './progress';
import classes from './runs.module.css';

const EstimateQuery = graphql(`
  query Estimate($funnelId: ID!, $processorId: ID, $maxPackets: Int, $searchAgain: Boolean) {
    estimate(funnelId: $funnelId, processorId: $processorId, maxPackets: $maxPackets, searchAgain: $searchAgain) {
      processor {
        id
        name
      }
      waiting
      passing
      inputs
      calls
      tokens
      cost
    }
  }
`);

const SPENDING = ['calls', 'tokens', 'cost'] as const;
const COLUMNS = ['waiting', 'passing', 'inputs', ...SPENDING] as const;
type Column = (typeof COLUMNS)[number];

export function Estimate(variables: VariablesOf<typeof EstimateQuery>) {
  const t = useMessages(messages);
  const formats = useFormats();
  const { data, previousData, error, loading, refetch } = useQuery(EstimateQuery, {
    variables,
    fetchPolicy: 'no-cache',
  });
  const steps = (data ?? previousData)?.estimate;
  if (error) return <ErrorState error={error} onRetry={() => refetch()} />;
  if (!steps) return <LoadingState />;

  const totalOf = (column: Column) =>
    steps.some((step) => step[column] === null) ? null : sumOf(steps, (step) => step[column] ?? 0);
  const cell = (column: Column, value: number | null) => (
    <Table.Td key={column} c={value ? undefined : 'dimmed'}>
      {value === null ? t('unknown') : formats[column === 'cost' ? 'cost' : 'count'](value)}
    </Table.Td>
  );

  return (
    <Stack gap={6}>
      <Paper withBorder className={classes.frame}>
        <Table className={classes.figures} aria-busy={loading}>
          <Table.Thead>
            <Table.Tr>
              {(['processor', ...COLUMNS] as const).map((column) => (
                <Table.Th key={column}>{t(column)}</Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {steps.map((step) => (
              <Table.Tr key={step.processor.id}>
                <Table.Td>{step.processor.name}</Table.Td>
                {COLUMNS.map((column) => cell(column, step[column]))}
              </Table.Tr>
            ))}
            <Table.Tr fw={650}>
              <Table.Td colSpan={1 + COLUMNS.length - SPENDING.length}>{t('total')}</Table.Td>
              {SPENDING.map((column) => cell(column, totalOf(column)))}
            </Table.Tr>
          </Table.Tbody>
        </Table>
      </Paper>
      <Text size="xs" c="dimmed">
        {t('estimateHint')}
      </Text>
    </Stack>
  );
}
