import { Anchor, Group, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import Link from 'next/link';
import { Fragment, type ReactNode } from 'react';
import { useMessages } from '@/lib/i18n';
import { commonMessages } from './messages';

interface PageHeaderProps {
  title: string;
  /** The pages above this one, outermost first. */
  crumbs?: { label: string; href: string }[];
  /** Stands right after the title. */
  badge?: ReactNode;
  /** Actions, on the right. */
  children?: ReactNode;
}

export function PageHeader({ title, crumbs = [], badge, children }: PageHeaderProps) {
  const t = useMessages(commonMessages);
  useDocumentTitle(`${title} · DataPackets`);
  return (
    <Group justify="space-between" gap="sm" mih={36}>
      <Group gap="xs" wrap="nowrap" miw={0} flex="1 1 300px">
        {crumbs.length > 0 && (
          <Group component="nav" aria-label={t('breadcrumbs')} gap="xs" wrap="nowrap">
            {crumbs.map(({ label, href }) => (
              <Fragment key={href}>
                <Anchor component={Link} href={href} c="dimmed" truncate maw={240}>
                  {label}
                </Anchor>
                <Text c="dimmed" aria-hidden>
                  /
                </Text>
              </Fragment>
            ))}
          </Group>
        )}
        <Title order={1} size="h3" lineClamp={1} title={title} style={{ overflowWrap: 'anywhere' }}>
          {title}
        </Title>
        {badge}
      </Group>
      <Group gap="xs">{children}</Group>
    </Group>
  );
}
