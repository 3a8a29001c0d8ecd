import { ActionIcon, Button, Tabs, Tooltip } from '@mantine/core';
import { IconTable, IconTrash } from '@tabler/icons-react';
import Link from 'next/link';
import { useState } from 'react';
import { DeletionDialog } from '@/features/deletion/DeletionDialog';
import { InputPanel } from '@/features/files/InputPanel';
import type { Funnel, Processor } from '@/features/funnels/live-funnel';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useViewer } from '@/lib/viewer';
import type { Kind } from './kinds';
import { messages } from './messages';
import { PanelHeader } from './PanelHeader';
import classes from './processors.module.css';
import { ProcessorSettings } from './ProcessorSettings';

interface ProcessorPanelProps {
  funnel: Funnel;
  processor: Processor;
  kind: Kind;
  onClose: () => void;
}

export function ProcessorPanel({ funnel, processor, kind, onClose }: ProcessorPanelProps) {
  const t = useMessages(messages);
  const { canEdit } = useViewer();
  const [deleting, setDeleting] = useState(false);
  const [tab, setTab] = useState<string | null>('data');
  const { id, name } = processor;
  const settings = <ProcessorSettings funnel={funnel} processor={processor} kind={kind} />;

  return (
    <>
      <PanelHeader title={name} kind={kind} onClose={onClose}>
        <Button
          component={Link}
          href={routes.data(id)}
          variant="default"
          size="xs"
          leftSection={<IconTable size={14} />}
        >
          {t('openData')}
        </Button>
        {canEdit && (
          <Tooltip label={t('deleteProcessor')}>
            <ActionIcon
              variant="subtle"
              color="gray"
              aria-label={t('deleteProcessor')}
              onClick={() => setDeleting(true)}
            >
              <IconTrash size={17} />
            </ActionIcon>
          </Tooltip>
        )}
      </PanelHeader>
      {kind.type === 'input' && canEdit ? (
        <Tabs value={tab} onChange={setTab} className={classes.form}>
          <Tabs.List px="xs">
            <Tabs.Tab value="data">{t('addData')}</Tabs.Tab>
            <Tabs.Tab value="settings">{t('settings')}</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="data" className={classes.fields}>
            <InputPanel processorId={id} />
          </Tabs.Panel>
          <Tabs.Panel value="settings" className={classes.form}>
            {settings}
          </Tabs.Panel>
        </Tabs>
      ) : (
        settings
      )}
      {deleting && <DeletionDialog target={{ type: 'processor', id, name }} onClose={() => setDeleting(false)} />}
    </>
  );
}
