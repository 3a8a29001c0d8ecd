import { Button, Group, Menu } from '@mantine/core';
import { IconAdjustments, IconChevronDown, IconPlayerPlayFilled, IconRefresh } from '@tabler/icons-react';
import Link from 'next/link';
import { useState } from 'react';
import { activeRunOf, type Funnel } from '@/features/funnels/live-funnel';
import { useKinds } from '@/features/processors/kinds';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useViewer } from '@/lib/viewer';
import { ActiveRunButtons } from './ActiveRunButtons';
import { onFirstClick } from './first-click';
import { messages } from './messages';
import { RunStatusBadge } from './RunStatus';
import { StartDialog } from './StartDialog';
import { useRunActions } from './use-run-actions';

const TRIAL_PACKETS = 10;

interface RunButtonsProps {
  funnel: Funnel;
  /** Without it, the whole funnel runs. */
  processorId?: string;
}

function StartButtons({ funnel, processorId }: RunButtonsProps) {
  const t = useMessages(messages);
  const kinds = useKinds();
  const { start, retryErrors, busy } = useRunActions();
  const [asking, setAsking] = useState(false);
  const target = { funnelId: funnel.id, processorId };
  const steps = funnel.processors.filter(({ id, kind }) => kind !== 'input' && (!processorId || id === processorId));
  const free = steps.every(({ kind }) => kinds.get(kind)?.type === 'local');
  const disabled = steps.length === 0;

  return (
    <>
      <Button
        variant="default"
        disabled={disabled || busy}
        onClick={onFirstClick(() => start(target, { maxPackets: TRIAL_PACKETS }))}
      >
        {t('tryOn', { count: TRIAL_PACKETS })}
      </Button>
      <Button.Group>
        <Button
          leftSection={<IconPlayerPlayFilled size={14} />}
          disabled={disabled}
          loading={busy}
          onClick={onFirstClick(() => (free ? start(target) : setAsking(true)))}
        >
          {t(processorId ? 'runProcessor' : 'run')}
        </Button>
        <Menu>
          <Menu.Target>
            <Button px={8} ml={1} disabled={disabled} aria-label={t('options')}>
              <IconChevronDown size={16} />
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item leftSection={<IconAdjustments size={16} />} onClick={() => setAsking(true)}>
              {t('withOptions')}
            </Menu.Item>
            {processorId && (
              <Menu.Item leftSection={<IconRefresh size={16} />} onClick={() => retryErrors(processorId)}>
                {t('retryErrors')}
              </Menu.Item>
            )}
          </Menu.Dropdown>
        </Menu>
      </Button.Group>
      {asking && <StartDialog target={target} onClose={() => setAsking(false)} />}
    </>
  );
}

export function RunButtons({ funnel, processorId }: RunButtonsProps) {
  const { canEdit } = useViewer();
  const active = processorId ? activeRunOf(funnel, processorId) : funnel.activeRuns[0];
  const shown = active ?? (processorId ? undefined : funnel.latest.nodes[0]);
  return (
    <Group gap="xs" wrap="nowrap">
      {shown && (
        <Link href={routes.run(shown.id)} style={{ display: 'flex', textDecoration: 'none' }}>
          <RunStatusBadge status={shown.status} size="lg" style={{ cursor: 'pointer' }} />
        </Link>
      )}
      {canEdit &&
        (active ? <ActiveRunButtons run={active} /> : <StartButtons funnel={funnel} processorId={processorId} />)}
    </Group>
  );
}
