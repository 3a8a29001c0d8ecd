import { Button, Group, Stack } from '@mantine/core';
import { IconInbox, IconPlus } from '@tabler/icons-react';
import { useSearchParams } from 'next/navigation';
import { useState } from 'react';
import { Canvas } from '@/features/canvas/Canvas';
import { TraceSearch } from '@/features/packets/TraceSearch';
import { KindPicker } from '@/features/processors/KindPicker';
import { useKinds } from '@/features/processors/kinds';
import { messages as processorMessages } from '@/features/processors/messages';
import { NewProcessorPanel } from '@/features/processors/NewProcessorPanel';
import { ProcessorPanel } from '@/features/processors/ProcessorPanel';
import { UnsavedContext } from '@/features/processors/use-unsaved';
import { StopNotice } from '@/features/runs/RunStatus';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useViewer } from '@/lib/viewer';
import { EmptyState, MissingState } from '@/ui/states';
import { FunnelHeader } from './FunnelHeader';
import classes from './funnels.module.css';
import { FunnelTabs } from './FunnelTabs';
import { useLiveFunnel, type Funnel } from './live-funnel';
import { messages } from './messages';
import { useLeaveGuard } from './use-leave-guard';

/** What the side panel shows: a processor, a new one of some kind, or else the funnel's own tabs. */
interface Panel {
  openId?: string | null;
  newKind?: string;
  sourceId?: string;
}

/** A run that found nothing is no news once more input waits, or if nobody pressed Run. */
function runsOfNote({ activeRuns, latest, processors }: Funnel) {
  if (activeRuns.length > 0) return activeRuns;
  const inputWaits = processors.some(({ waiting }) => waiting.some(({ count }) => count > 0));
  return latest.nodes.filter((run) => run.status === 'FAILED' || (run.trigger === 'MANUAL' && !inputWaits));
}

function FunnelEditor({ funnel, firstOpenId }: { funnel: Funnel; firstOpenId: string | null }) {
  const t = useMessages(messages);
  const words = useMessages(processorMessages);
  const kinds = useKinds();
  const { canEdit } = useViewer();
  const [panel, setPanel] = useState<Panel>({ openId: firstOpenId });
  const { setUnsaved, leave, question } = useLeaveGuard();
  const [picking, setPicking] = useState<{ sourceId?: string }>();

  const processorWith = (id?: string | null) => funnel.processors.find((processor) => processor.id === id);
  const open = processorWith(panel.openId);
  const kind = kinds.get(open?.kind ?? panel.newKind ?? '');

  function show(next: Panel) {
    setPanel(next);
    history.replaceState(null, '', routes.funnel(funnel.id, next.openId));
  }

  const leaveFor = (next: Panel) => leave(() => show(next));

  function sidePanel() {
    if (!kind) return <FunnelTabs funnel={funnel} />;
    const common = { funnel, kind, onClose: () => leaveFor({}) };
    if (open) return <ProcessorPanel key={open.id} processor={open} {...common} />;
    return (
      <NewProcessorPanel
        key={`${kind.name} ${panel.sourceId}`}
        sourceId={panel.sourceId}
        onAdded={(openId) => show({ openId })}
        {...common}
      />
    );
  }

  return (
    <div className={classes.page}>
      <div className={classes.header}>
        <FunnelHeader funnel={funnel} />
      </div>
      <div className={classes.board}>
        <Stack gap="xs" px="md" pt="sm">
          <Group justify="space-between" wrap="nowrap">
            {canEdit && (
              <Button
                variant="default"
                flex="none"
                leftSection={<IconPlus size={16} />}
                onClick={() => setPicking({ sourceId: (open ?? funnel.processors.at(-1))?.id })}
              >
                {words('addProcessor')}
              </Button>
            )}
            <TraceSearch funnelId={funnel.id} />
          </Group>
          {runsOfNote(funnel).map((run) => (
            <StopNotice key={run.id} run={run} />
          ))}
        </Stack>
        {funnel.processors.length === 0 ? (
          <EmptyState icon={<IconInbox />} title={t('noProcessors')} hint={t('noProcessorsHint')} />
        ) : (
          <Canvas
            funnel={funnel}
            openId={open?.id ?? null}
            onOpen={(openId) => openId !== open?.id && leaveFor({ openId })}
            onAddAfter={(sourceId) => setPicking({ sourceId })}
          />
        )}
      </div>
      <aside className={classes.panel} aria-label={t('details')} data-wide={kind && true}>
        <UnsavedContext value={setUnsaved}>{sidePanel()}</UnsavedContext>
      </aside>
      {picking && (
        <KindPicker
          after={processorWith(picking.sourceId)?.name}
          onClose={() => setPicking(undefined)}
          onPick={({ name }) => {
            setPicking(undefined);
            leaveFor({ newKind: name, ...picking });
          }}
        />
      )}
      {question}
    </div>
  );
}

export function FunnelPage() {
  const params = useSearchParams();
  const { funnel, error, reload } = useLiveFunnel(params.get('id') ?? '0');
  if (!funnel) return <MissingState found={funnel} error={error} onRetry={reload} />;
  return <FunnelEditor key={funnel.id} funnel={funnel} firstOpenId={params.get('processor')} />;
}
