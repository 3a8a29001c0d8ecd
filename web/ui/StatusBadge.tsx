import { Badge, type BadgeProps } from '@mantine/core';
import type { PacketStatus } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { commonMessages } from './messages';

export const statusColors = { CREATED: 'blue', PROCESSED: 'green', ERROR: 'red', FILTERED: 'gray' } as const;

export function StatusBadge({ status, ...badge }: { status: PacketStatus } & BadgeProps) {
  const t = useMessages(commonMessages);
  return (
    <Badge color={statusColors[status]} data-status={status} {...badge}>
      {t(status)}
    </Badge>
  );
}
