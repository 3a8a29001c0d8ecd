import { Alert, Anchor, Badge, Loader, Text, type BadgeProps } from '@mantine/core';
import { IconAlertTriangle, IconInfoCircle } from '@tabler/icons-react';
import Link from 'next/link';
import type { RunStatus } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useServerText } from '@/ui/server-text';
import type { RunSummary } from './fragments';
import { messages } from './messages';
import { foundNothingNew, isWorking } from './progress';

const COLORS = {
  QUEUED: 'blue',
  RUNNING: 'blue',
  PAUSED: 'orange',
  COMPLETED: 'green',
  FAILED: 'red',
  CANCELLED: 'gray',
};
const CONNECTION_CODES = ['KEY_REFUSED', 'BAD_CONNECTION'] as const;
const STOP_CODES = [
  ...CONNECTION_CODES,
  'QUOTA_SPENT',
  'BUDGET_SPENT',
  'SERVICE_DOWN',
  'DISK_FULL',
  'INTERRUPTED',
] as const;

export function RunStatusBadge({ status, ...badge }: { status: RunStatus } & BadgeProps) {
  const t = useMessages(messages);
  const spinner = isWorking({ status }) && <Loader size={10} color="currentColor" mr={2} />;
  return (
    <Badge color={COLORS[status]} leftSection={spinner} {...badge}>
      {t(status)}
    </Badge>
  );
}

/** Why a run is paused, has failed or did nothing, and what to do about it. */
export function StopNotice({ run }: { run: RunSummary }) {
  const t = useMessages(messages);
  const serverText = useServerText();
  if (foundNothingNew(run)) {
    return (
      <Alert icon={<IconInfoCircle size={18} />} p="sm" role="status">
        {t('nothingNewHint')}
      </Alert>
    );
  }
  if (run.status !== 'PAUSED' && run.status !== 'FAILED') return null;
  const code = STOP_CODES.find((known) => known === run.stopCode) ?? 'FAULT';
  return (
    <Alert color={COLORS[run.status]} icon={<IconAlertTriangle size={18} />} title={t(code)} p="sm">
      <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
        {serverText(run.stopReason ?? '')}{' '}
        {CONNECTION_CODES.some((known) => known === code) && (
          <Anchor component={Link} href={routes.connections} inherit c="inherit" underline="always">
            {t('openConnections')}
          </Anchor>
        )}
      </Text>
    </Alert>
  );
}
