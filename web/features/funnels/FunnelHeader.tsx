import { Button } from '@mantine/core';
import { IconEraser } from '@tabler/icons-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { DeletionDialog } from '@/features/deletion/DeletionDialog';
import { RunButtons } from '@/features/runs/RunButtons';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useViewer } from '@/lib/viewer';
import { PageHeader } from '@/ui/PageHeader';
import { AutomationMarks } from './AutomationMarks';
import { FunnelMenu } from './FunnelMenu';
import type { Funnel } from './live-funnel';
import { messages } from './messages';

export function FunnelHeader({ funnel }: { funnel: Funnel }) {
  const t = useMessages(messages);
  const router = useRouter();
  const { canEdit } = useViewer();
  const [clearing, setClearing] = useState(false);
  const canClear = canEdit && funnel.latest.totalCount > 0 && funnel.activeRuns.length === 0;
  return (
    <PageHeader
      title={funnel.name}
      within="funnels"
      badge={
        <>
          <FunnelMenu funnel={funnel} onDeleted={() => router.push(routes.funnels)} />
          <AutomationMarks funnel={funnel} />
        </>
      }
    >
      {canClear && (
        <Button variant="subtle" color="gray" leftSection={<IconEraser size={16} />} onClick={() => setClearing(true)}>
          {t('clearResults')}
        </Button>
      )}
      <RunButtons funnel={funnel} />
      {clearing && (
        <DeletionDialog target={{ type: 'clearResults', funnelId: funnel.id }} onClose={() => setClearing(false)} />
      )}
    </PageHeader>
  );
}
