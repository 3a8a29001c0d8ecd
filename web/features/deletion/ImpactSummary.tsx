import { Alert, Code, Stack, Table, Text } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { messages } from './messages';
import type { Impact } from './operations';

function Consequences({ impact: { detached, wouldDuplicate, lostReferences } }: { impact: Impact }) {
  const t = useMessages(messages);
  if (detached + wouldDuplicate + lostReferences.length === 0) return null;
  return (
    <Alert color="yellow" p="sm" icon={<IconAlertTriangle size={18} />}>
      <Stack gap={6}>
        {wouldDuplicate > 0 && <div>{t('wouldDuplicate', { count: wouldDuplicate })}</div>}
        {detached > 0 && <div>{t('detached', { count: detached })}</div>}
        {lostReferences.length > 0 && <div>{t('lostReferences')}</div>}
        {lostReferences.map(({ processor, reference }) => (
          <div key={`${processor.id} ${reference}`}>
            <b>{processor.name}</b> <Code>{`{{${reference}}}`}</Code>
          </div>
        ))}
      </Stack>
    </Alert>
  );
}

export function ImpactSummary({ impact }: { impact: Impact }) {
  const t = useMessages(messages);
  const format = useFormats();
  if (impact.total === 0) return <Text size="sm">{t('nothing')}</Text>;
  return (
    <Stack gap="sm">
      <Table withTableBorder>
        <Table.Thead bg="var(--app-surface)">
          <Table.Tr>
            <Table.Th>{t('processor')}</Table.Th>
            <Table.Th ta="right">{t('packets')}</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {impact.byProcessor.map(({ processor, count }) => (
            <Table.Tr key={processor.id}>
              <Table.Td>{processor.name}</Table.Td>
              <Table.Td ta="right">{format.count(count)}</Table.Td>
            </Table.Tr>
          ))}
          {impact.byProcessor.length > 1 && (
            <Table.Tr fw={650}>
              <Table.Td>{t('total')}</Table.Td>
              <Table.Td ta="right">{format.count(impact.total)}</Table.Td>
            </Table.Tr>
          )}
        </Table.Tbody>
      </Table>
      <Consequences impact={impact} />
    </Stack>
  );
}
