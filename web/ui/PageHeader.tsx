import { Anchor, Group, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import Link from 'next/link';
import { Fragment, type ReactNode } from 'react';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { commonMessages } from './messages';

interface PageHeaderProps {
  title: string;
  /** What this page lies in: the list of funnels, or one of them. */
  within?: 'funnels' | { id: string; name: string };
  /** Stands right after the title. */
  badge?: ReactNode;
  /** Actions, on the right. */
  children?: ReactNode;
}

export function PageHeader({ title, within, badge, children }: PageHeaderProps) {
  const t = useMessages(commonMessages);
  useDocumentTitle(`${title} · DataPackets`);
  const crumbs = within ? [{ label: t('funnels'), href: routes.funnels }] : [];
  if (typeof within === 'object') crumbs.push({ label: within.name, href: routes.funnel(within.id) });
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
