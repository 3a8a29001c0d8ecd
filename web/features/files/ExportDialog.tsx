import { Checkbox, Radio, SimpleGrid, Stack, Text } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { useState } from 'react';
import { whereOf, type View } from '@/features/packets/view';
import { useMessages } from '@/lib/i18n';
import { FormDialog } from '@/ui/FormDialog';
import { download, FORMAT_NAMES, FORMATS, type Format } from './download';
import { messages } from './messages';

const METADATA = ['status', 'reason', 'id', 'parentId', 'ancestorIds', 'runId', 'createdAt'] as const;

interface ExportDialogProps {
  processorId: string;
  view: View;
  /** References, in order. */
  columns: string[];
  /** What the server exports, under the fields' own names, unless it is given others. */
  ownColumns: string[];
  /** The table shows why its packets were filtered or failed. */
  withReason: boolean;
  /** The ticked packets; without them, all of the view. */
  ids?: string[];
  count: number;
  onClose: () => void;
}

export function ExportDialog({
  processorId,
  view,
  columns,
  ownColumns,
  withReason,
  ids,
  count,
  onClose,
}: ExportDialogProps) {
  const t = useMessages(messages);
  const [format, setFormat] = useLocalStorage<Format>({
    key: 'export-format',
    defaultValue: 'xlsxFormat',
    getInitialValueInEffect: false,
  });
  const [meta, setMeta] = useState<string[]>(withReason ? ['reason'] : []);

  function submit() {
    const { runId, stale, ...where } = whereOf(view);
    // A ticked row may have left the view since, by a change of status; it is still exported.
    const packets = ids ? { ids: ids.join(',') } : { ...where, run: runId, stale: stale && 'true' };
    download(`/api/processors/${processorId}/export`, {
      ...FORMATS[format],
      ...packets,
      order: view.order?.field,
      direction: view.order?.direction,
      columns: JSON.stringify(columns) === JSON.stringify(ownColumns) ? null : columns,
      meta: METADATA.filter((name) => meta.includes(name)),
    });
    onClose();
  }

  return (
    <FormDialog
      title={t('exportTitle', { count })}
      submitLabel={t('download')}
      onSubmit={submit}
      onClose={onClose}
      disabled={columns.length === 0 && ownColumns.length > 0}
      size={500}
    >
      <Text size="sm" c="dimmed">
        {t(ids ? 'exportSelection' : 'exportView', { count: columns.length })}
      </Text>
      <Radio.Group label={t('format')} value={format} onChange={(chosen) => setFormat(chosen as Format)}>
        <Stack gap="xs" mt={6}>
          {FORMAT_NAMES.map((name) => (
            <Radio key={name} value={name} label={t(name)} />
          ))}
        </Stack>
      </Radio.Group>
      <Checkbox.Group label={t('meta')} value={meta} onChange={setMeta}>
        <SimpleGrid cols={2} spacing="xs" mt={6}>
          {METADATA.map((name) => (
            <Checkbox key={name} value={name} label={t(name)} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
    </FormDialog>
  );
}
