import { ActionIcon, Group, Loader, NativeSelect, Text } from '@mantine/core';
import { IconChevronLeft, IconChevronLeftPipe, IconChevronRight, IconChevronRightPipe } from '@tabler/icons-react';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import { FIRST_PAGE, PAGE_SIZES } from '../view';
import type { LivePage } from './use-live-page';

export function Pager({ live, size, change }: { live: LivePage; size: number; change: ChangeView }) {
  const t = useMessages(messages);
  const format = useFormats();
  const { page, total, hasNext, loading } = live;
  const rows = (!live.error && page?.rows) || [];
  const offset = page?.offset ?? 0;
  const to = offset + rows.length;
  const hasPrevious = !live.error && Boolean(page?.hasPrevious);
  const steps = [
    { label: t('first'), Icon: IconChevronLeftPipe, enabled: hasPrevious, position: {} },
    {
      label: t('previous'),
      Icon: IconChevronLeft,
      enabled: hasPrevious,
      position: rows[0] ? { before: rows[0].cursor } : { last: String(size) },
    },
    { label: t('next'), Icon: IconChevronRight, enabled: hasNext, position: { after: page?.endCursor } },
    // The last page holds the remainder, so that going back from it meets the same pages as going forward.
    {
      label: t('last'),
      Icon: IconChevronRightPipe,
      enabled: hasNext,
      position: { last: String((total ?? 0) % size || size) },
    },
  ];
  return (
    <Group gap="sm" wrap="nowrap" ml="auto">
      {loading && page && <Loader size={14} aria-hidden />}
      {rows.length > 0 && (
        <Text size="sm" role="status" style={{ whiteSpace: 'nowrap' }}>
          {t('range', { from: offset + 1, to, total: total === undefined ? '…' : format.count(Math.max(total, to)) })}
        </Text>
      )}
      <NativeSelect
        size="xs"
        aria-label={t('pageSize')}
        title={t('pageSize')}
        data={PAGE_SIZES.map(String)}
        value={size}
        onChange={({ target }) => change({ size: target.value })}
      />
      <ActionIcon.Group role="navigation" aria-label={t('pages')}>
        {steps.map(({ label, Icon, enabled, position }) => (
          <ActionIcon
            key={label}
            variant="default"
            size={30}
            aria-label={label}
            title={label}
            // A disabled button would drop the keyboard's focus on the last page.
            aria-disabled={!enabled}
            data-disabled={!enabled || undefined}
            onClick={() => enabled && change({ ...FIRST_PAGE, ...position })}
          >
            <Icon size={16} />
          </ActionIcon>
        ))}
      </ActionIcon.Group>
    </Group>
  );
}
