import { Button, CloseButton, Group, Text } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { useMessages } from '@/lib/i18n';
import { useViewer } from '@/lib/viewer';
import { messages } from '../messages';
import type { Selection } from './use-selection';

export function SelectionBar({
  selection,
  total,
  onDelete,
}: {
  selection: Selection;
  total?: number;
  onDelete: () => void;
}) {
  const t = useMessages(messages);
  const { canEdit } = useViewer();
  if (!selection.all && selection.ids.size === 0) return null;
  return (
    <Group gap="xs" wrap="nowrap">
      <CloseButton aria-label={t('unselect')} title={t('unselect')} onClick={selection.clear} />
      <Text size="sm" fw={600} role="status" style={{ whiteSpace: 'nowrap' }}>
        {selection.all ? t('allSelected', { count: total ?? 0 }) : t('selected', { count: selection.ids.size })}
      </Text>
      {!selection.all && total !== undefined && total > selection.ids.size && (
        <Button size="compact-sm" variant="subtle" onClick={selection.selectAll}>
          {t('selectAll', { count: total })}
        </Button>
      )}
      {canEdit && (
        <Button size="xs" color="red" variant="light" leftSection={<IconTrash size={15} />} onClick={onDelete}>
          {t('deleteSelected')}
        </Button>
      )}
    </Group>
  );
}
