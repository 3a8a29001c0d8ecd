import { ActionIcon, Menu, Text } from '@mantine/core';
import { IconDots, IconSelector, IconSettings, IconTrash } from '@tabler/icons-react';
import Link from 'next/link';
import type { DeletionTarget } from '@/features/deletion/operations';
import type { Funnel, Processor } from '@/features/funnels/live-funnel';
import { KindIcon } from '@/features/processors/KindIcon';
import { RunButtons } from '@/features/runs/RunButtons';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useViewer } from '@/lib/viewer';
import { PageHeader } from '@/ui/PageHeader';
import { messages } from './messages';

function ProcessorSwitch({ funnel, currentId }: { funnel: Funnel; currentId: string }) {
  const t = useMessages(messages);
  const format = useFormats();
  return (
    <Menu position="bottom-start">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={t('processors')} title={t('processors')}>
          <IconSelector size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown mah="70vh" style={{ overflowY: 'auto' }}>
        {funnel.processors.map(({ id, name, kind, counts }) => (
          <Menu.Item
            key={id}
            component={Link}
            href={routes.data(id)}
            fw={id === currentId ? 650 : undefined}
            aria-current={id === currentId ? 'page' : undefined}
            leftSection={<KindIcon kind={kind} size={22} />}
            rightSection={
              <Text size="xs" c="dimmed" pl="md">
                {format.count(counts.total)}
              </Text>
            }
          >
            {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function DataHeader({
  funnel,
  processor,
  onDelete,
}: {
  funnel: Funnel;
  processor: Processor;
  onDelete: (target: DeletionTarget) => void;
}) {
  const t = useMessages(messages);
  const { canEdit } = useViewer();
  const { id: processorId, name } = processor;
  return (
    <PageHeader title={name} within={funnel} badge={<ProcessorSwitch funnel={funnel} currentId={processorId} />}>
      <RunButtons funnel={funnel} />
      <Menu>
        <Menu.Target>
          <ActionIcon variant="default" size={36} aria-label={t('moreActions')}>
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item
            component={Link}
            href={routes.funnel(funnel.id, processorId)}
            leftSection={<IconSettings size={16} />}
          >
            {t('settings')}
          </Menu.Item>
          {canEdit && (
            <Menu.Item
              color="red"
              leftSection={<IconTrash size={16} />}
              onClick={() => onDelete({ type: 'packets', processorId, name, isInput: processor.kind === 'input' })}
            >
              {t('clear')}
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
    </PageHeader>
  );
}
