import {
  ActionIcon,
  Anchor,
  Badge,
  Box,
  Button,
  CloseButton,
  CopyButton,
  Group,
  Stack,
  Text,
  Title,
} from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { IconCheck, IconLink, IconRefresh } from '@tabler/icons-react';
import Link from 'next/link';
import { useRef, type ReactNode } from 'react';
import { activeRunOf, type Funnel } from '@/features/funnels/live-funnel';
import { useRunActions } from '@/features/runs/use-run-actions';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useViewer } from '@/lib/viewer';
import { EmptyState, ErrorState, LoadingState } from '@/ui/states';
import { StatusBadge } from '@/ui/StatusBadge';
import classes from '../DataPage.module.css';
import { OpenPacket, packetHref } from '../PacketLink';
import { Fields, ValueFields } from '../Value';
import { fieldsOf, labelOf } from '../values';
import { Chain } from './Chain';
import { Children } from './Children';
import { messages } from './messages';
import { OutcomeReason, type Outcome } from './OutcomeReason';
import { useLivePacket, type PacketDetails } from './use-live-packet';

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <Title order={3} fz={12} c="dimmed" tt="uppercase" lts={0.4} mb={6}>
        {title}
      </Title>
      {children}
    </section>
  );
}

function ConsumerOutcome({ outcome, funnel }: { outcome: Outcome; funnel: Funnel }) {
  const t = useMessages(messages);
  const { canEdit } = useViewer();
  const { retryErrors, busy } = useRunActions();
  const { id, name } = outcome.processor;
  return (
    <Stack gap={4}>
      <Group gap="xs">
        <Anchor component={Link} href={routes.data(id)} fz={13} fw={600}>
          {name}
        </Anchor>
        <StatusBadge status={outcome.status} />
        {canEdit && outcome.status === 'ERROR' && (
          <Button
            ml="auto"
            size="compact-sm"
            variant="default"
            title={t('retryHint', { name })}
            leftSection={<IconRefresh size={14} />}
            loading={busy}
            disabled={Boolean(activeRunOf(funnel, id))}
            onClick={() => retryErrors(id)}
          >
            {t('retry')}
          </Button>
        )}
      </Group>
      <OutcomeReason outcome={outcome} />
    </Stack>
  );
}

function Outcomes({ packet: { outcomes, processor }, funnel }: { packet: PacketDetails; funnel: Funnel }) {
  const t = useMessages(messages);
  if (outcomes.length > 0)
    return outcomes.map((outcome) => <ConsumerOutcome key={outcome.processor.id} outcome={outcome} funnel={funnel} />);
  const hasConsumers = funnel.processors.some(({ sources }) => sources.some(({ id }) => id === processor.id));
  return <Text fz={13}>{t(hasConsumers ? 'noOutcomes' : 'lastStep')}</Text>;
}

function Metadata({ packet: { id, processor, run, createdAt, parentId, calls } }: { packet: PacketDetails }) {
  const t = useMessages(messages);
  const format = useFormats();
  const link = (href: string, text: string) => (
    <Anchor component={Link} href={href} inherit>
      {text}
    </Anchor>
  );
  const cost = format.cost(calls.reduce((sum, call) => sum + call.cost, 0));
  const fields: [string, ReactNode][] = [
    [t('id'), id],
    [t('processor'), link(routes.data(processor.id), processor.name)],
    [t('run'), run ? link(routes.run(run.id), `#${run.id}`) : t('added')],
    [t('createdAt'), format.moment(createdAt)],
    [t('parent'), parentId],
    [t('calls'), calls.length > 0 && t('callsValue', { count: calls.length, cost })],
  ];
  return <Fields fields={fields.filter(([, value]) => Boolean(value))} />;
}

function Details({ packet, funnel }: { packet: PacketDetails; funnel: Funnel }) {
  const t = useMessages(messages);
  const parentGone = packet.parentId !== null && packet.ancestors.at(-1)?.id !== packet.parentId;
  return (
    <Stack gap="lg" p="md">
      <Section title={t('outcomes')}>
        <Stack gap="sm">
          <Outcomes packet={packet} funnel={funnel} />
        </Stack>
      </Section>
      <Section title={t('payload')}>
        <ValueFields fields={fieldsOf(packet.payload, packet.processor.columns)} />
      </Section>
      {packet.parentId !== null && (
        <Section title={t('chain')}>
          <Chain chain={[...packet.ancestors, packet]} />
          {parentGone && (
            <Text fz={13} c="dimmed" mt="xs">
              {t('parentGone')}
            </Text>
          )}
        </Section>
      )}
      {packet.outcomes.some(({ status }) => status === 'PROCESSED') && (
        <Section title={t('children')}>
          {/* A new outcome may have brought new children. */}
          <Children key={packet.outcomes.map(({ status }) => status).join()} id={packet.id} />
        </Section>
      )}
      <Section title={t('metadata')}>
        <Metadata packet={packet} />
      </Section>
    </Stack>
  );
}

/** `onOpen(null)` closes the panel. */
export function PacketPanel({
  id,
  funnel,
  onOpen,
}: {
  id: string;
  funnel: Funnel;
  onOpen: (id: string | null) => void;
}) {
  const t = useMessages(messages);
  const { packet, loading, error, reload } = useLivePacket(id);
  const panel = useRef<HTMLElement>(null);

  function close() {
    document.querySelector<HTMLElement>('[role=grid]')?.focus({ preventScroll: true });
    onOpen(null);
  }
  /** The link that had the focus goes with the packet that it was in. */
  function follow(linkedId: string) {
    panel.current?.focus();
    panel.current?.scrollTo({ top: 0 });
    onOpen(linkedId);
  }
  useWindowEvent('keydown', ({ key, target }) => {
    // In a dialog, a menu or a text box, Escape has its own meaning.
    if (key === 'Escape' && !(target as Element).closest('[role=dialog], [role=menu], [role=textbox], [type=search]'))
      close();
  });

  function body() {
    if (error)
      return (
        <Box p="md">
          <ErrorState error={error} onRetry={reload} />
        </Box>
      );
    if (packet) return <Details key={packet.id} packet={packet} funnel={funnel} />;
    return loading ? <LoadingState /> : <EmptyState title={t('gone')} hint={t('goneHint')} />;
  }

  return (
    <aside ref={panel} tabIndex={-1} className={classes.panel} aria-label={t('packet')} aria-busy={loading}>
      <Group className={classes.panelHead} gap="xs" wrap="nowrap">
        <Box flex={1} miw={0}>
          <Text component="h2" size="sm" fw={650} truncate>
            {packet ? labelOf(packet) : t('packet')}
          </Text>
          {packet && (
            <Group gap={6} wrap="nowrap" mt={2}>
              <StatusBadge status={packet.status} size="sm" />
              {packet.stale && (
                <Badge color="orange" size="sm">
                  {t('stale')}
                </Badge>
              )}
              <Text size="xs" c="dimmed" truncate>
                {t('madeBy', { name: packet.processor.name })}
              </Text>
            </Group>
          )}
        </Box>
        {packet && (
          <CopyButton value={location.origin + packetHref(packet)}>
            {({ copied, copy }) => (
              <ActionIcon variant="subtle" color="gray" aria-label={t('copyLink')} title={t('copyLink')} onClick={copy}>
                {copied ? <IconCheck size={16} /> : <IconLink size={16} />}
              </ActionIcon>
            )}
          </CopyButton>
        )}
        <CloseButton onClick={close} />
      </Group>
      <OpenPacket value={follow}>{body()}</OpenPacket>
    </aside>
  );
}
