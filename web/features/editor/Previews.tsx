import { Anchor, Group, Progress, Stack, Table, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { labelOf, summaryOf } from '@/features/packets/values';
import { useMessages } from '@/lib/i18n';
import classes from './editor.module.css';
import { messages } from './messages';
import type { FilterPreview, TemplatePreview } from './use-preview';

interface SamplesProps {
  title: string;
  references: string[];
  packets: FilterPreview['passingSamples'];
}

/** Each sample's first own values, to know it by, and then the values that the filter reads. */
function Samples({ title, references, packets }: SamplesProps) {
  if (packets.length === 0) return null;
  return (
    <Table fz="xs" layout="fixed" verticalSpacing={3} withTableBorder className={classes.samples}>
      <Table.Thead>
        <Table.Tr>
          {[title, ...references].map((heading, column) => (
            <Table.Th key={column}>{heading}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {packets.map((packet) => (
          <Table.Tr key={packet.id}>
            {[labelOf(packet), ...packet.values.map((value) => summaryOf(value))].map((cell, column) => (
              <Table.Td key={column} title={cell}>
                {cell || '—'}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

export function FilterVerdict({ preview, references }: { preview: FilterPreview; references: string[] }) {
  const t = useMessages(messages);
  const [open, { toggle }] = useDisclosure();
  const { passing, total, sampled } = preview;
  if (total === 0)
    return (
      <Text size="xs" c="dimmed">
        {t('noPackets')}
      </Text>
    );
  return (
    <Stack gap={6}>
      <Group gap="xs" wrap="nowrap">
        <Progress value={(100 * passing) / total} color="green" size="sm" w={56} aria-hidden />
        <Text size="xs" fw={600} role="status">
          {t(sampled ? 'wouldPassSampled' : 'wouldPass', { passing, total })}
        </Text>
        <Anchor component="button" type="button" size="xs" ml="auto" aria-expanded={open} onClick={toggle}>
          {t(open ? 'hideSamples' : 'showSamples')}
        </Anchor>
      </Group>
      {open && <Samples title={t('passing')} references={references} packets={preview.passingSamples} />}
      {open && <Samples title={t('failing')} references={references} packets={preview.failingSamples} />}
    </Stack>
  );
}

export function TemplateResult({ preview }: { preview: TemplatePreview }) {
  const t = useMessages(messages);
  if (!preview.packet)
    return (
      <Text size="xs" c="dimmed">
        {t('noPackets')}
      </Text>
    );
  return (
    <Text size="xs" lineClamp={12} className={classes.result}>
      <Text span inherit c="dimmed">
        {t('result')}
      </Text>{' '}
      {summaryOf(preview.result) || t('empty')}
    </Text>
  );
}
